"""A sheet for each iteration: every row joins its nearest medoid, and every cluster then picks its medoid anew."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.grid.blocks import Block, as_text, calc, constant, echo
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Footer, Gap, Item, Panel
from xlcluster.grid.looks import formatted_like
from xlcluster.methods.kmedoids.reference import Iteration
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.rules import each_column, first_by_ifs, first_by_match
from xlcluster.workbook.iterating.moves import NARROW_COLUMN, SHORT_TABLE, STEP_LINE_COLUMNS
from xlcluster.workbook.pairs.cells import PairCells

_MOST_CLUSTERS_FOR_IFS = 3  # with more, the nested IFs would no longer read aloud

Steps = dict[str, list[Block]]  # each step's key in steps.toml, with its formulas


@dataclass(kw_only=True)
class Sheet:
    """Blocks with a cell for each cluster lie across, over the columns that they belong to."""

    number: int
    copy: Block | None  # of the matrix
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
    afterword: list[Item] = field(default_factory=list)


def declare_sheet(
    draft: Draft, pairs: PairCells, clusters: Clusters, matrix: Block, done: Iteration, number: int, before: str
) -> Sheet:
    """`before` is the formula of the medoids that it begins with."""
    space = pairs.space
    point = space.data.point
    cluster = clusters.axis
    across = (None, cluster)

    def means(word: str) -> str:
        return meaning(word, number)

    # In a short lesson each sheet repeats the matrix, so that a student who clicks a step sees the cells that it reads.
    copy = echo(matrix) if draft.settings.lesson and point.size <= SHORT_TABLE else None
    matrix = copy or matrix
    ids = constant("cluster", across, np.arange(1, cluster.size + 1), "cluster")
    medoids = calc("medoid_row", across, before, done.medoids, "count", meaning=means("medoid"))
    formula = f"INDEX({matrix},{medoids})"
    distances = calc("to_medoid", (point, cluster), formula, done.distances, meaning=means("distance"))
    distances = formatted_like(matrix, distances)
    nearest = calc("nearest_medoid", (point,), f"MIN({distances})", done.nearest, meaning=means("nearest"))
    nearest = formatted_like(distances, nearest)
    limit = space.ties.limit(nearest)
    is_few = cluster.size <= _MOST_CLUSTERS_FOR_IFS
    formula = first_by_ifs(each_column(distances), limit) if is_few else first_by_match(distances, limit)
    if pairs.is_given:
        formula = f"IFERROR(MATCH({space.data.row_numbers},{medoids[:]},0),{formula})"
    labels = calc("joins", (point,), formula, done.labels, "cluster", meaning=means("cluster"))

    # The matrix is symmetric, and a column of it lines up with the clusters.
    formula = f'IF({labels}={ids},SUMIF({labels[:]},{ids},{matrix[:, point]}),"")'
    totals = calc("member_total", (point, cluster), formula, done.totals, meaning=means("total_distance"))
    least = formatted_like(totals, calc("least_total", across, f"MIN({totals})", done.least_totals))
    # An empty cluster has no total to match, and keeps its medoid.
    formula = f"IFERROR({first_by_match(totals, space.ties.limit(least))},{medoids})"
    new_medoids = calc("new_medoid", across, formula, done.new_medoids, "count", meaning=means("new_medoid"))
    formula = f"IF(SUMXMY2({new_medoids},{medoids})=0,1,0)"
    return Sheet(
        number=number,
        copy=copy,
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
    data = pairs.space.data
    page = draft.page("medoid_iteration", "working", number=sheet.number, note=_verdict(draft, sheet))
    page.column_width = NARROW_COLUMN
    headings = data.row_headings()
    table = Columns(
        [*headings, sheet.distances, sheet.nearest, sheet.labels, sheet.totals],
        headings={sheet.distances: _medoid_names(data.names, sheet)} if data.names else {},
        above=[{sheet.distances: sheet.medoids, sheet.totals: sheet.ids}],
    )
    steps = {
        "to_medoids": [sheet.distances],
        "nearest_medoid": [sheet.nearest],
        "join_given" if pairs.is_given else "join": [sheet.labels],
        "member_totals": [sheet.totals],
        "new_medoids": [sheet.least, sheet.new_medoids],
        "cost": [sheet.cost, sheet.converged],
    }
    if data.point.size <= SHORT_TABLE:
        _place_on_one_screen(draft, page, sheet, table, steps)
    else:
        table.freeze = len(headings)
        _place_beside_table(draft, page, sheet, table, steps)
    if sheet.copy:
        matrix = Columns([*data.row_headings(), sheet.copy])
        page.add(Gap(), draft.section("matrix_again"), matrix, columns=sum(STEP_LINE_COLUMNS))
    is_new_medoid = f'AND({sheet.totals}<>"",COUNTIF({sheet.new_medoids[:]},{headings[0]})>0)'
    page.highlights.append(Highlight([sheet.totals], is_new_medoid, "marked"))


def _medoid_names(names: Block, sheet: Sheet) -> Block:
    values = as_text(names.array)[sheet.medoids.integers - 1]
    return calc("medoid", sheet.medoids.axes, f'INDEX({names},{sheet.medoids})&""', values, "cluster_header")


def _place_on_one_screen(draft: Draft, page: Page, sheet: Sheet, table: Columns, steps: Steps) -> None:
    """Two rows under the table hold the outcome, each figure under the column that it comes from."""

    def footer(of_nearest: Block, of_totals: Block) -> Footer:
        assert of_nearest.title and of_totals.title
        label = constant(None, (), draft.say.say(of_totals.title), "row_title")
        cells = {sheet.nearest: of_nearest, sheet.labels: label, sheet.totals: of_totals}
        return Footer(draft.say.say(of_nearest.title), cells)

    table.below = [footer(sheet.cost, sheet.least), footer(sheet.converged, sheet.new_medoids)]
    lines = [
        draft.step_line(number, key, *blocks, columns=STEP_LINE_COLUMNS)
        for number, (key, blocks) in enumerate(steps.items(), 1)
    ]
    page.add_band(Panel([table]), Panel([sheet.chart_slot]))
    page.add(*lines, Gap(), sheet.afterword, columns=sum(STEP_LINE_COLUMNS))


def _place_beside_table(draft: Draft, page: Page, sheet: Sheet, table: Columns, steps: Steps) -> None:
    outcome = Columns([sheet.least, sheet.new_medoids, sheet.cost, sheet.converged])
    sections = [
        draft.step(number, key, *blocks, printed=len(blocks)) for number, (key, blocks) in enumerate(steps.items(), 1)
    ]
    page.add_band(Panel([table]), Panel([outcome, sheet.chart_slot, *sections, sheet.afterword], 9))


def _verdict(draft: Draft, sheet: Sheet) -> Block:
    settled = draft.words("medoids_settled")
    going = draft.words("medoids_moving")
    formula = f"IF({sheet.converged}=1,{settled.formula},{going.formula})"
    return calc("status", (), formula, (settled if sheet.converged.value else going).value)
