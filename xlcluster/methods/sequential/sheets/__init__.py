"""A sequential k-means workbook."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.grid.items import Columns
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.methods.sequential import SequentialSettings, reference
from xlcluster.methods.sequential.sheets.order import examined_rows
from xlcluster.methods.sequential.sheets.passes import PassSheet, declare_pass
from xlcluster.methods.sequential.sheets.placing import place_pass
from xlcluster.workbook.about import add_about
from xlcluster.workbook.answers.membership import mean_centres, membership
from xlcluster.workbook.answers.sheets import add_answer_sheets
from xlcluster.workbook.answers.summary import stale_start_notices
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.charts.scatter import Scatter
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters, named_clusters
from xlcluster.workbook.inputs.space import Space, add_settings, add_space
from xlcluster.workbook.iterating.history import front_of_run, only_history
from xlcluster.workbook.iterating.start_inputs import starting_rows
from xlcluster.workbook.iterating.trace import add_trace
from xlcluster.workbook.scripts import Scripts


@dataclass(kw_only=True)
class Working:
    settings: SequentialSettings
    space: Space
    clusters: Clusters
    rounds: list[PassSheet]


def add_working(draft: Draft, settings: SequentialSettings) -> Working:
    space = add_space(draft, EUCLIDEAN)
    clusters = named_clusters(draft)
    start, valid = starting_rows(draft, clusters, space.data.row_numbers)
    examined = examined_rows(draft, settings, space)
    table = Columns([clusters.numbers, clusters.names, start, valid])
    add_settings(draft, space, [*draft.section("start_turns"), table, examined.items])

    rounds: list[PassSheet] = []
    for done in reference.stored_passes(settings, draft.inputs, space.reference):
        rounds.append(declare_pass(draft, space, clusters, examined, done, rounds[-1] if rounds else start))
        place_pass(draft, examined, rounds[-1])
    return Working(settings=settings, space=space, clusters=clusters, rounds=rounds)


def add_answers(draft: Draft, working: Working) -> None:
    space = working.space
    clusters = working.clusters
    log = only_history(draft, space, working.rounds, "pass")
    members = membership(draft, space, clusters, working.rounds[-1].labels)
    centres = mean_centres(space, members)

    helpers = Helpers(draft)
    front = front_of_run(helpers, log)
    scatter = Scatter(helpers, space, clusters)
    front.chart = scatter.chart(draft.say("charts.final"), members.labels, centres.scaled, when=members.shown)
    if working.settings.start_is_best:
        front.notices += stale_start_notices(draft, space, f"xlcluster sequential … -k {clusters.axis.size}")
    add_answer_sheets(helpers, space, members, centres, front, distance=EUCLIDEAN)
    if not draft.settings.lesson:
        add_trace(draft, space, clusters, log)
    add_about(draft, rules="sequential", calls=_calls)


def _calls(scripts: Scripts) -> None:
    scripts.read("start", scripts.named["input_start"])
    scripts.python += [
        'import xlcluster; rows = ",".join(f"{row:.0f}" for row in start.ravel())',
        'fit = xlcluster.sequential(X, k=len(start), start=f"rows:{rows}", scale="none")',
    ]
    scripts.r.append('fit <- kmeans(X, X[c(start), , drop = FALSE], iter.max = 300, algorithm = "MacQueen")')
