"""The clusters, described by columns that were not clustered."""

from __future__ import annotations

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.grid.blocks import Axis, Block, calc, echo, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts, Footer, Item, Text
from xlcluster.measures import association
from xlcluster.measures.arrays import ratio
from xlcluster.workbook.answers.categories import cross_table
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.inputs.space import Space


def add_descriptions(draft: Draft, space: Space, members: Membership) -> None:
    settings = draft.settings
    if not settings.described:
        return
    page = draft.page("described", "answer")
    working = draft.page("described_working", "machinery")
    cluster = members.clusters.axis.twin(settings.clusters)
    conditions = []
    for number, room in zip(settings.described, settings.described_room, strict=True):
        column = space.data.others[number - 1] if number else space.data.names
        assert column
        page.add(Text(echo(space.data.table.headings[column]), "heading", 1))
        if room:
            working.add(Text(echo(space.data.table.headings[column]), "heading", 1))
            conditions.append(_by_category(draft, space, members, column, cluster, number, room, (page, working)))
        else:
            page.add(_by_amount(draft, space, members, column, cluster, number))
    if conditions:
        has_all = f"SUM({members.sizes[: cluster.size]})={space.data.row_count}"
        draft.checks.require("results", "categories_fit", f"OR(NOT({has_all}),AND({','.join(conditions)}))")
    else:
        draft.pages.remove(working)


def _by_amount(draft: Draft, space: Space, members: Membership, column: Block, cluster: Axis, number: int) -> Item:
    values = column.array[space.reference.rows]
    means = calc(
        "mean",
        (cluster,),
        f'IFERROR(AVERAGEIF({members.final},{members.clusters.numbers[cluster]},{column}),"")',
        association.known_means(values, members.array, cluster.size),
        when=[members.occupied[cluster]],
        meaning=meaning("described_mean", number),
    )
    everyone = association.known_means(values, np.ones_like(members.array), 1)
    formula = f'IFERROR(AVERAGEIF({members.final},">0",{column}),"")'
    overall = calc("mean", (), formula, everyone, when=[draft.checks.ok])
    headings = members.clusters.headings(cluster, members.shown)
    return Columns([*headings, means], below=[Footer(draft.say("blocks.all_rows"), {means: overall})])


def _by_category(
    draft: Draft,
    space: Space,
    members: Membership,
    column: Block,
    cluster: Axis,
    number: int,
    room: int,
    pages: tuple[Page, Page],
) -> str:
    """Returns the condition that every category has its column."""
    table = cross_table(space, members, column, cluster, room)
    counts = table.counts
    counts.meaning = meaning("category_count", number)
    kind = counts.columns
    assert kind
    by_cluster = calc("total", (cluster,), f"SUM({counts})", counts.values.sum(axis=1), "count")
    by_kind = calc("total", (None, kind), f"SUM({counts})", counts.values.sum(axis=0), "count")
    total = calc("total", (), f"SUM({by_cluster})", counts.values.sum(), "count")
    is_listed = np.where(by_kind.values > 0, 1, np.nan)
    formula = f'IF({by_cluster}*{by_kind}>0,{counts}/{by_cluster},"")'
    shares = calc(
        "share_of_cluster", counts.axes, formula, ratio(counts.values, by_cluster.values) * is_listed, "percent"
    )
    formula = f'IF({by_kind}>0,{by_kind}/{total},"")'
    overall = calc("share", by_kind.axes, formula, ratio(by_kind.values, total.value) * is_listed, "percent")

    test = association.chi_square(counts.values)
    expected = calc("expected_count", counts.axes, f"{by_cluster}*{by_kind}/MAX({total},1)", test.expected)
    parts = calc("chi_part", counts.axes, f"IF({expected}>0,({counts}-{expected})^2/{expected},0)", test.parts)
    figures = _test_figures(draft, test, number, expected=expected, parts=parts, totals=(by_cluster, by_kind))

    page, working = pages
    headings = members.clusters.headings(cluster, members.shown)
    page.add(Columns([*headings, shares], below=[Footer(draft.say("blocks.all_rows"), {shares: overall})]), figures)
    page.highlights.append(Highlight([shares], "", "heat"))
    ids = numbering("cluster", cluster, "cluster")
    working.add(
        Columns([numbering("number", kind), table.first_rows, table.listed]),
        Columns(
            [ids, counts, by_cluster, expected, parts],
            below=[Footer(draft.say("blocks.total"), {counts: by_kind, by_cluster: total})],
        ),
    )
    return f"{total}={table.with_category}"


def _test_figures(
    draft: Draft,
    test: association.ChiSquare,
    number: int,
    *,
    expected: Block,
    parts: Block,
    totals: tuple[Block, Block],
) -> Item:
    flags = [draft.checks.ok]
    statistic = calc(
        "chi_square", (), f"SUM({parts})", test.statistic, when=flags, meaning=meaning("chi_square", number)
    )
    formula = "*".join(f'MAX(COUNTIF({side},">0")-1,0)' for side in totals)
    freedom = calc("freedom", (), formula, test.freedom, when=flags)
    formula = f'IF({freedom}>0,CHIDIST({statistic},{freedom}),"")'
    p = calc("p_value", (), formula, test.p, "probability", when=flags, meaning=meaning("chi_square_p", number))
    few = int(((test.expected > 0) & (test.expected < association.FEW_EXPECTED)).sum())
    formula = f"SUMPRODUCT(({expected}>0)*({expected}<{association.FEW_EXPECTED}))"
    return Facts([statistic, freedom, p, calc("few_expected", (), formula, few, when=flags)], 4)
