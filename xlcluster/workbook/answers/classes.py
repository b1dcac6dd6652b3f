"""Clusters against known classes. The list of classes follows the data."""

from __future__ import annotations

from xlcluster.grid.blocks import Block, calc, numbering
from xlcluster.grid.items import Columns, Facts, Footer
from xlcluster.limits import MAX_CLUSTERS
from xlcluster.workbook.answers.categories import cross_table
from xlcluster.workbook.answers.matching import best_matching
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.answers.rand import adjusted_rand
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.scaled import fade_zeros
from xlcluster.workbook.inputs.space import Space

_PAIR_TITLES = ("pairs_in_both", "pairs_in_cluster", "pairs_in_class")


def add_classes(draft: Draft, space: Space, members: Membership) -> list[Block]:
    """Returns the figures for the summary: none, without a column of classes."""
    if not (classes := space.data.classes):
        return []
    ok = draft.checks.ok
    cluster = members.clusters.axis.twin(min(members.clusters.axis.size, MAX_CLUSTERS))
    cross = cross_table(space, members, classes, cluster, draft.settings.classes)
    table = cross.counts
    counts = table.values
    kind = table.columns
    assert kind
    by_cluster = calc("total", (cluster,), f"SUM({table})", counts.sum(axis=1), "count")
    by_class = calc("total", (None, kind), f"SUM({table})", counts.sum(axis=0), "count")

    formula = f"IF(SUM({members.sizes[: cluster.size]})={space.data.row_count},1,0)"
    applies = calc("classes_apply", (), formula, bool((members.array <= cluster.size).all()), when=[ok], otherwise="0")
    draft.checks.require("results", "classes_fit", f"OR({applies}=0,SUM({by_cluster})={cross.with_category})")

    matched, matching = best_matching(draft, table, applies)
    wrong = counts.sum() - matched.value
    errors = calc("class_errors", (), f"SUM({table})-{matched}", wrong, "count", when=[applies], name="result_errors")
    pairs, rand = adjusted_rand(table, by_cluster, by_class, applies, titles=_PAIR_TITLES)

    page = draft.page("classes", "answer")
    headings = members.clusters.headings(cluster, members.shown)
    page.add(
        Facts([errors, rand], 4),
        Columns([*headings, table, by_cluster], below=[Footer(draft.say("blocks.total"), {table: by_class})]),
    )
    fade_zeros(page, table, by_cluster, by_class)
    draft.page("matching", "machinery").add(
        draft.section("class_list"),
        Columns([numbering("number", kind), cross.first_rows, cross.listed]),
        draft.section("rand", rand),
        Facts([applies, *pairs], 5),
        matching,
    )
    return [errors, rand]
