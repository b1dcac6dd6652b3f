"""One workbook that runs k-means for every k, and compares the runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, constant, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Facts, Item, Panel, Table, Text
from xlcluster.reference.quality import ratio, variance_ratio
from xlcluster.sheets.chart_data import Helpers
from xlcluster.sheets.checks import Checks
from xlcluster.sheets.columns import iteration_columns
from xlcluster.sheets.data import Data
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.history import History, check_histories, history
from xlcluster.sheets.rules import rules
from xlcluster.sheets.silhouette import silhouette
from xlcluster.sheets.space import Space
from xlcluster.sheets.space import space as make_space
from xlcluster.sheets.start import Clusters, Start, settings_sheet, usual_names, whole_number_flags
from xlcluster.sheets.summary import Front, Notice, open_summary
from xlcluster.sheets.variation import totals


@dataclass
class _Run:
    log: History
    silhouette: Block | None


def choose_k_sheets(draft: Draft, data: Data, checks: Checks) -> None:
    starts, items = _starts(draft, data, checks)
    space = make_space(draft, data, rules(draft, checks), checks)
    settings_sheet(draft, space, items)
    runs = [_run_sheet(draft, space, start) for start in starts]
    check_histories(space, [run.log for run in runs])
    checks.close_working()
    _summary(draft, space, runs)


def _starts(draft: Draft, data: Data, checks: Checks) -> tuple[list[Start], list[Item]]:
    starts, conditions, passed, items = [], [], [], draft.section("start_each_k")
    for count in range(2, draft.plan.clusters + 1):
        axis = Axis("cluster", count, coloured=True)
        ids = numbering("cluster", axis, "cluster")
        names = axis.labels = constant("cluster_name", (axis,), usual_names(draft.say, count))
        given = draft.given(f"input_start_k_{count}", "start_row", (axis,), np.nan, "count")
        valid, condition, is_valid = whole_number_flags(draft, given, data.row_count)
        conditions.append(condition)
        passed.append(is_valid)
        starts.append(Start(Clusters(axis, ids, names), given))
        items += [Text(draft.say("sheets.k.tab", number=count), "heading"), Table([ids, names, given, valid])]
    checks.require("start_rows", f"AND({','.join(conditions)})", all(passed))
    return starts, items


def _run_sheet(draft: Draft, space: Space, start: Start) -> _Run:
    clusters, cluster = start.clusters, start.clusters.axis
    rows = start.whole_numbers(len(space.array)) - 1
    count = draft.plan.iterations_by_k[cluster.size - 2]
    columns = iteration_columns(
        draft, space, clusters, f"INDEX({space.points},{start.given})", space.array[rows], count
    )
    log, last = history(draft, space, columns.rounds, name=""), columns.rounds[-1]
    last.labels.name = f"result_cluster_k_{cluster.size}"
    occupied = calc("occupied", (cluster,), f"IF({last.sizes}>0,1,0)", last.sizes.values > 0)
    labels = last.labels.array.astype(np.int64)
    scores = silhouette(draft, space, clusters.numbers, last.labels, labels, last.sizes, occupied, cluster.size)
    below: list[Item] = [*log.items, *(scores.items if scores else []), Table([*clusters.headings(), occupied])]
    columns.place(draft, draft.sheet("k", cluster.size), space, scores.columns if scores else [], below)
    return _Run(log, scores.overall if scores else None)


def _summary(draft: Draft, space: Space, runs: Sequence[_Run]) -> None:
    ok, rows, spread, each = (space.checks.ok, space.data.row_count, totals(space), Axis("k", len(runs), first=2))
    counts = constant("k", (each,), np.arange(2, each.size + 2))

    def gathered(title: str, cells: Sequence[Block], name: str) -> Block:
        return calc(
            title,
            (each,),
            [f"{cell}" for cell in cells],
            [cell.value for cell in cells],
            cells[0].look,
            [ok],
            name=name,
        )

    sse = gathered("sse", [run.log.rounds[-1].sse for run in runs], "result_sse_by_k")
    total, dust = spread.overall, np.nansum(spread.dust.values)
    formula = f'IF({total}>SUM({spread.dust}),1-{sse}/{total},"")'
    explained = calc(
        "explained", (each,), formula, 1 - ratio(sse.array, total.value * (total.value > dust)), "percent", [ok]
    )
    index = variance_ratio(total.value - sse.array, sse.array * (sse.array > dust), rows.value, counts.array)
    formula = f'IF({sse}>SUM({spread.dust}),(({total}-{sse})/({counts}-1))/({sse}/({rows}-{counts})),"")'
    harabasz = calc("harabasz", (each,), formula, index, when=[ok])
    scores = [run.silhouette for run in runs if run.silhouette]
    silhouettes = gathered("silhouette", scores, "result_silhouette_by_k") if scores else None

    judge, relative = silhouettes or harabasz, space.rules.relative
    best = np.fmax.reduce(judge.array)
    is_best = judge.array >= best - abs(best) * space.rules.tolerance.relative
    formula = f"IF(ISNUMBER({judge}),IF({judge}>=MAX({judge[:]})-ABS(MAX({judge[:]}))*{relative},1,0),0)"
    highest = calc("highest_score", (each,), formula, is_best, when=[ok])
    formula = f"IF(SUM({highest})>0,INDEX({counts},MATCH(1,{highest},0)),MIN({counts}))"
    suggested = calc("suggested_k", (), formula, int(is_best.argmax()) + 2, when=[ok], name="result_k")

    empty = "SUM(" + ",".join(f"{run.log.empty}" for run in runs) + ")>0"
    notices = [Notice(empty, any(np.nansum(run.log.empty.values) for run in runs), draft.sentence("had_empty"))]
    reason = draft.sentence("suggested_by_silhouette" if silhouettes else "suggested_by_harabasz", number=suggested)
    sheet = open_summary(draft, space, spread, Front(reason, notices=notices))
    figures = {"sse_by_k": sse, "explained_by_k": explained, "silhouette_by_k": silhouettes, "harabasz_by_k": harabasz}
    draft.add(sheet, Table([counts, *figures.values(), highest]))
    sheet.highlights.append(Highlight([counts, highest], f"{counts}={suggested}", "marked"))
    helpers = Helpers(draft)
    charts = [helpers.line(key, counts, figure) for key, figure in figures.items() if figure]
    for pair in (charts[:2], charts[2:]):
        draft.add_band(sheet, *(Panel([chart]) for chart in pair))
    draft.add(
        sheet,
        *draft.section("choosing"),
        None if silhouettes else Text(draft.say("sheets.results.no_silhouettes")),
        Facts([suggested, total]),
        Table([space.data.variable_names(), spread.total, spread.mean, spread.dust]),
    )
