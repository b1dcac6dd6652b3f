"""The answer sheets in order, for a method that ends with one clustering."""

from __future__ import annotations

from xlcluster.grid.blocks import Block, echo
from xlcluster.grid.items import Columns, Item
from xlcluster.measures.distances import EUCLIDEAN, Distance
from xlcluster.workbook.answers import cautions
from xlcluster.workbook.answers.classes import add_classes
from xlcluster.workbook.answers.descriptions import add_descriptions
from xlcluster.workbook.answers.membership import Centres, Membership
from xlcluster.workbook.answers.new_points import add_new_points
from xlcluster.workbook.answers.profile import add_cluster_working, add_profiles
from xlcluster.workbook.answers.results import add_results
from xlcluster.workbook.answers.segments import add_segments
from xlcluster.workbook.answers.summary import Front, add_summary
from xlcluster.workbook.answers.variation import variation
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.inputs.moved_rows import is_same_sse
from xlcluster.workbook.inputs.space import Space


def add_answer_sheets(
    helpers: Helpers,
    space: Space,
    members: Membership,
    centres: Centres,
    front: Front,
    *,
    distance: Distance,
    matrix: Block | None = None,
) -> None:
    """`matrix` holds the distances between all rows, if the working has them. A lesson gets no analyst's sheets."""
    draft = helpers.draft
    squares = variation(draft, space, members, centres.means)
    results = add_results(draft, space, members, centres, distance=distance, matrix=matrix)
    if not space.scaled and distance is EUCLIDEAN and centres.scaled is centres.means:
        is_same = is_same_sse(space, f"SUMSQ({results.to_centre})", squares.sse)
        draft.checks.require("results", "rows_in_place", is_same, draft.checks.ok.value == 1)
    if draft.settings.lesson:
        add_cluster_working(draft, members, centres, squares)
    else:
        assert results.is_far
        front.notices += [
            cautions.skewed_variable(draft, space, squares.totals),
            cautions.tiny_cluster(draft, space, members),
            cautions.far_rows(draft, results.is_far),
        ]
        add_profiles(helpers, space, members, centres, squares, results)
        add_new_points(draft, space, members, centres, distance)
    add_descriptions(draft, space, members)
    agreement = add_classes(draft, space, members)

    silhouette = results.silhouettes.overall if results.silhouettes else None
    figures = [space.data.row_count, squares.cluster_count, squares.sse, squares.explained, silhouette, *agreement]
    listed = members.clusters.axis.twin(draft.settings.clusters)
    sizes = echo(members.sizes, (listed,))
    which_rows = [echo(heading, (listed,)) for heading in centres.headings]
    shown_centres = echo(centres.original, (listed, space.data.variable))
    tables: list[Item] = [
        Columns([*members.clusters.headings(listed, members.shown), sizes, *which_rows, shown_centres]),
        Columns([echo(figure, align="center") for figure in figures if figure]),
    ]
    add_summary(draft, space, squares.totals if distance.needs_scaling else None, front, tables)
    if not draft.settings.lesson:
        add_segments(draft, space, members)
