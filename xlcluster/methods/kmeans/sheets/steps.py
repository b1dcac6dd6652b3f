"""K-means step by step: a sheet for each iteration."""

from __future__ import annotations

from dataclasses import dataclass, field

from xlcluster.format.block_map import meaning
from xlcluster.grid.blocks import Block, calc, constant
from xlcluster.grid.items import Columns, Facts, Footer, Gap, Item, Panel
from xlcluster.grid.looks import formatted_like
from xlcluster.measures import arrays
from xlcluster.measures.distances import SQUARED
from xlcluster.methods.kmeans import KMeansSettings, reference
from xlcluster.methods.kmeans.sheets.start import FirstClusters, add_start
from xlcluster.methods.kmeans.sheets.working import Working
from xlcluster.reference.lloyd import Iteration
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.rules import each_column, first_by_ifs, first_by_match
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.iterating.history import Round
from xlcluster.workbook.iterating.moves import NARROW_COLUMN, SHORT_TABLE, STEP_LINE_COLUMNS, Moves, moves

_MOST_CLUSTERS_FOR_IFS = 3  # with more, the nested IFs would no longer read aloud
_MOST_SPELLED_OUT = 10  # variables


@dataclass(kw_only=True)
class _Sheet(Round):
    number: int
    headings: list[Block]  # the clusters' numbers and names
    copy: Block | None  # of the points
    sizes_before: Block
    is_averaged: bool  # false where the centroids are only copies of the start
    distances: Block
    nearest: Block
    moves: Moves
    afterword: list[Item] = field(default_factory=list)


def add_iteration_sheets(draft: Draft, settings: KMeansSettings, space: Space, clusters: Clusters) -> Working:
    start = add_start(draft, settings, space, clusters)
    sheets: list[_Sheet] = []
    for iteration in reference.iterations(settings, draft.inputs, space.reference):
        copy = space.copy_of_points(draft) if settings.copies_points else None
        sheets.append(_declare(draft, space, clusters, iteration, copy, sheets[-1] if sheets else start))
    slots = [_place(draft, space, sheet) for sheet in sheets]

    def explain() -> None:
        first = sheets[0]
        first.afterword += draft.section("tie_names")
        if settings.variables <= _MOST_SPELLED_OUT:
            first.afterword += _spelled_out(draft, first.copy or space.points, first.centroids, first.distances)

    return Working(
        settings=settings,
        space=space,
        clusters=clusters,
        start=start.given,
        rounds=sheets,
        chart_slots=slots,
        explain=explain,
    )


def _declare(
    draft: Draft,
    space: Space,
    clusters: Clusters,
    iteration: Iteration,
    copy: Block | None,
    last: _Sheet | FirstClusters,
) -> _Sheet:
    number = last.number + 1 if isinstance(last, _Sheet) else 1
    point = space.data.point
    cluster = clusters.axis
    points = copy or space.points
    ids, names = clusters.headings()

    earlier = f"{last.labels}" if isinstance(last, _Sheet) else last.formula
    if earlier:
        before = calc("before", (point,), earlier, iteration.before, "cluster")
    else:
        before = constant("before", (point,), 0, "cluster")
    sizes_before = calc("size", (cluster,), f"COUNTIF({before},{ids})", arrays.sizes(iteration.before, cluster.size))

    if isinstance(last, FirstClusters) and last.centroids:
        formula = f"{last.centroids}"
    elif isinstance(last, FirstClusters) and last.has_one_row_each:
        formula = f"INDEX({points},MATCH({ids},{before},0))"
    else:
        kept = f"{last.centroids}" if isinstance(last, _Sheet) else f"AVERAGE({points})"
        formula = f"IF({sizes_before}=0,{kept},AVERAGEIF({before},{ids},{points}))"
    axes = (cluster, space.data.variable)
    centroids = calc(
        space.title("step_centroid"), axes, formula, iteration.centroids, meaning=meaning("centroid", number)
    )

    formula = SQUARED.formula(points, centroids)
    distances = calc(
        "step_distance", (point, cluster), formula, iteration.distances, meaning=meaning("distance", number)
    )
    nearest = calc("step_nearest", (point,), f"MIN({distances})", iteration.nearest, meaning=meaning("nearest", number))
    nearest = formatted_like(distances, nearest)
    limit = space.ties.limit(nearest)
    is_few = cluster.size <= _MOST_CLUSTERS_FOR_IFS
    formula = first_by_ifs(each_column(distances), limit) if is_few else first_by_match(distances, limit)
    after = calc("step_after", (point,), formula, iteration.after, "cluster", meaning=meaning("cluster", number))

    changes = moves(draft, number, before, after)
    rivals = space.reference.ties(SQUARED).rivals(iteration.distances)
    return _Sheet(
        number=number,
        headings=[ids, names],
        copy=copy,
        sizes_before=sizes_before,
        is_averaged=number > 1 or bool(iteration.before.all()),
        centroids=centroids,
        distances=distances,
        nearest=nearest,
        labels=after,
        moves=changes,
        sizes=calc("size_after", (cluster,), f"COUNTIF({after},{ids})", arrays.sizes(iteration.after, cluster.size)),
        sse=calc("sse", (), f"SUM({nearest})", iteration.sse, meaning=meaning("sse", number)),
        moved=changes.moved,
        converged=changes.converged,
        ties=calc("ties", (), f"SUMPRODUCT(({distances}<={limit})*1)-ROWS({nearest})", int(rivals.sum())),
    )


