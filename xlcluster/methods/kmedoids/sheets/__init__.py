"""A k-medoids workbook: the distances, a sheet for each iteration, and the answer."""

from __future__ import annotations

from dataclasses import dataclass, replace

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Columns, Item
from xlcluster.methods.kmedoids import KMedoidsSettings, reference
from xlcluster.methods.kmedoids.sheets.calls import add_calls
from xlcluster.methods.kmedoids.sheets.log import declare_log, front_of
from xlcluster.methods.kmedoids.sheets.steps import Sheet, declare_sheet, place_sheet
from xlcluster.table import Holds
from xlcluster.workbook.about import add_about
from xlcluster.workbook.answers.membership import Membership, membership
from xlcluster.workbook.answers.summary import Front, stale_start_notices
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.charts.scatter import Scatter
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters, named_clusters
from xlcluster.workbook.inputs.data import RowInput
from xlcluster.workbook.inputs.space import add_settings
from xlcluster.workbook.iterating.start_inputs import starting_rows
from xlcluster.workbook.pairs.answers import add_pair_answers
from xlcluster.workbook.pairs.cells import PairCells, add_pairs
from xlcluster.workbook.pairs.one_pair import one_pair
from xlcluster.workbook.pairs.page import add_distance_page
from xlcluster.workbook.pairs.scripts import add_distance_lines
from xlcluster.workbook.scripts import Scripts

_CHART_COLUMNS = 7  # on an iteration's sheet, whose columns are narrow
_CHART_ROWS = 15  # as high as a table of ten rows


@dataclass(kw_only=True)
class Working:
    settings: KMedoidsSettings
    pairs: PairCells
    clusters: Clusters
    matrix: Block
    pair_slot: list[Item]  # for the working of one distance, which would give an exercise's answer away
    sheets: list[Sheet]


def add_working(draft: Draft, settings: KMedoidsSettings) -> Working:
    # The distances keep a tab of their own, in place of the settings.
    draft.move_lesson_settings_to_summary()
    # A table's rows carry numbers of their own, so that sorting them does not change the start.
    pairs = add_pairs(
        draft, None if settings.holds == Holds.DISTANCES else RowInput("input_row_ids", "row_id", "count")
    )
    space = pairs.space
    clusters = named_clusters(draft)
    ids = space.data.row_input
    given, valid = starting_rows(draft, clusters, ids or space.data.row_numbers)
    start = draft.section("start_medoids" if ids else "start_items")
    add_settings(draft, space, [*start, Columns([clusters.numbers, clusters.names, given, valid])])
    matrix, pair_slot = add_distance_page(draft, pairs)

    sheets: list[Sheet] = []
    for number, done in enumerate(reference.iterations(settings, draft.inputs, pairs.reference), 1):
        first = f"MATCH({given},{ids},0)" if ids else f"{given}"
        before = f"{sheets[-1].new_medoids}" if sheets else first
        sheets.append(declare_sheet(draft, pairs, clusters, matrix, done, number, before))
        place_sheet(draft, pairs, sheets[-1])
    return Working(settings=settings, pairs=pairs, clusters=clusters, matrix=matrix, pair_slot=pair_slot, sheets=sheets)


def add_answers(draft: Draft, working: Working) -> None:
    settings = working.settings
    pairs = working.pairs
    space = pairs.space
    last = working.sheets[-1]
    draft.lesson_homes |= {"scaled": "matrix", "codes": "matrix"}
    working.sheets[0].afterword += draft.section("tie_names")
    working.pair_slot += one_pair(draft, pairs)
    log = declare_log(draft, pairs, working.sheets)
    members = membership(draft, space, working.clusters, last.labels)

    helpers = Helpers(draft)
    front = front_of(helpers, log, members)
    if settings.has_means:
        _add_scatters(helpers, working, members, front)
    if settings.start_is_best:
        command = f"xlcluster kmedoids … -k {settings.clusters} --distance {settings.distance}"
        front.notices += stale_start_notices(draft, space, command)
    add_pair_answers(helpers, pairs, members, front, matrix=working.matrix, medoids=last.medoids)

    def calls(scripts: Scripts) -> None:
        add_distance_lines(scripts, pairs)
        add_calls(scripts)

    add_about(draft, rules="medoids", calls=calls)


def _add_scatters(helpers: Helpers, working: Working, members: Membership, front: Front) -> None:
    """One on each iteration's sheet, and the last again for the summary."""
    draft = helpers.draft
    space = working.pairs.space
    scatter = Scatter(helpers, space, working.clusters, charts=1 + len(working.sheets))
    for sheet in working.sheets:
        title = draft.say("charts.iteration", number=sheet.number)
        values = space.points.values[sheet.medoids.integers - 1]
        axes = (working.clusters.axis, space.data.variable)
        formula = f"INDEX({space.points},{sheet.medoids})"
        centres = calc(space.title("centroid"), axes, formula, values, when=[draft.checks.ready], otherwise="0")
        helpers.add(title, Columns([centres]))
        sheet.chart_slot.append(
            replace(scatter.chart(title, sheet.labels, centres), columns=_CHART_COLUMNS, rows=_CHART_ROWS)
        )
    front.chart = scatter.chart(draft.say("charts.final"), members.labels, centres, when=members.shown)
    front.menus = list(scatter.menus)
