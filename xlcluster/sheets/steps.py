"""K-means step by step: a sheet for each iteration."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.book import Highlight, Sheet
from xlcluster.grid.charts import Chart
from xlcluster.grid.items import Facts, Item, Panel, Table
from xlcluster.reference import geometry
from xlcluster.reference.geometry import Floats, Integers
from xlcluster.reference.kmeans import Iteration, iterate, labels_of_rows
from xlcluster.sheets.draft import Draft, numbers
from xlcluster.sheets.history import Round, fixed_round
from xlcluster.sheets.rules import first_within
from xlcluster.sheets.space import Space
from xlcluster.sheets.start import Start

SHORT_TABLE = 15  # rows; its explanation fits under it, on the same screen

Plot = Callable[[str, Block, Block], Chart]


def opening(draft: Draft, space: Space, start: Start, row_numbers: Block) -> tuple[str, str, Integers, Floats]:
    """Each row's cluster before any iteration, and the centroid of a cluster with no row: formulas, then arrays."""
    given, points, count = start.given, space.array, len(space.array)
    if draft.plan.start == "rows":
        rows = start.whole_numbers(count) - 1
        cluster = f"IF(COUNTIF({given},{row_numbers})=0,0,MATCH({row_numbers},{given},0))"
        return cluster, f"INDEX({space.points},{given})", labels_of_rows(rows, count), points[rows]
    if draft.plan.start == "partition":
        overall = np.tile(points.mean(axis=0), (draft.plan.clusters, 1))
        return f"{given}", f"AVERAGE({space.points})", start.whole_numbers(draft.plan.clusters), overall
    return ("", space.scaled(given), np.zeros(count, dtype=np.int64), space.apply(np.nan_to_num(numbers(given))))


def iteration_sheets(draft: Draft, space: Space, start: Start, plot: Plot | None) -> list[Round]:
    before, kept, labels, centroids = opening(draft, space, start, space.data.row_numbers)
    iterations = iterate(space.array, labels, centroids, space.rules.tolerance)
    rounds: list[Round] = []
    for number, iteration in enumerate(islice(iterations, draft.plan.iterations), 1):
        rounds.append(_sheet(draft, space, start, plot, number, iteration, before, kept))
        before, kept = f"{rounds[-1].labels}", f"{rounds[-1].centroids}"
    return rounds


def convergence(sheet_rows: Block, before: Block, after: Block) -> tuple[Block, Block, Block]:
    """Whether each row stayed, how many did not, and whether all did."""
    stayed = before.array == after.array
    same = calc("same", before.axes, f"IF({after}={before},1,0)", stayed)
    moved = calc("moved", (), f"COUNTIF({same},0)", int((~stayed).sum()))
    formula = f"IF(AND({same[0]:plain}:INDEX({same:plain},{sheet_rows})),1,0)"
    return same, moved, calc("converged", (), formula, bool(stayed.all()))


def verdict(draft: Draft, number: int, moved: Block, converged: Block) -> Block:
    has_clusters = number > 1 or draft.plan.start == "partition"
    going, going_value = draft.sentence("still_moving" if has_clusters else "first_placed", count=moved)
    value = draft.say("live.settled") if converged.value else going_value
    return calc("status", (), f"IF({converged}=1,{draft.text('settled')},{going})", value)


def mark_moves(sheet: Sheet, first: Block, last: Block, before: Block, same: Block) -> None:
    sheet.highlights.append(Highlight([first, last], f'AND({same}=0,{same}<>"",{before}>0)', "marked"))


def _sheet(
    draft: Draft,
    space: Space,
    start: Start,
    plot: Plot | None,
    number: int,
    iteration: Iteration,
    earlier: str,
    kept: str,
) -> Round:
    data, cluster, ids = space.data, start.clusters.axis, start.clusters.headings()
    point, variable = data.point, data.variable
    points, copy = space.beside_working()
    before = calc("before", (point,), earlier, iteration.before, "cluster")
    if not earlier:
        before.role = "constant"

    formula = f"IF(COUNTIF({before},{ids[0]})=0,{kept},AVERAGEIF({before},{ids[0]},{points}))"
    centroids = calc("centroid", (cluster, variable), formula, iteration.centroids)
    distances = calc("step_distance", (point, cluster), f"SUMXMY2({points},{centroids})", iteration.distances)
    nearest = calc("step_nearest", (point,), f"MIN({distances})", iteration.nearest)
    limit = calc("limit", (point,), space.rules.limit(nearest, points), iteration.limit, "helper")
    after = calc("step_after", (point,), first_within(distances, limit, cluster), iteration.after, "cluster")
    same, moved, converged = convergence(data.row_count, before, after)
    sse = calc("sse", (), f"SUM({nearest})", iteration.sse)
    sizes = calc("size_after", (cluster,), f"COUNTIF({after},{ids[0]})", geometry.sizes(iteration.after, cluster.size))
    formula = f"SUMPRODUCT(({distances}<={limit})*1)-{data.row_count}"
    ties = calc("ties", (), formula, int(iteration.tied.sum()))

    sheet = draft.sheet("iteration", number, verdict(draft, number, moved, converged))
    headings = data.row_headings()
    chart = plot(draft.say("charts.iteration", number=number), after, centroids) if plot else None
    # An exercise gives the first centroids when they are only copies of the start.
    averaged = number > 1 or draft.plan.start == "partition"
    averaging: list[Item] = [
        *(draft.section("picture") if chart else []),
        replace(chart, rows=15) if chart else None,
        *(draft.step(1, "centroids", centroids) if averaged else draft.section("first_centroids", centroids, number=1)),
        Table([*ids, centroids, sizes]),
    ]
    assigning: list[Item] = [
        *draft.step(2, "distances", distances),
        *(_spelled_out(draft, points, centroids, distances) if number == 1 and not draft.plan.role else []),
        *draft.step(3, "nearest", nearest),
        *draft.step(4, "assign", after),
    ]
    concluding: list[Item] = [
        *draft.step(5, "converge", sse, converged, printed=2),
        Facts([sse, moved, ties, converged]),
    ]
    table = Table([*headings, copy, before, distances, nearest, limit, after, same], freeze=0)
    if point.size <= SHORT_TABLE:
        draft.add_band(sheet, Panel(averaging, 6), Panel([table, *assigning, *concluding], 9))
    else:
        draft.add_band(sheet, Panel([*averaging, *assigning, *concluding], 6), Panel([table]))
    mark_moves(sheet, headings[0], copy or headings[-1], before, same)
    mark_moves(sheet, distances, limit, before, same)
    mark_moves(sheet, same, same, before, same)
    space.checks.watch(sheet, centroids, before, distances, nearest, limit, after, same, *([copy] if copy else []))
    return fixed_round(centroids, after, sizes, sse, moved, converged, ties=ties)


def _spelled_out(draft: Draft, points: Block, centroids: Block, distances: Block) -> list[Item]:
    terms = [f"({points[0, index]:plain}-{centroids[0, index]:plain})^2" for index in range(points.values.shape[1])]
    spelled = calc("spelled_out", (), "+".join(terms), distances.values[0, 0])
    return [*draft.section("spelled_out", spelled), Facts([spelled])]
