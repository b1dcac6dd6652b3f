"""Each row's summed distances to a cluster: from a matrix or, with far fewer cells, from batches of rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, constant, echo, numbering
from xlcluster.grid.items import Columns, Item
from xlcluster.language import Message
from xlcluster.measures import arrays
from xlcluster.measures.arrays import Floats, Integers, placed
from xlcluster.workbook.answers.near_clusters import NearClusters
from xlcluster.workbook.draft import Draft

_SMALLEST_BATCH = 32
_USUAL_CLUSTERS = 4
_GROWTH = 1.03
_MOST_PRODUCTS = 60  # with more, the formula would be too long for Excel
# What else takes time in LibreOffice, counted in squared differences.
_TERMS_PER_SUM = 20
_TERMS_PER_CELL = 50


@dataclass(kw_only=True)
class Compared:
    """The rows whose silhouettes are worked out."""

    points: Block
    rows: Integers  # those in use
    row_used: Block | None
    distances: Floats  # between the rows in use
    matrix: Block | None  # the same in cells; without it they are Euclidean
    is_large_euclidean: bool = False  # that matrix is, so that far clusters are worth ruling out


@dataclass(kw_only=True)
class Sums:
    """Each row's summed distances to a cluster, as a formula, and the blocks that it reads."""

    formula: str
    columns: list[Block]
    items: list[Item]


def by_matrix(matrix: Block, labels: Block, ids: Block) -> Sums:
    point = labels.rows
    assert point
    if matrix.shape.stairs is None:
        # It is symmetric, and a column of it lines up with the clusters.
        return Sums(formula=f"SUMIF({labels[:]},{ids},{matrix[:, point]})", columns=[], items=[])
    across = Axis("column", point.size)
    turned = echo(labels, (None, across), look="count")
    # Each half takes in the empty diagonal, so that the first and last rows have a range too.
    to_later = f"SUMIF({labels[point:]},{ids},{matrix[point:, point]})"
    to_earlier = f"SUMIF({turned[: point + 1]},{ids},{matrix[point, : point + 1]})"
    formula = f"({to_later}+{to_earlier})"
    return Sums(formula=formula, columns=[], items=[Columns([turned])])


def by_batches(
    draft: Draft,
    compared: Compared,
    labels: Block,
    array: Integers,
    *,
    ids: Block,
    sizes: Block,
    defined: Block,
    near: NearClusters,
) -> Sums:
    """The rows are dealt into batches of one cluster each, so that a row meets every other row only once.

    A sum over all rows, with a mask, would meet them once for each cluster.
    """
    point, cluster, points = labels.rows, ids.rows, compared.points
    assert point and cluster
    seat = Axis("row", _batch_size(sizes.integers, point.size, points.values.shape[1]))
    batch = Axis("column", (point.size - 1) // seat.size + cluster.size)
    seats = numbering("seat", seat)
    batches = batch.labels = constant("batch", (None, batch), np.arange(1, batch.size + 1))
    room = f"ROWS({seats[:]})"

    needed = -(-sizes.integers // seat.size)
    own_batches = calc("batches", (cluster,), f"INT(({sizes}+{room}-1)/{room})", needed)
    earlier = calc(
        "earlier_batches", (cluster,), f"SUM({own_batches[: cluster + 1]})-{own_batches}", needed.cumsum() - needed
    )
    owners = np.resize(np.r_[np.repeat(ids.integers, needed), np.zeros(batch.size, dtype=np.int64)], batch.size)
    formula = f"IF({batches}<=SUM({own_batches}),SUMPRODUCT(({earlier}<{batches})*1),0)"
    owner = calc("cluster", (None, batch), formula, owners, when=[defined], otherwise="0")

    ranks = np.tril(array[:, None] == array).sum(axis=1)
    seat_numbers = earlier.integers[array - 1] * seat.size + ranks
    formula = f"INDEX({earlier},{labels})*{room}+COUNTIF({labels[: point + 1]},{labels})"
    values = placed(seat_numbers, compared.rows, point.size)
    seated_at = calc("seat", (point,), formula, values, "count", when=[defined, compared.row_used])
    by_seat = np.zeros(seat.size * batch.size, dtype=np.int64)
    if defined.value:
        by_seat[seat_numbers - 1] = compared.rows + 1
    occupants = by_seat.reshape(batch.size, seat.size).T
    formula = f"IF({owner}=0,0,IFERROR(MATCH(({batches}-1)*{room}+{seats},{seated_at},0),0))"
    occupant = calc("row", (seat, batch), formula, occupants)
    taken = calc("taken", (seat, batch), f"IF({occupant}>0,1,0)", occupants > 0)
    coordinates = [
        calc(
            Message("blocks.variable_number", number=index + 1),
            (seat, batch),
            f"IF({occupant}=0,0,INDEX({points[:, index]},{occupant}))",
            np.r_[0, column][occupants],
        )
        for index, column in enumerate(points.values.T)
    ]

    squares = _sum_of_squares([f"({block}-{points[..., index]})" for index, block in enumerate(coordinates)])
    row_batches = (seat_numbers - 1) // seat.size + 1 if defined.value else array
    values = placed(arrays.sums(compared.distances, row_batches, batch.size).T, compared.rows, point.size, fill=0)
    values *= np.c_[np.zeros(point.size), near.is_wanted][:, owner.integers]
    in_use = f"{owner}*{compared.row_used}" if compared.row_used else f"{owner}"
    is_wanted = near.condition(owner, f"INDEX({near.to_means},{owner})")
    # With IF in place of CHOOSE, LibreOffice would answer an edit on one thread.
    formula = f"CHOOSE(1+({in_use}>0),0,CHOOSE(1+{is_wanted},0,SUMPRODUCT({taken},({squares})^0.5)))"
    sums = calc("batch_distance", (point, batch), formula, values, "helper")
    items: list[Item] = [
        draft.section("batches", sums),
        Columns([numbering("cluster", cluster, "cluster"), own_batches, earlier]),
        Columns([owner], headings={owner: batches}),
        Columns([seats, occupant, taken, *coordinates]),
    ]
    return Sums(formula=f"SUMIF({owner},{ids},{sums})", columns=[seated_at, sums], items=items)


def _sum_of_squares(terms: list[str]) -> str:
    """Over an array, LibreOffice takes far longer for a power than for a product."""
    if len(terms) > _MOST_PRODUCTS:
        return "+".join(f"{term}^2" for term in terms)
    return "+".join(f"{term}*{term}" for term in terms)


def _batch_size(sizes: Integers, rows: int, variables: int) -> int:
    """The size that makes the least work of empty seats and of cells, for clusters a little larger than these."""
    if not sizes.any():
        sizes = np.full(_USUAL_CLUSTERS, rows / _USUAL_CLUSTERS)
    seats = np.arange(_SMALLEST_BATCH, max(rows, _SMALLEST_BATCH) + 1)
    in_use = np.ceil(sizes[:, None] * _GROWTH / seats).sum(axis=0)
    laid_out = rows / seats + len(sizes)
    terms = rows * in_use * (seats + _TERMS_PER_SUM) * variables / 2
    cells = laid_out * (rows + seats * (variables + 2))
    return int(seats[(terms + cells * _TERMS_PER_CELL).argmin()])
