"""Planning the review: the labels as given, and the best run to set beside them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.language import InputError, Message, some
from xlcluster.limits import MAX_ITERATIONS
from xlcluster.measures import agreement
from xlcluster.measures.arrays import Integers
from xlcluster.measures.distances import SQUARED
from xlcluster.measures.quality import has_every_silhouette, silhouette_sample
from xlcluster.measures.scaling import SCALES
from xlcluster.methods.diagnosis import chart_variables
from xlcluster.methods.problem import Problem, padded_texts
from xlcluster.methods.result import Result, result_of
from xlcluster.methods.review import AS_GOOD, ReviewOptions, ReviewSettings
from xlcluster.methods.review.labels import as_cells, cluster_names, label_list, with_labels
from xlcluster.methods.review.reference import Placement, cluster_numbers, cross_table, placement
from xlcluster.methods.size import check_size, shared_formulas
from xlcluster.methods.starts import Start, best_start, outcome_of, with_spare_columns
from xlcluster.reference.answers import mean_silhouette
from xlcluster.reference.lloyd import Run

_MOST_CELLS_FOR_WHOLE_RUN = 60_000
_FEWEST_LISTED = 200
_FAR_FEWER = 4  # times, for the misplaced rows under another scaling


def cluster(problem: Problem, options: ReviewOptions) -> Result:
    if problem.table.classes:
        raise InputError("errors.review_classes")
    problem, column = with_labels(problem, options.labels)
    listed = label_list(column.cells)
    if len(listed) > problem.distinct:
        raise InputError("errors.labels_above_distinct", labels=len(listed), count=problem.distinct)
    _sized(problem, options, len(listed), needed=2, is_whole=False)

    given = placement(problem.points, cluster_numbers(column.cells, listed))
    start, whole = _best_run(problem, given.labels)
    is_whole = problem.rows * (len(whole.centroids) + 6) * (len(listed) + 2) <= _MOST_CELLS_FOR_WHOLE_RUN
    if not is_whole:
        description = Message("about.starts.ended", start=start.description)
        start = replace(start.joined_late(problem, whole), description=description)
    best = start.run(problem, options.iterations or MAX_ITERATIONS)
    settings = replace(
        _sized(problem, options, len(listed), needed=len(best.centroids), is_whole=is_whole),
        listed_rows=min(problem.rows, max(_FEWEST_LISTED, 2 * int(given.misplaced.sum()))),
        chart_variables=chart_variables(problem, given.labels),
    )
    inputs = {
        "input_labels": as_cells(column.cells),
        "input_label_heading": padded_texts([column.heading], 1),
        "input_label_list": as_cells(listed),
        "input_clusters": padded_texts(cluster_names(listed, problem.say), len(listed)),
        "input_start": start.cells,
    }
    choices = {"labels": column.heading, "clusters": str(len(listed)), "best_start": start.description}
    plan = problem.plan(settings, inputs, choices, _other_scaling(problem, given))
    outcome = _outcome(problem, settings, given, best)
    result = result_of(problem, plan, given.labels, clusters=len(listed), outcome=outcome)
    return replace(
        result,
        converged=best.converged,
        misplaced=given.misplaced,
        best_sse=best.sse,
        agreement=agreement.adjusted_rand(cross_table(given.labels, best.labels)),
    )


def _best_run(problem: Problem, given: Integers) -> tuple[Start, Run]:
    """The search may miss what they found, so k-means also goes on from their clusters."""
    clusters = int(given.max())
    theirs = Start(
        kind="partition", cells=given.astype(float), clusters=clusters, description=Message("about.starts.reviewed")
    )
    starts = [best_start(problem, clusters).as_centroids(problem), theirs.as_centroids(problem)]
    runs = [start.run(problem) for start in starts]
    winner = int(runs[1].sse < runs[0].sse * (1 - problem.points.relative))

    # Each cluster takes the number of the given one that it is most like, so that the cross-table has a diagonal.
    pairs = agreement.greedy_pairs(cross_table(given, runs[winner].labels))
    order = pairs[pairs[:, 1].argsort(), 2].astype(np.intp) - 1
    start = replace(starts[winner], cells=starts[winner].cells[order])
    if not winner:
        start = replace(start, description=Message("about.starts.searched", seed=problem.options.seed))
    return start, start.run(problem)


def _sized(problem: Problem, options: ReviewOptions, clusters: int, *, needed: int, is_whole: bool) -> ReviewSettings:
    """Raises TooLarge."""
    variables = len(problem.table.variables)
    has_all = has_every_silhouette(problem.rows, variables, clusters) and not options.lesson
    settings = problem.settings(
        ReviewSettings,
        clusters=clusters,
        iterations=options.iterations or with_spare_columns(needed, problem.rows),
        distance_columns=is_whole,
        silhouette_rows=0 if has_all else silhouette_sample(problem.rows, variables),
    )
    each_row = clusters + 7 + settings.iterations * (clusters + 2 if is_whole else 2)
    check_size(shared_formulas(settings) + problem.rows * each_row)
    return settings


def _other_scaling(problem: Problem, given: Placement) -> list[Message]:
    """Labels that were made under another scaling look wrong under this one, through no fault of theirs."""
    counts = {}
    for scale in SCALES:
        rescaled = Problem(problem.table, replace(problem.options, scale=scale), problem.say)
        counts[scale] = int(placement(rescaled.points, given.labels).misplaced.sum())
    fittest = min(counts, key=counts.__getitem__)
    if counts[fittest] * _FAR_FEWER >= given.misplaced.sum():
        return []
    return [Message("terminal.other_scaling", scale=fittest, count=counts[fittest])]


def _outcome(problem: Problem, settings: ReviewSettings, given: Placement, best: Run) -> list[Message]:
    if not best.converged:
        return [outcome_of("iteration", len(best.centroids), best.converged)]
    sse = float(given.own.sum())
    sample = settings.silhouette_rows or problem.rows
    figures = Message(
        "terminal.review_figures",
        sse=sse,
        best=best.sse,
        agreement=round(agreement.adjusted_rand(cross_table(given.labels, best.labels)), 4),
        silhouette=round(mean_silhouette(problem.points, given.labels, sample), 3),
    )
    lines = [figures]
    if sample < problem.rows:
        lines.append(Message("live.silhouette_of_sample", count=sample, total=problem.rows))
    if given.misplaced.any():
        rows = np.array(problem.table.source_rows)[given.misplaced].tolist()
        verdict = Message("live.review_unstable", count=len(rows))
        return [verdict, Message("terminal.misplaced_rows", rows=some(rows)), *lines]
    is_as_good = sse <= best.sse * (1 + AS_GOOD) + problem.rows * problem.points.ties(SQUARED).margin
    return [Message("live.review_sound" if is_as_good else "live.review_beaten"), *lines]
