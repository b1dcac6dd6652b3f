"""Clusters against known classes. The list of classes follows the data."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, Block, as_text, calc, define, numbering
from xlcluster.grid.items import Columns, Facts
from xlcluster.limits import MAX_CLUSTERS
from xlcluster.measures import agreement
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
    kind = Axis("class", draft.settings.classes)
    own = as_text(classes.array)[space.reference.rows].tolist()
    first_rows, listed = _class_list(space, classes, kind, own)
    kind.labels = listed

    counts = agreement.cross_table(members.array * (members.array <= cluster.size), own, cluster.size, kind.size)
    # COUNTIFS would read * ? < > in a class's name as a pattern.
    count = f'SUMPRODUCT(({members.final}={members.clusters.numbers[cluster]})*({classes}&""={listed}))'
    formula = f'IF({listed}="",0,{count})'
    table = calc(
        "rows_of_class", (cluster, kind), formula, counts, "count", when=[members.shown[cluster]], otherwise="0"
    )
    by_cluster = calc("total", (cluster,), f"SUM({table})", counts.sum(axis=1), "count")
    by_class = calc("total", (None, kind), f"SUM({table})", counts.sum(axis=0), "count")

    formula = f"IF(SUM({members.sizes[: cluster.size]})={space.data.row_count},1,0)"
    applies = calc("classes_apply", (), formula, bool((members.array <= cluster.size).all()), when=[ok], otherwise="0")
    with_class = f"SUMPRODUCT({_has_class(space, classes)}*1)"
    draft.checks.require("results", "classes_fit", f"OR({applies}=0,SUM({by_cluster})={with_class})")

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
        Columns([numbering("number", kind), first_rows, listed]),
        draft.section("rand", rand),
        Facts([applies, *pairs], 5),
        matching,
    )
    return [errors, rand]


def _has_class(space: Space, classes: Block) -> str:
    has_class = f'({classes[:]}&""<>"")'
    return f"{has_class}*{space.data.row_used[:]}" if space.data.row_used else has_class


def _class_list(space: Space, classes: Block, kind: Axis, own: list[str]) -> tuple[Block, Block]:
    """Each class is that of the first row whose class is not listed yet. A spare place has row 0, and no name."""
    names = agreement.class_list(own)[: kind.size]
    spare = kind.size - len(names)
    rows = [space.reference.rows[own.index(name)] + 1 for name in names]
    first_rows = calc("first_of_class", (kind,), "", rows + [0] * spare)
    formula = f'IF({first_rows}=0,"",INDEX({classes},{first_rows})&"")'
    listed = calc(classes.title, (kind,), formula, np.array(names + [""] * spare, dtype=object))

    formulas = []
    for place in range(kind.size):
        is_new = "*".join([_has_class(space, classes), *(f'({classes}&""<>{listed[at]})' for at in range(place))])
        first = f"IFERROR(SUMPRODUCT(MATCH(1,{is_new}*1,0)),0)"
        formulas.append(f"IF({first_rows[place - 1]}=0,0,{first})" if place else first)
    define(first_rows, formulas)
    return first_rows, listed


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
