"""A hierarchical workbook. A small table is merged on one page, matrix by matrix; a larger one by a search."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.grid.blocks import Block
from xlcluster.grid.items import Item
from xlcluster.methods.hierarchical import SMALL_TABLE, HierarchicalSettings
from xlcluster.methods.hierarchical.sheets import first_look
from xlcluster.methods.hierarchical.sheets.calls import add_calls
from xlcluster.methods.hierarchical.sheets.cophenetic import add_cophenetic
from xlcluster.methods.hierarchical.sheets.cut import declare_cut
from xlcluster.methods.hierarchical.sheets.front import front
from xlcluster.methods.hierarchical.sheets.groups import add_tree_page
from xlcluster.methods.hierarchical.sheets.leaves import Leaves, add_leaves, full_matrix
from xlcluster.methods.hierarchical.sheets.merges import Merges, declare_merges
from xlcluster.methods.hierarchical.sheets.one_merge import add_one_merge_page
from xlcluster.methods.hierarchical.sheets.sample import add_joining
from xlcluster.methods.hierarchical.sheets.schedule import add_schedule
from xlcluster.methods.hierarchical.sheets.search import add_search
from xlcluster.methods.hierarchical.sheets.steps import declare_steps, fill_merges
from xlcluster.methods.hierarchical.sheets.steps_page import add_steps_page
from xlcluster.workbook.about import add_about
from xlcluster.workbook.answers.membership import membership
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import add_settings
from xlcluster.workbook.pairs.answers import add_pair_answers
from xlcluster.workbook.pairs.one_pair import one_pair

_LESSON_HOMES = dict.fromkeys(("sample", "one_pair", "distances", "merges", "one_merge", "first_look"), "steps")


@dataclass(kw_only=True)
class Working:
    leaves: Leaves
    merges: Merges
    matrix: Block  # between the leaves: its lower triangle on the steps page, or else all of it
    more_settings: list[Item]  # room on the settings sheet
    more_of_tree: list[Item]  # and on the tree sheet


def add_working(draft: Draft, settings: HierarchicalSettings) -> Working:
    draft.move_lesson_settings_to_summary()
    draft.lesson_homes |= _LESSON_HOMES
    leaves = add_leaves(draft, settings)
    if settings.lesson:
        _keep_preparation_out_of_sight(draft)
    more_settings: list[Item] = []
    add_settings(draft, leaves.space, [more_settings])

    if settings.every_step:
        steps = declare_steps(leaves)
        matrix = steps.merges[0].before.cells
        merges = declare_merges(leaves, matrix)
        fill_merges(merges, steps)
        add_steps_page(draft, leaves, steps)
        add_schedule(draft, leaves, merges)
    else:
        matrix = full_matrix(leaves)
        merges = declare_merges(leaves, matrix)
        distances = add_search(draft, leaves, merges, matrix)
        add_schedule(draft, leaves, merges)
        if not settings.template:
            add_one_merge_page(draft, leaves, merges, distances)
    if first_look.is_wanted(settings):
        first_look.add_first_look_page(draft, leaves.space)
    more_of_tree: list[Item] = []
    add_tree_page(draft, leaves, merges.groups, [more_of_tree])
    draft.checks.require("working", "one_tree", f"MAX({merges.groups.sizes})={leaves.count}")
    return Working(leaves=leaves, merges=merges, matrix=matrix, more_settings=more_settings, more_of_tree=more_of_tree)


def _keep_preparation_out_of_sight(draft: Draft) -> None:
    """The pages that scale or code the data would stand before the matrix, which is where a lesson begins."""
    for page in draft.pages:
        if page.group == "preparing" and page.kind not in _LESSON_HOMES:
            page.group = "machinery"


def add_answers(draft: Draft, working: Working) -> None:
    leaves = working.leaves
    merges = working.merges
    settings = leaves.settings
    cut = declare_cut(draft, leaves, merges)
    working.more_of_tree += cut.items
    working.more_settings += cut.naming
    if settings.distance != "euclidean" and (items := one_pair(draft, leaves.pairs)):
        draft.page("one_pair", "preparing", note=draft.say(f"steps.{leaves.pairs.step_key}.note")).add(items)
    labels = add_joining(draft, leaves, cut) if settings.sample else cut.labels
    members = membership(draft, leaves.space, cut.clusters, labels)

    cophenetic = add_cophenetic(draft, leaves, merges, working.matrix) if settings.leaves <= SMALL_TABLE else None
    has_all_pairs = not (settings.every_step or settings.sample)
    helpers = Helpers(draft)
    summary = front(helpers, leaves, merges, cut, cophenetic)
    add_pair_answers(helpers, leaves.pairs, members, summary, matrix=working.matrix if has_all_pairs else None)
    add_about(draft, rules="hierarchical", calls=lambda scripts: add_calls(scripts, leaves))
