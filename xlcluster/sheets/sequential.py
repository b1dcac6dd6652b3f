"""Sequential k-means: a sheet for each pass, and on it a row for each item examined."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from xlcluster.grid.blocks import Axis, Block, ByColumn, as_text, calc, constant, define, echo, numbering
from xlcluster.grid.items import Facts, Item, Panel, Table
from xlcluster.language import Message
from xlcluster.reference import geometry
from xlcluster.reference.geometry import Floats, Integers
from xlcluster.reference.sequential import Pass, passes
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.history import Round
from xlcluster.sheets.rules import if_chain
from xlcluster.sheets.space import Space
from xlcluster.sheets.start import Start
from xlcluster.sheets.steps import SHORT_TABLE, convergence, mark_moves, opening, verdict


@dataclass
class Order:
    """The rows in the order of examination. Reversing is its own inverse, so `rows` also maps a row to its turn."""

    rows: Block
    points: Block
    names: Block | None
    items: list[Item]

    @property
    def indices(self) -> Integers:
        return self.rows.array.astype(np.int64) - 1


def reversible_order(draft: Draft, space: Space) -> Order:
    data, options = space.data, [draft.say("live.forwards"), draft.say("live.backwards")]
    menu = draft.given("input_order", "order", (), options[0], "text", choices=options, width=22)
    turns = numbering("turn", data.point)
    indices = np.arange(data.point.size)[:: -1 if as_text(menu.values).item().lower() == options[1].lower() else 1]
    formula = f"IF({menu}={draft.text('backwards')},{data.row_count}+1-{turns},{turns})"
    rows = calc("row", (data.point,), formula, indices + 1)
    points = calc(space.points.title, space.points.axes, f"INDEX({space.points[:, ...]},{rows})", space.array[indices])
    names = data.names and calc(
        "name", (data.point,), f'INDEX({data.names[:]},{rows})&""', as_text(data.names.array[indices])
    )
    return Order(rows, points, names, [*draft.section("order"), Facts([menu]), Table([turns, rows, names, points])])


def pass_sheets(draft: Draft, space: Space, start: Start, order: Order | None) -> list[Round]:
    rows = start.whole_numbers(len(space.array)) - 1
    if len(set(rows)) < len(rows):
        # A check has failed, and no result shows; the reference only needs some start to run from.
        rows = np.arange(len(rows))
    earlier = opening(draft, space, start, order.rows if order else space.data.row_numbers)[0]
    centroids = [f"INDEX({space.points},{start.given[j]})" for j in range(len(rows))]
    if order:
        rows, space = order.indices[rows], replace(space, points=order.points, array=order.points.values)
    rounds: list[Round] = []
    for number, done in enumerate(islice(passes(space.array, rows, space.rules.tolerance), draft.plan.iterations), 1):
        after, last = _sheet(draft, space, start, order, number, done, earlier, centroids)
        earlier, centroids = f"{after}", [f"{last.centroids[j]}" for j in range(len(rows))]
        rounds.append(last)
    return rounds


def _sheet(
    draft: Draft,
    space: Space,
    start: Start,
    order: Order | None,
    number: int,
    done: Pass,
    earlier: str,
    first_centroids: list[str],
) -> tuple[Block, Round]:
    """The column of clusters joined, and the pass's outcome by row of the data."""
    data, rules, cluster, ids = space.data, space.rules, start.clusters.axis, start.clusters.headings()
    point, variable, each, is_later = data.point, data.variable, range(cluster.size), number > 1
    # The state before the first row, then after each row: so `sizes[point]` is the state that a row meets.
    state = Axis("point", point.size + 1, first=0)
    points, copy = space.beside_working()
    before = calc("before", (point,), earlier, done.before, "cluster")

    sizes = calc("size_now", (state, cluster), "", done.sizes)
    paths = [calc(Message("blocks.centroid_now", number=j + 1), (state, variable), "", done.path[:, j]) for j in each]
    to_each = ByColumn([f"SQRT(SUMXMY2({points},{path[point]}))" for path in paths])
    distances = calc("pass_distance", (point, cluster), to_each, done.distances)
    # Each row feeds the next. In such a chain LibreOffice's threads can read a range before it is calculated,
    # and silently keep the wrong result, so MIN and the choices below name their cells one by one.
    listed = ",".join(f"{distances[..., j]}" for j in each)
    formula = f"MIN({listed})*(1+{rules.relative})+{rules.rounding}*SQRT(SUMSQ({points}))"
    limit = calc("limit", (point,), formula, done.limit, "helper")
    stays = (
        f"OR(CHOOSE({before},{listed})<={limit},CHOOSE({before},{','.join(f'{sizes[point, j]}' for j in each)})=1)"
        if is_later
        else f"{before}>0"
    )
    after = calc(
        "pass_after", (point,), f"IF({stays},{before},{if_chain(distances, limit, cluster)})", done.after, "cluster"
    )
    same, moved, converged = convergence(data.row_count, before, after)

    change = f"({after[state - 1]}={ids[0]})-({before[state - 1]}={ids[0]})"
    define(sizes, {0: f"COUNTIF({before},{ids[0]})", 1: f"{sizes[state - 1]}+{change}"})
    for j, (path, first) in enumerate(zip(paths, first_centroids, strict=True)):
        size, previous = sizes[state, j], path[state - 1]
        define(
            path, {0: first, 1: f"{previous}+({size}-{sizes[state - 1, j]})*({points[state - 1]}-{previous})/{size}"}
        )

    centroids = calc("centroid", (cluster, variable), f"AVERAGEIF({after},{ids[0]},{points})", done.centroids)
    final_sizes = calc("size", (cluster,), f"{sizes[-1]}", done.sizes[-1])
    parts = calc("sse", (cluster,), f"SUMPRODUCT(({after}={ids[0]})*({points}-{centroids})^2)", done.cluster_sse)
    sse = calc("sse", (), f"SUM({parts})", done.sse)
    tied = int(geometry.ties(done.distances, done.limit).sum())
    ties = calc("ties", (), f"SUMPRODUCT(({distances}<={limit})*1)-{data.row_count}", tied)

    sheet = draft.sheet("pass", number, verdict(draft, number, moved, converged))
    row_numbers = constant(
        "turn" if order else "row", (state,), [draft.say("live.start"), *range(1, state.size)], "word"
    )
    named_by = order.names if order else data.names
    names = echo(named_by) if named_by else None
    by_row = None
    if order:
        formula = f"INDEX({after[:]},{order.rows})"
        by_row = calc("cluster_of_row", (point,), formula, done.after[order.indices], "cluster")
    table = Table([row_numbers, names, copy, before, distances, limit, after, same, sizes, *paths, by_row], freeze=0)
    explanation: list[Item] = [
        *draft.step(1, "pass_distances", distances),
        *draft.step(2, "pass_join" if is_later else "first_join", after),
        *draft.step(3, "pass_update", *paths, sizes),
        *draft.section("pass_end", centroids, number=4),
        Table([*ids, centroids, final_sizes, parts]),
        *draft.step(5, "pass_converge", converged),
        Facts([sse, moved, ties, converged]),
    ]
    if point.size <= SHORT_TABLE:
        draft.add(sheet, table, *explanation)
    else:
        draft.add_band(sheet, Panel(explanation, 5), Panel([table]))
    mark_moves(sheet, distances, limit, before, same)
    mark_moves(sheet, same, same, before, same)
    space.checks.watch(
        sheet, before, distances, limit, after, same, sizes, centroids, *paths, *([copy] if copy else [])
    )

    def seen_by(index: int, row: Block) -> str:
        return f"INDEX({paths[index]},{f'INDEX({order.rows},{row})' if order else row})"

    def seen(row: int) -> Floats:
        return np.asarray(done.path[order.indices[row] if order else row])

    return after, Round(centroids, by_row or after, final_sizes, sse, moved, converged, ties, seen_by, seen)
