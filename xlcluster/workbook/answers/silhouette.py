"""Silhouettes, from a matrix of distances or, with far fewer cells, from batches of rows."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from xlcluster.format.settings import Settings
from xlcluster.grid.blocks import Axis, Block, calc, constant, numbering
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.language import Message
from xlcluster.measures import arrays, quality
from xlcluster.measures.arrays import Floats, Integers, placed
from xlcluster.measures.distances import Distance
from xlcluster.workbook.draft import Draft

FEW_ROWS = 40

_SMALLEST_BATCH = 32
_USUAL_CLUSTERS = 4


@dataclass(kw_only=True)
class Compared:
    """The rows whose silhouettes are worked out."""

    points: Block
    rows: Integers  # those in use
    row_used: Block | None
    distances: Floats  # between the rows in use
    matrix: Block | None  # the same in cells; without it they are Euclidean


@dataclass(kw_only=True)
class Silhouettes:
    scores: Block
    overall: Block
    defined: Block  # 1 when there are clusters to compare
    columns: list[Block]
    items: list[Item]


@dataclass(kw_only=True)
class _Totals:
    """Each row's summed distances to a cluster, as a formula, and the blocks that it reads."""

    formula: str
    columns: list[Block]
    items: list[Item]


def has_silhouettes(settings: Settings) -> bool:
    return quality.has_every_silhouette(settings.rows, settings.variables, settings.clusters)


def distance_matrix(points: Block, distance: Distance) -> Block:
    assert points.rows
    other = points.rows.twin()
    values = distance.between(points.values, points.values)
    return calc("distance", (points.rows, other), distance.formula(points, points[other]), values)


def matrix_if_few(points: Block, distance: Distance) -> Block | None:
    return distance_matrix(points, distance) if len(points.values) <= FEW_ROWS else None


def silhouettes(draft: Draft, compared: Compared, labels: Block, cluster: Axis) -> Silhouettes:
    """Defined when two or more clusters have rows, and every row is in one of those along `cluster`."""
    point = labels.rows
    assert point
    ids = numbering("cluster", cluster, "cluster")
    array = labels.integers[compared.rows]
    counts = arrays.sizes(array, cluster.size)[: cluster.size]
    is_defined = np.count_nonzero(counts) >= 2 and counts.sum() == len(array)
    array = array * is_defined
    sizes = calc("size", (cluster,), f"COUNTIF({labels},{ids})", counts)
    formula = f'IF(AND(COUNTIF({sizes},">0")>=2,SUM({sizes})=COUNT({labels})),1,0)'
    defined = calc("silhouette_defined", (), formula, bool(is_defined))
    is_compared = calc("compared", (cluster,), f"IF({sizes}>0,{defined},0)", (counts > 0) & is_defined)
    flags = [defined, compared.row_used]

    if compared.matrix:
        # The matrix is symmetric, and a column of it lines up with the clusters.
        totals = _Totals(formula=f"SUMIF({labels[:]},{ids},{compared.matrix[:, point]})", columns=[], items=[])
    else:
        totals = _by_batches(draft, compared, labels, array, ids=ids, sizes=sizes, defined=defined)
    found = quality.silhouettes(compared.distances, array, cluster.size)

    def by_row(values: Floats) -> Floats:
        return placed(values, compared.rows, point.size)

    formula = f"{totals.formula}/MAX({sizes}-({labels}={ids}),1)"
    means = calc(
        "mean_distance", (point, cluster), formula, by_row(found.mean_distances), when=[is_compared, compared.row_used]
    )
    own = calc("own_distance", (point,), f"INDEX({means},{labels})", by_row(found.own), when=flags)
    formula = f"IF({own}<=MIN({means}),SMALL({means},2),MIN({means}))"
    neighbour = calc("neighbour_distance", (point,), formula, by_row(found.neighbour), when=flags)
    larger = f"MAX({own},{neighbour})"
    formula = f"IF(OR(INDEX({sizes},{labels})=1,{larger}=0),0,({neighbour}-{own})/{larger})"
    scores = calc("silhouette", (point,), formula, by_row(found.scores), "ratio", when=flags)
    mean = found.scores.mean() if is_defined else np.nan
    overall = calc("silhouette", (), f"AVERAGE({scores})", mean, "ratio", when=[defined])
    items: list[Item] = [
        draft.section("silhouette", scores, means),
        Facts([overall, defined], 4),
        Columns([ids, sizes, is_compared]),
        totals.items,
    ]
    columns = [scores, own, neighbour, means, *totals.columns]
    return Silhouettes(scores=scores, overall=overall, defined=defined, columns=columns, items=items)


def _by_batches(
    draft: Draft, compared: Compared, labels: Block, array: Integers, *, ids: Block, sizes: Block, defined: Block
) -> _Totals:
    """The rows are dealt into batches of one cluster each, so that a row meets every other row only once.

    A sum over all rows, with a mask, would meet them once for each cluster.
    """
    point, cluster, points = labels.rows, ids.rows, compared.points
    assert point and cluster
    expected_clusters = np.count_nonzero(np.bincount(array)[1:]) or _USUAL_CLUSTERS
    seat = Axis("row", max(math.ceil(point.size / (2 * expected_clusters)), _SMALLEST_BATCH))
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
    row_numbers = numbering("row", point)
    by_seat = np.zeros(seat.size * batch.size, dtype=np.int64)
    if defined.value:
        by_seat[seat_numbers - 1] = compared.rows + 1
    occupants = by_seat.reshape(batch.size, seat.size).T
    formula = f"IF({owner}=0,0,SUMIF({seated_at},({batches}-1)*{room}+{seats},{row_numbers}))"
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

    squares = "+".join(f"({block}-{points[..., index]})^2" for index, block in enumerate(coordinates))
    row_batches = (seat_numbers - 1) // seat.size + 1 if defined.value else array
    values = placed(arrays.sums(compared.distances, row_batches, batch.size).T, compared.rows, point.size, fill=0)
    is_idle = f"{owner}*{compared.row_used}=0" if compared.row_used else f"{owner}=0"
    sums = calc(
        "batch_distance", (point, batch), f"IF({is_idle},0,SUMPRODUCT({taken},({squares})^0.5))", values, "helper"
    )
    items: list[Item] = [
        draft.section("batches", sums),
        Columns([numbering("cluster", cluster, "cluster"), own_batches, earlier]),
        Columns([owner], headings={owner: batches}),
        Columns([seats, occupant, taken, *coordinates]),
    ]
    return _Totals(formula=f"SUMIF({owner},{ids},{sums})", columns=[row_numbers, seated_at, sums], items=items)
