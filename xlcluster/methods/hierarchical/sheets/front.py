"""What the summary says of a tree: the cut and its rule, the dendrogram, and any notice."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, echo
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.methods.hierarchical.sheets.cut import Cut
from xlcluster.methods.hierarchical.sheets.dendrogram import dendrogram
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.workbook.answers.summary import Front, Notice
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft, Words


def front(helpers: Helpers, leaves: Leaves, merges: Merges, cut: Cut, cophenetic: Block | None) -> Front:
    draft = helpers.draft
    found = cut.candidates
    compared: list[Item] = [
        Facts([echo(cophenetic)]) if cophenetic else None,
        Columns([echo(block, when=[found.compared]) for block in (found.counts, found.scores)]),
    ]
    return Front(
        success=draft.words("cut_made", count=cut.count, rule=_rule(draft, cut)),
        chart=dendrogram(helpers, leaves, merges, cut),
        notices=_notices(draft, leaves, merges, cut),
        facts=[*filter(None, [leaves.linkage.menu]), cut.wanted, cut.threshold],
        second_chart=helpers.line("heights", merges.numbers, merges.heights),
        beside_second=compared,
    )


def _notices(draft: Draft, leaves: Leaves, merges: Merges, cut: Cut) -> list[Notice]:
    settings = leaves.settings
    tree = leaves.tree
    ties = "had_ties_by_values" if settings.ties_by_values else "had_ties_by_rows"
    notices = [
        Notice(f"SUM({merges.inverted})>0", tree.inverted.any(), draft.words("had_inversion")),
        Notice(f"SUM({merges.tied})>0", tree.tied.any(), draft.words(ties)),
        Notice(f"{cut.count}>{settings.clusters}", cut.count.value > settings.clusters, draft.words("more_clusters")),
    ]
    if settings.sample:
        rows = leaves.space.data.row_count
        notices.insert(0, Notice(f"{leaves.count}<{rows}", True, draft.words("on_a_sample", count=leaves.count)))
    return notices


def _rule(draft: Draft, cut: Cut) -> Words:
    """Which of the three rules made the cut."""
    found = cut.candidates
    most = Words(f"(SUM({found.compared})+1)", str(found.compared.integers.sum() + 1))
    by_score = draft.words(f"cut_by_{found.rule}", most=most)
    no_score = draft.words("cut_without_score")
    automatic = _either(f"SUM({found.is_best})=1", found.is_best.values.any(), by_score, no_score)
    uncounted = _either(cut.by_threshold, cut.is_by_threshold, draft.words("cut_by_threshold"), automatic)
    return _either(f'{cut.wanted}<>""', not np.isnan(cut.wanted.value), draft.words("cut_by_count"), uncounted)


def _either(condition: str, holds: bool | np.bool_, then: Words, otherwise: Words) -> Words:
    return Words(f"IF({condition},{then.formula},{otherwise.formula})", (then if holds else otherwise).value)
