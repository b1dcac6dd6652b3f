"""The given clusters beside those of the best run."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.grid.blocks import Block, calc, constant, echo
from xlcluster.grid.items import Columns, Facts, Footer
from xlcluster.measures.arrays import ratio
from xlcluster.measures.distances import SQUARED
from xlcluster.methods.review import AS_GOOD, reference
from xlcluster.methods.review.sheets.given import Given
from xlcluster.workbook.answers.rand import adjusted_rand
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.scaled import fade_zeros
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.iterating.history import Round


@dataclass(kw_only=True)
class Comparison:
    sse: Block
    best_sse: Block
    is_as_good: Block
    agreement: Block


def add_comparison(draft: Draft, space: Space, given: Given, best_clusters: Clusters, best: Round) -> Comparison:
    ok = draft.checks.ok
    rows = space.data.row_count
    sse = calc("given_sse", (), f"SUM({given.own})", given.own.array.sum(), when=[ok])
    best_sse = echo(best.sse, title="best_sse", when=[ok], name="result_best_sse")
    # An SSE no larger than this is only rounding, and nothing to divide by.
    rounding = rows.value * space.reference.ties(SQUARED).margin
    formula = f'IF({best_sse}>{rows}*{space.ties.squared_margin},{sse}/{best_sse}-1,"")'
    divisor = best_sse.value * (best_sse.value > rounding)
    excess = calc("excess", (), formula, ratio(sse.value, divisor) - 1, "percent", when=[ok])
    allowed = constant("excess_allowed", (), AS_GOOD, "percent")
    most = best_sse.value * (1 + AS_GOOD) + rounding
    formula = f"IF({sse}<={best_sse}*(1+{allowed})+{rows}*{space.ties.squared_margin},1,0)"
    is_as_good = calc("is_as_good", (), formula, bool(sse.value <= most), when=[ok])

    counts = reference.cross_table(given.labels.integers, best.labels.integers)
    axes = (given.clusters.axis, best_clusters.axis)
    formula = f"COUNTIFS({given.labels},{given.clusters.numbers},{best.labels},{best_clusters.numbers})"
    table = calc("rows_in_best", axes, formula, counts, "count", when=[ok], otherwise="0", name="result_cross_table")
    by_given = calc("total", axes[:1], f"SUM({table})", table.values.sum(axis=1), "count")
    by_best = calc("total", (None, axes[1]), f"SUM({table})", table.values.sum(axis=0), "count")
    titles = ("pairs_in_both_runs", "pairs_in_given", "pairs_in_best")
    pairs, agreement = adjusted_rand(table, by_given, by_best, ok, titles=titles)

    page = draft.page("comparison", "front")
    page.add(
        Facts([sse, best_sse, excess, allowed, is_as_good], 5),
        draft.section("cross_table"),
        Columns(
            [*given.clusters.headings(), table, by_given], below=[Footer(draft.say("blocks.total"), {table: by_best})]
        ),
        draft.section("rand_of_runs", agreement),
        Facts([agreement, *pairs], 5),
    )
    fade_zeros(page, table)
    return Comparison(sse=sse, best_sse=best_sse, is_as_good=is_as_good, agreement=agreement)
