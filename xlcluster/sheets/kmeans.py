"""A k-means workbook, in any of its three layouts."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import calc, echo
from xlcluster.grid.items import Table
from xlcluster.sheets.answers import answer_sheets
from xlcluster.sheets.chart_data import Helpers
from xlcluster.sheets.checks import Checks
from xlcluster.sheets.data import Data
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.dynamic import iterations_sheet
from xlcluster.sheets.history import History, check_histories, history
from xlcluster.sheets.replay import replay
from xlcluster.sheets.results import results_sheet
from xlcluster.sheets.rules import rules
from xlcluster.sheets.scatter import Scatter
from xlcluster.sheets.sequential import pass_sheets, reversible_order
from xlcluster.sheets.space import space as make_space
from xlcluster.sheets.start import settings_sheet, start
from xlcluster.sheets.steps import iteration_sheets
from xlcluster.sheets.summary import Front, Notice
from xlcluster.sheets.trace import trace_sheet


def kmeans_sheets(draft: Draft, data: Data, checks: Checks) -> None:
    method, helpers = draft.plan.method, Helpers(draft)
    beginning, items, aside = start(draft, data, checks)
    clusters, space = beginning.clusters, make_space(draft, data, rules(draft, checks), checks)
    order = reversible_order(draft, space) if draft.plan.reversible else None
    settings_sheet(draft, space, [*(order.items if order else []), *items], aside)
    scatter = None if draft.plan.role else Scatter(helpers, space, clusters)
    if method == "steps":
        rounds = iteration_sheets(draft, space, beginning, scatter.chart if scatter else None)
    elif method == "sequential":
        rounds = pass_sheets(draft, space, beginning, order)
    else:
        rounds = iterations_sheet(draft, space, beginning)
    if scatter is None:
        checks.close_working()
        checks.finish()
        return

    log = history(draft, space, rounds)
    checks.extra += log.items
    check_histories(space, [log])
    results = results_sheet(draft, space, clusters, rounds[-1].labels, rounds[-1].centroids)
    trace_sheet(draft, space, clusters, log)
    front = _front(helpers, log)
    if clusters.named:
        front.charts.insert(0, replay(helpers, space, clusters.named, scatter, log))
        front.menus = scatter.plotted.menus
    else:
        title = draft.say("charts.final")
        front.charts.insert(0, scatter.chart(title, results.labels, results.original_centroids, False, results.shown))
    answer_sheets(helpers, space, results, front)


def _front(helpers: Helpers, log: History) -> Front:
    draft, steps = helpers.draft, log.iteration
    unit = "pass" if draft.plan.method == "sequential" else "iteration"
    is_needed = ~(log.numbers.array > log.converged_at.value)
    needed = calc(
        "needed", (steps,), f"IF({log.numbers}<=IF({log.converged}=1,{log.converged_at},{log.numbers}),1,0)", is_needed
    )
    helpers.add(draft.say("charts.needed"), Table([echo(log.numbers), needed]))
    sse = echo(log.sse, when=[needed])
    table = Table([echo(log.numbers, when=[needed]), sse, echo(log.moved, when=[needed])])
    notices = [
        Notice(f"SUM({log.empty})>0", np.nansum(log.empty.values) > 0, draft.sentence("had_empty")),
        Notice(f"SUM({log.ties})>0", np.nansum(log.ties.values) > 0, draft.sentence(f"had_ties_{unit}")),
    ]
    chart = helpers.line(f"sse_by_{unit}", log.numbers, sse)
    return Front(draft.sentence(f"converged_{unit}", number=log.converged_at), [chart], notices, below=[table])
