"""What the summary says of a tree: the cut and its rule, the dendrogram, and any notice."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import echo
from xlcluster.grid.items import Columns, Item
from xlcluster.methods.hierarchical import HierarchicalSettings
from xlcluster.methods.hierarchical.sheets.cut import Cut
from xlcluster.methods.hierarchical.sheets.dendrogram import dendrogram
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.workbook.answers.summary import Front, Notice
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft, Words
from xlcluster.workbook.inputs.space import Space


def front(helpers: Helpers, settings: HierarchicalSettings, space: Space, merges: Merges, cut: Cut) -> Front:
    draft = helpers.draft
    tree = merges.tree
    room = settings.clusters
    ties = "had_ties_by_values" if settings.ties_by_values else "had_ties_by_rows"
    notices = [
        Notice(f"SUM({merges.inverted})>0", tree.inverted.any(), draft.words("had_inversion")),
        Notice(f"SUM({merges.tied})>0", tree.tied.any(), draft.words(ties)),
        Notice(f"{cut.count}>{room}", cut.count.value > room, draft.words("more_clusters")),
    ]
    compared: list[Item] = []
    if found := cut.candidates:
        compared = [Columns([echo(found.counts), echo(found.sse), echo(found.scores)])]
    return Front(
        success=draft.words("cut_made", count=cut.count, rule=_rule(draft, cut)),
        chart=dendrogram(helpers, space, merges, cut),
        notices=notices,
        facts=[cut.wanted, cut.threshold],
        second_chart=helpers.line("heights", merges.numbers, merges.heights),
        beside_second=compared,
    )


def _rule(draft: Draft, cut: Cut) -> Words:
    """Which of the three rules made the cut."""
    by_count = draft.words("cut_by_count")
    by_threshold = draft.words("cut_by_threshold")
    automatic = draft.words("cut_nothing_to_compare")
    if found := cut.candidates:
        by_score = draft.words("cut_by_pseudo_f", most=int(found.counts.array[-1]))
        formula = f"IF(SUM({found.is_best})=1,{by_score.formula},{automatic.formula})"
        automatic = Words(formula, (by_score if found.is_best.values.any() else automatic).value)
    formula = (
        f'IF({cut.wanted}<>"",{by_count.formula},IF({cut.by_threshold},{by_threshold.formula},{automatic.formula}))'
    )
    chosen = by_count if not np.isnan(cut.wanted.value) else by_threshold if cut.is_by_threshold else automatic
    return Words(formula, chosen.value)
