"""Clusters against known classes. The list of classes follows the data."""

from __future__ import annotations

from xlcluster.grid.blocks import Block, calc, numbering
from xlcluster.grid.items import Columns, Facts
from xlcluster.limits import MAX_CLUSTERS
from xlcluster.measures import agreement
from xlcluster.workbook.answers.categories import cross_table
from xlcluster.workbook.answers.matching import best_matching
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.scaled import fade_zeros
from xlcluster.workbook.inputs.space import Space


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
    pairs, rand = _adjusted_rand(table, by_cluster, by_class, applies)

    page = draft.page("classes", "answer")
    headings = members.clusters.headings(cluster, members.shown)
    page.add(
        Facts([errors, rand], 4),
        Columns([*headings, table, by_cluster], below={table: by_class}, below_title=draft.say("blocks.total")),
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


def _adjusted_rand(table: Block, by_cluster: Block, by_class: Block, applies: Block) -> tuple[list[Block], Block]:
    """The counts of pairs of rows, and the index that they give."""

    def pairs(title: str, counts: Block) -> Block:
        return calc(title, (), agreement.pairs_formula(counts), agreement.pairs(counts.values), "count")

    in_both = pairs("pairs_in_both", table)
    in_cluster = pairs("pairs_in_cluster", by_cluster)
    in_class = pairs("pairs_in_class", by_class)
    every = agreement.pairs(table.values.sum(keepdims=True))
    in_all = calc("pairs_in_all", (), f"SUM({table})*(SUM({table})-1)/2", every, "count")
    chance = in_cluster.value * in_class.value / max(every, 1)
    by_chance = calc("pairs_by_chance", (), f"{in_cluster}*{in_class}/MAX({in_all},1)", chance)
    at_most = calc("pairs_at_most", (), f"({in_cluster}+{in_class})/2", (in_cluster.value + in_class.value) / 2)
    formula = f"IF({at_most}={by_chance},1,({in_both}-{by_chance})/({at_most}-{by_chance}))"
    index = agreement.adjusted_rand(table.values)
    rand = calc("agreement", (), formula, index, "ratio", when=[applies], name="result_agreement")
    return [in_both, in_cluster, in_class, in_all, by_chance, at_most], rand
