"""A sheet for each iteration: every row joins its nearest medoid, and every cluster then picks its medoid anew."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.grid.blocks import Block, as_text, calc, constant
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Item, Panel
from xlcluster.methods.kmedoids.reference import Iteration
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.rules import each_column, first_by_ifs, first_by_match
from xlcluster.workbook.iterating.moves import NARROW_COLUMN, SHORT_TABLE, STEP_LINE_COLUMNS
from xlcluster.workbook.pairs.cells import PairCells

_MOST_CLUSTERS_FOR_IFS = 3  # with more, the nested IFs would no longer read aloud
_TITLE_WIDTH = 15  # of the row numbers, where the medoids' title has only that column


@dataclass(kw_only=True)
class Sheet:
    """Blocks with a cell for each cluster lie across, over the columns that they belong to."""

    number: int
    ids: Block
    medoids: Block
    distances: Block
    nearest: Block
    labels: Block
    totals: Block
    least: Block
    new_medoids: Block
    cost: Block
    converged: Block
    chart_slot: list[Item] = field(default_factory=list)


def declare_sheet(
    pairs: PairCells, clusters: Clusters, matrix: Block, done: Iteration, number: int, before: str
) -> Sheet:
    """`before` is the formula of the medoids that it begins with."""
    space = pairs.space
    point = space.data.point
    cluster = clusters.axis
    across = (None, cluster)

    def means(word: str) -> str:
        return meaning(word, number)

    ids = constant("cluster", across, np.arange(1, cluster.size + 1), "cluster")
    medoids = calc("medoid_row", across, before, done.medoids, "count", meaning=means("medoid"))
    formula = f"INDEX({matrix},{medoids})"
    distances = calc("to_medoid", (point, cluster), formula, done.distances, meaning=means("distance"))
    nearest = calc("nearest_medoid", (point,), f"MIN({distances})", done.nearest, meaning=means("nearest"))
    limit = space.ties.limit(nearest)
    is_few = cluster.size <= _MOST_CLUSTERS_FOR_IFS
    formula = first_by_ifs(each_column(distances), limit) if is_few else first_by_match(distances, limit)
    if pairs.is_given:
        formula = f"IFERROR(MATCH({space.data.row_numbers},{medoids[:]},0),{formula})"
    labels = calc("joins", (point,), formula, done.labels, "cluster", meaning=means("cluster"))

    # The matrix is symmetric, and a column of it lines up with the clusters.
    formula = f'IF({labels}={ids},SUMIF({labels[:]},{ids},{matrix[:, point]}),"")'
    totals = calc("member_total", (point, cluster), formula, done.totals, meaning=means("total_distance"))
    least = calc("least_total", across, f"MIN({totals})", done.least_totals)
    formula = f"IF(COUNT({totals})=0,{medoids},{first_by_match(totals, space.ties.limit(least))})"
    new_medoids = calc("new_medoid", across, formula, done.new_medoids, "count", meaning=means("new_medoid"))
    formula = f"IF(SUMXMY2({new_medoids},{medoids})=0,1,0)"
    return Sheet(
        number=number,
        ids=ids,
        medoids=medoids,
        distances=distances,
        nearest=nearest,
        labels=labels,
        totals=totals,
        least=least,
        new_medoids=new_medoids,
        cost=calc("step_cost", (), f"SUM({nearest})", done.cost, meaning=means("cost")),
        converged=calc("step_converged", (), formula, done.converged, meaning=means("converged")),
    )


def place_sheet(draft: Draft, pairs: PairCells, sheet: Sheet) -> None:
    space = pairs.space
    page = draft.page("medoid_iteration", "working", number=sheet.number, note=_verdict(draft, sheet))
    page.column_width = NARROW_COLUMN
    headings = space.data.row_headings()
    above = [{sheet.distances: sheet.medoids, sheet.totals: sheet.ids}]
    if names := space.data.names:
        formula = f'INDEX({names},{sheet.medoids})&""'
        values = as_text(names.array)[sheet.medoids.integers - 1]
        above.append({sheet.distances: calc("medoid", sheet.medoids.axes, formula, values, align="right")})
    else:
        headings[0].width = _TITLE_WIDTH
    table = Columns([*headings, sheet.distances, sheet.nearest, sheet.labels, sheet.totals], above=above)
    choice = Columns([sheet.least, sheet.new_medoids, sheet.cost, sheet.converged])
    steps = {
        "to_medoids": [sheet.distances],
        "nearest_medoid": [sheet.nearest],
        "join_given" if pairs.is_given else "join": [sheet.labels],
        "member_totals": [sheet.totals],
        "new_medoids": [sheet.least, sheet.new_medoids],
        "cost": [sheet.cost, sheet.converged],
    }
    numbered = list(enumerate(steps.items(), 1))
    if space.data.point.size <= SHORT_TABLE:
        lines = [draft.step_line(at, key, *blocks, columns=STEP_LINE_COLUMNS) for at, (key, blocks) in numbered]
        page.add_band(Panel([table, choice]), Panel([sheet.chart_slot]))
        page.add(*lines, columns=sum(STEP_LINE_COLUMNS))
    else:
        table.freeze = len(headings)
        sections = [draft.step(at, key, *blocks, printed=len(blocks)) for at, (key, blocks) in numbered]
        page.add_band(Panel([table]), Panel([choice, sheet.chart_slot, *sections], 9))
    is_new_medoid = f'AND({sheet.totals}<>"",COUNTIF({sheet.new_medoids[:]},{headings[0]})>0)'
    page.highlights.append(Highlight([sheet.totals], is_new_medoid, "marked"))


def _verdict(draft: Draft, sheet: Sheet) -> Block:
    settled = draft.words("medoids_settled")
    going = draft.words("medoids_moving")
    formula = f"IF({sheet.converged}=1,{settled.formula},{going.formula})"
    return calc("status", (), formula, (settled if sheet.converged.value else going).value)