def _place(draft: Draft, space: Space, sheet: _Sheet) -> list[Item]:
    """Returns the slot for the sheet's chart."""
    page = draft.page("iteration", "working", number=sheet.number, note=sheet.moves.verdict)
    page.column_width = NARROW_COLUMN
    headings = space.data.row_headings()
    working = [sheet.moves.before, sheet.distances, sheet.nearest, sheet.labels, sheet.moves.same]
    table = Columns([*headings, sheet.copy, *working])
    centroids = Columns([*sheet.headings, sheet.centroids, sheet.sizes_before, sheet.sizes])
    chart: list[Item] = []
    if space.data.point.size <= SHORT_TABLE:
        _place_on_one_screen(draft, page, sheet, table, centroids, chart)
        page.frozen_columns = len(headings)
    else:
        table.freeze = len(headings)
        table.variable_lines = centroids.variable_lines = 2  # which leaves more of the screen for the chart
        _place_beside_table(draft, page, sheet, table, centroids, chart)
    sheet.moves.mark(page, *headings, sheet.distances, sheet.nearest, sheet.moves.same)
    return chart


def _place_on_one_screen(
    draft: Draft, page: Page, sheet: _Sheet, table: Columns, centroids: Columns, chart: list[Item]
) -> None:
    asks = constant(None, (), draft.say("blocks.verdict"), "word", width=11)
    outcome = {sheet.nearest: sheet.sse, sheet.labels: asks, sheet.moves.same: sheet.converged}
    table.below = [Footer(draft.say("blocks.step_sse"), outcome)]
    page.add_band(Panel([centroids, table]), Panel([chart]))
    page.add(
        *(
            draft.step_line(number, key, *blocks, columns=STEP_LINE_COLUMNS, is_task=number > 1 or sheet.is_averaged)
            for number, (key, blocks) in enumerate(_steps(sheet).items(), 1)
        ),
        Gap(),
        Facts([sheet.moved, sheet.ties], 4),
        sheet.afterword,
        columns=sum(STEP_LINE_COLUMNS),
    )


def _place_beside_table(
    draft: Draft, page: Page, sheet: _Sheet, table: Columns, centroids: Columns, chart: list[Item]
) -> None:
    explanation: list[Item] = [centroids, chart]
    for number, (key, blocks) in enumerate(_steps(sheet).items(), 1):
        if number > 1 or sheet.is_averaged:
            explanation.append(draft.step(number, key, *blocks, printed=len(blocks)))
        else:
            explanation.append(draft.section(key, *blocks, number=number))
    figures = [sheet.sse, sheet.converged, sheet.moved, sheet.ties]
    page.add_band(Panel([table]), Panel([*explanation, Gap(), Facts(figures, 4), sheet.afterword], 9))


def _steps(sheet: _Sheet) -> dict[str, list[Block]]:
    return {
        "centroids" if sheet.is_averaged else "first_centroids": [sheet.centroids],
        "distances": [sheet.distances],
        "nearest": [sheet.nearest],
        "assign": [sheet.labels],
        "converge": [sheet.sse, sheet.converged],
    }


def _spelled_out(draft: Draft, points: Block, centroids: Block, distances: Block) -> list[Item]:
    """The first distance again, without the function."""
    terms = [f"({points[0, index]}-{centroids[0, index]})^2" for index in range(points.values.shape[1])]
    spelled = calc("spelled_out", (), "+".join(terms), distances.values[0, 0])
    return [*draft.section("spelled_out", spelled), Facts([spelled], 4)]
