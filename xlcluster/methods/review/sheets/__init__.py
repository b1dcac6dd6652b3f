"""The workbook that reviews a clustering."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.grid.blocks import Axis, Block, constant, numbering
from xlcluster.grid.items import Columns
from xlcluster.measures.distances import EUCLIDEAN, SQUARED
from xlcluster.methods.review import ReviewSettings, reference
from xlcluster.methods.review.sheets.comparing import add_comparison
from xlcluster.methods.review.sheets.given import Given, add_given, add_misplaced
from xlcluster.methods.review.sheets.verdict import front_of_review
from xlcluster.workbook.about import add_about
from xlcluster.workbook.answers.membership import mean_centres, membership
from xlcluster.workbook.answers.sheets import add_answer_sheets
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.charts.scatter import Scatter
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters, named_clusters, usual_names
from xlcluster.workbook.inputs.data import RowInput
from xlcluster.workbook.inputs.space import Space, add_settings, add_space
from xlcluster.workbook.iterating.calls import lloyd_calls
from xlcluster.workbook.iterating.columns import IterationColumns
from xlcluster.workbook.iterating.history import Round, only_history
from xlcluster.workbook.iterating.start_inputs import check_centroids, starting_centroids
from xlcluster.workbook.scripts import Scripts


@dataclass(kw_only=True)
class Working:
    settings: ReviewSettings
    space: Space
    given: Given
    best_clusters: Clusters
    start: Block
    rounds: list[Round]


def add_working(draft: Draft, settings: ReviewSettings) -> Working:
    space = add_space(draft, SQUARED, RowInput("input_labels", "label", "word"))
    given = add_given(draft, space, named_clusters(draft))

    axis = Axis("cluster", settings.clusters, coloured=True)
    names = axis.labels = constant("cluster_name", (axis,), usual_names(draft, axis.size))
    best_clusters = Clusters(axis=axis, numbers=numbering("cluster", axis, "cluster"), names=names)
    start = starting_centroids(draft, space, best_clusters)
    check_centroids(draft, start)
    columns = IterationColumns(draft, space, best_clusters, distance_columns=settings.distance_columns)
    rounds = columns.declare(space.to_scale(start), reference.iterations(settings, draft.inputs, space.reference))
    rounds[-1].labels.name = "result_best_cluster"
    columns.place(draft.page("best_run", "working"))

    tables = [
        *draft.section("label_list"),
        Columns([given.clusters.numbers, given.listed, given.clusters.names]),
        *draft.section("best_start"),
        Columns([best_clusters.numbers, names, start]),
    ]
    add_settings(draft, space, tables)
    return Working(
        settings=settings, space=space, given=given, best_clusters=best_clusters, start=start, rounds=list(rounds)
    )


def add_answers(draft: Draft, working: Working) -> None:
    space = working.space
    given = working.given
    only_history(draft, space, working.rounds, "iteration")
    members = membership(draft, space, given.clusters, given.labels)
    centres = mean_centres(space, members)
    misplaced = add_misplaced(draft, working.settings, space, given)
    comparison = add_comparison(draft, space, given, working.best_clusters, working.rounds[-1])

    helpers = Helpers(draft)
    front = front_of_review(draft, working.settings, space, members, misplaced, comparison)
    scatter = Scatter(helpers, space, given.clusters)
    front.chart = scatter.chart(draft.say("charts.reviewed"), members.labels, centres.scaled, when=members.shown)
    add_answer_sheets(helpers, space, members, centres, front, distance=EUCLIDEAN)
    # The summary is made last, and stands before the other two sheets of the front.
    draft.pages.sort(key=lambda page: page.kind != "summary")
    add_about(draft, rules="reviewing", calls=lambda scripts: _calls(scripts, working))


def _calls(scripts: Scripts, working: Working) -> None:
    scripts.read("given", working.given.labels)
    scripts.python += [
        "given = given.ravel().astype(int); means = pd.DataFrame(X).groupby(given).mean().to_numpy()",
        "sse = ((X - means[given - 1]) ** 2).sum()",
        "misplaced = (((X[:, None] - means) ** 2).sum(axis=2).argmin(axis=1) + 1 != given).sum()",
    ]
    scripts.r += [
        "given <- c(given); means <- rowsum(X, given) / tabulate(given)",
        "sse <- sum((X - means[given, ])^2)",
        "misplaced <- sum(apply(X, 1, function(x) which.min(colSums((t(means) - x)^2))) != given)",
    ]
    lloyd_calls(scripts, working.start)
