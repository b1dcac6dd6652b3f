"""A k-means workbook, in either layout."""

from __future__ import annotations

from dataclasses import replace

from xlcluster.measures.distances import EUCLIDEAN, SQUARED
from xlcluster.methods.kmeans import KMeansSettings
from xlcluster.methods.kmeans.sheets.dynamic import add_iteration_columns
from xlcluster.methods.kmeans.sheets.replay import replay_chart
from xlcluster.methods.kmeans.sheets.start import row_input
from xlcluster.methods.kmeans.sheets.steps import add_iteration_sheets
from xlcluster.methods.kmeans.sheets.working import Working
from xlcluster.workbook.about import add_about
from xlcluster.workbook.answers.membership import mean_centres, membership
from xlcluster.workbook.answers.sheets import add_answer_sheets
from xlcluster.workbook.answers.summary import stale_start_notices
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.charts.scatter import Scatter
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import named_clusters
from xlcluster.workbook.inputs.space import add_space
from xlcluster.workbook.iterating.calls import lloyd_calls
from xlcluster.workbook.iterating.history import front_of_run, only_history
from xlcluster.workbook.iterating.trace import add_trace

_CHART_COLUMNS = 7  # on an iteration's sheet, whose columns are narrow


def add_working(draft: Draft, settings: KMeansSettings) -> Working:
    space = add_space(draft, SQUARED, row_input(settings))
    add_iterations = add_iteration_sheets if settings.layout == "steps" else add_iteration_columns
    return add_iterations(draft, settings, space, named_clusters(draft))


def add_answers(draft: Draft, working: Working) -> None:
    settings = working.settings
    space = working.space
    clusters = working.clusters
    last = working.rounds[-1]
    working.explain()
    log = only_history(draft, space, working.rounds, "iteration")
    members = membership(draft, space, clusters, last.labels)
    centres = mean_centres(space, members, kept=last.centroids)

    helpers = Helpers(draft)
    scatter = Scatter(helpers, space, clusters)
    front = front_of_run(helpers, log)
    if settings.layout == "steps":
        front.chart = scatter.chart(draft.say("charts.final"), members.labels, centres.scaled, when=members.shown)
        _chart_each_iteration(
            draft, working, Scatter(helpers, space, clusters, charts=len(working.rounds), like=scatter)
        )
    else:
        front.chart, iteration_menu = replay_chart(helpers, space, clusters, scatter, log)
        front.menus = [*scatter.menus, iteration_menu]
    if settings.start_is_best:
        count = clusters.in_use.values.sum() if clusters.in_use else clusters.axis.size
        front.notices += stale_start_notices(draft, space, f"xlcluster kmeans … -k {count:.0f}")
    add_answer_sheets(helpers, space, members, centres, front, distance=EUCLIDEAN)

    if not settings.lesson:
        add_trace(draft, space, clusters, log)
        start = working.start_in_original_units(draft)
        add_about(draft, rules="lloyd", calls=lambda scripts: lloyd_calls(scripts, start))


def _chart_each_iteration(draft: Draft, working: Working, scatter: Scatter) -> None:
    for number, (slot, done) in enumerate(zip(working.chart_slots, working.rounds, strict=True), 1):
        chart = scatter.chart(draft.say("charts.iteration", number=number), done.labels, done.centroids)
        slot.append(replace(chart, columns=_CHART_COLUMNS))
