"""The summary that sets the runs side by side, and suggests a k."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from xlcluster.grid.blocks import Axis, Block, calc, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts
from xlcluster.measures.arrays import ratio
from xlcluster.measures.quality import variance_ratio, variance_ratio_formula
from xlcluster.methods.choose_k import ChooseKSettings
from xlcluster.workbook.answers.summary import Front, Notice, add_summary, stale_start_notices
from xlcluster.workbook.answers.variation import totals
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.iterating.history import History, empty_notice


def add_comparison(
    draft: Draft, settings: ChooseKSettings, space: Space, runs: Sequence[History], scores: Sequence[Block]
) -> None:
    ok = draft.checks.ok
    each = Axis("k", len(runs), first=2)
    counts = numbering("k", each)
    ends = [run.rounds[-1] for run in runs]

    def by_k(title: str, formula: str | list[str], values: ArrayLike, look: str = "", name: str = "") -> Block:
        return calc(title, (each,), formula, values, look, when=[ok], name=name)

    sse = by_k("sse", [f"{end.sse}" for end in ends], [end.sse.value for end in ends], name="result_sse_by_k")
    means = [score.value for score in scores]
    silhouette = by_k("silhouette", [f"{score}" for score in scores], means, "ratio", "result_silhouette_by_k")
    smallest = by_k(
        "smallest_cluster", [f"MIN({end.sizes})" for end in ends], [end.sizes.values.min() for end in ends], "count"
    )

    spread = totals(draft, space)
    total = spread.overall
    rows = space.data.row_count
    explained = by_k("explained", f'IF({total}>0,1-{sse}/{total},"")', 1 - ratio(sse.array, total.value), "percent")
    # Clusters whose rows are all alike leave only rounding to divide by.
    within = sse.array * (sse.array > total.value * space.reference.relative**2) * (total.value > 0)
    pseudo_f = variance_ratio_formula(f"({total}-{sse})", sse, rows, counts)
    formula = f'IF(AND({total}>0,{sse}>{total}*{space.ties.relative}^2),{pseudo_f},"")'
    harabasz = by_k("harabasz", formula, variance_ratio(total.value - sse.array, within, rows.value, counts.integers))

    is_best = silhouette.array >= np.fmax.reduce(silhouette.array) - space.reference.relative
    formula = f"IF(ISNUMBER({silhouette}),IF({silhouette}>=MAX({silhouette[:]})-{space.ties.relative},1,0),0)"
    highest = by_k("highest_score", formula, is_best)
    formula = f"IF(SUM({highest})>0,INDEX({counts},MATCH(1,{highest},0)),MIN({counts}))"
    suggested = calc("suggested_k", (), formula, int(is_best.argmax()) + 2, when=[ok], name="result_k")

    at_top = Notice(f"{suggested}=MAX({counts})", suggested.value == settings.clusters, draft.words("top_of_range"))
    helpers = Helpers(draft)
    front = Front(
        success=draft.words("suggested", number=suggested),
        chart=helpers.line("silhouette_by_k", counts, silhouette),
        notices=[at_top, *_other_notices(draft, settings, space, runs)],
        second_chart=helpers.line("sse_by_k", counts, sse),
        beside_second=[Columns([numbering("k", each), highest]), Facts([suggested])],
    )
    draft.checks.extra += [
        *draft.section("squares"),
        Facts([total]),
        Columns([space.data.variable_names(), spread.total, spread.mean]),
    ]
    table = Columns([counts, silhouette, smallest, sse, explained, harabasz])
    page = add_summary(draft, space, spread, front, [table, draft.section("choosing")])
    page.highlights.append(Highlight([counts, harabasz], f"{counts}={suggested}", "marked"))


def _other_notices(draft: Draft, settings: ChooseKSettings, space: Space, runs: Sequence[History]) -> list[Notice]:
    notices = [empty_notice(draft, runs)]
    if settings.silhouette_rows < settings.rows:
        words = draft.words("sampled_silhouettes", count=settings.silhouette_rows, total=settings.rows)
        notices.insert(0, Notice(f"{space.data.row_count}>{settings.silhouette_rows}", True, words))
    return notices + stale_start_notices(draft, space, f"xlcluster choose-k … --max-k {settings.clusters}")
