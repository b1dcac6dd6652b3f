"""A hierarchical workbook. A small table is merged on one page, matrix by matrix; a larger one by a search."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.grid.items import Item
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.methods.hierarchical import HierarchicalSettings
from xlcluster.methods.hierarchical.reference import tree_of
from xlcluster.methods.hierarchical.sheets.cut import declare_cut
from xlcluster.methods.hierarchical.sheets.first_look import add_first_look_page, first_look_for_steps
from xlcluster.methods.hierarchical.sheets.front import front
from xlcluster.methods.hierarchical.sheets.groups import add_tree_page
from xlcluster.methods.hierarchical.sheets.merges import Merges, add_merges_page, declare_merges
from xlcluster.methods.hierarchical.sheets.one_merge import add_one_merge_page
from xlcluster.methods.hierarchical.sheets.search import add_search
from xlcluster.methods.hierarchical.sheets.steps import Steps, declare_steps, fill_schedule
from xlcluster.methods.hierarchical.sheets.steps_page import add_steps_page
from xlcluster.methods.hierarchical.tree import Tree
from xlcluster.workbook.about import add_about
from xlcluster.workbook.answers.membership import mean_centres, membership
from xlcluster.workbook.answers.sheets import add_answer_sheets
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space, add_settings, add_space
from xlcluster.workbook.scripts import Scripts

_LESSON_HOMES = {
    "settings": "summary",
    "distances": "steps",
    "merges": "steps",
    "one_merge": "steps",
    "scaled": "machinery",
}
_R_LINKAGES = {"ward": "ward.D2"}


@dataclass(kw_only=True)
class Working:
    settings: HierarchicalSettings
    space: Space
    tree: Tree
    steps: Steps | None  # the page with every merge, which is all that an exercise needs
    own_settings: list[Item]  # on the settings sheet, to be filled in with the answers


def add_working(draft: Draft, settings: HierarchicalSettings) -> Working:
    draft.lesson_homes |= _LESSON_HOMES
    space = add_space(draft, EUCLIDEAN)
    own_settings: list[Item] = []
    add_settings(draft, space, [own_settings])
    tree = tree_of(settings, space.reference)
    steps = None
    if settings.every_step:
        steps = declare_steps(draft, settings, space, tree, first_look_for_steps(draft, space))
        add_steps_page(draft, settings, space, steps)
    return Working(settings=settings, space=space, tree=tree, steps=steps, own_settings=own_settings)


def add_answers(draft: Draft, working: Working) -> None:
    settings = working.settings
    space = working.space
    merges = declare_merges(settings, space, working.tree)
    if not (settings.lesson or (working.steps and working.steps.first_look)):
        add_first_look_page(draft, space)
    distances = None
    if working.steps:
        fill_schedule(merges, working.steps)
    else:
        distances = add_search(draft, settings, space, merges)
    add_merges_page(draft, merges)
    cut = declare_cut(draft, space, merges)
    if distances:
        add_one_merge_page(draft, space, merges, distances)
    add_tree_page(draft, space, merges.groups, cut.items)
    working.own_settings += cut.naming

    _require_one_tree(draft, space, merges)
    members = membership(draft, space, cut.clusters, cut.labels)
    helpers = Helpers(draft)
    add_answer_sheets(
        helpers,
        space,
        members,
        mean_centres(space, members),
        front(helpers, settings, space, merges, cut),
        distance=EUCLIDEAN,
        matrix=distances.parts[0] if distances else None,
    )
    add_about(draft, rules="hierarchical", calls=lambda scripts: _add_calls(scripts, settings.linkage))


def _require_one_tree(draft: Draft, space: Space, merges: Merges) -> None:
    draft.checks.require("working", "one_tree", f"{merges.groups.sizes[-1]}={space.data.row_count}")


def _add_calls(scripts: Scripts, linkage: str) -> None:
    scripts.python += ["from scipy.cluster.hierarchy import linkage", f'tree = linkage(X, "{linkage}")']
    if linkage == "centroid":
        scripts.r.append('tree <- hclust(dist(X)^2, "centroid"); tree$height <- sqrt(tree$height)')
    else:
        scripts.r.append(f'tree <- hclust(dist(X), "{_R_LINKAGES.get(linkage, linkage)}")')
