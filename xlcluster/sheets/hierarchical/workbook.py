"""A hierarchical workbook, from its first look to its summary."""

from __future__ import annotations

from xlcluster.sheets.answers import answer_sheets
from xlcluster.sheets.chart_data import Helpers
from xlcluster.sheets.checks import Checks
from xlcluster.sheets.data import Data
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.hierarchical.cut import cut_tree, tree_sheet
from xlcluster.sheets.hierarchical.dendrogram import dendrogram
from xlcluster.sheets.hierarchical.first_look import first_look_sheet
from xlcluster.sheets.hierarchical.merge_steps import merge_steps_sheet
from xlcluster.sheets.hierarchical.merging import merge_sheets
from xlcluster.sheets.results import results_sheet
from xlcluster.sheets.rules import rules
from xlcluster.sheets.space import space as make_space
from xlcluster.sheets.start import settings_sheet
from xlcluster.sheets.summary import Front, Notice


def hierarchical_sheets(draft: Draft, data: Data, checks: Checks) -> None:
    space = make_space(draft, data, rules(draft, checks), checks)
    settings_sheet(draft, space, [])
    merges = merge_sheets(draft, space)
    if draft.plan.role:
        tree_sheet(draft, space, merges, [])
        checks.close_working()
        checks.finish()
        return

    first_look_sheet(draft, space)
    cut = cut_tree(draft, space, merges)
    merge_steps_sheet(draft, space, merges, cut)
    count, rows = data.point.size, data.row_count
    checks.require("one_tree", f"{merges.sizes[-1]}={rows}", merges.sizes.array[-1] == count)
    results = results_sheet(draft, space, cut.clusters, cut.labels, None)

    helpers, room = Helpers(draft), draft.plan.clusters
    notices = [
        Notice(f"SUM({merges.inverted})>0", merges.inverted.values.any(), draft.sentence("had_inversion")),
        Notice(f"SUM({merges.tied})>0", merges.tied.values.any(), draft.sentence("had_tied_merges")),
        Notice(f"{rows}-{cut.done}>{room}", count - cut.done.value > room, draft.sentence("more_clusters")),
    ]
    charts = [dendrogram(helpers, space, merges, cut), helpers.line("heights", merges.step_numbers, merges.heights)]
    success = draft.sentence("cut_made", done=cut.done, count=(f"({rows}-{cut.done})", count - cut.done.value))
    front = Front(success, charts, notices, [cut.threshold, cut.wanted])
    answer_sheets(helpers, space, results, front)
