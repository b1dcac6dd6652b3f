"""Planning sequential k-means."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.limits import MAX_ITERATIONS
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.methods.diagnosis import chart_variables
from xlcluster.methods.problem import Problem
from xlcluster.methods.result import Result, result_of
from xlcluster.methods.sequential import SequentialOptions, SequentialSettings
from xlcluster.methods.sequential.passes import Pass, passes
from xlcluster.methods.size import check_size, shared_formulas
from xlcluster.methods.starts import Start, best_start, chosen_start, outcome_of, require_rows, with_spare_sheets


def cluster(problem: Problem, options: SequentialOptions) -> Result:
    problem.check_clusters(options.k)
    require_rows(options.start)
    _sized(problem, options, needed=2)

    if options.start == "best":
        start = best_start(problem, options.k, lambda tried: _settle(problem, options, tried)[1].sse)
    else:
        start = chosen_start(problem, options.start, options.k)
    needed, last = _settle(problem, options, start)
    settings = replace(
        _sized(problem, options, needed),
        start_is_best=options.start == "best",
        chart_variables=chart_variables(problem, last.after),
    )
    choices = {"clusters": str(options.k), "start": start.description, "passes": str(settings.iterations)}
    plan = problem.plan(settings, {"input_start": start.cells}, choices)
    outcome = [outcome_of("pass", needed, last.converged)]
    result = result_of(problem, plan, last.after, clusters=options.k, outcome=outcome)
    return replace(result, converged=last.converged, iterations=needed if last.converged else None)


def _sized(problem: Problem, options: SequentialOptions, needed: int) -> SequentialSettings:
    """Raises TooLarge."""
    iterations = options.iterations or with_spare_sheets(needed)
    settings = problem.settings(SequentialSettings, clusters=options.k, iterations=iterations)
    each_row = options.k * (settings.variables + 2) + 5 + settings.named_rows
    check_size(shared_formulas(settings) + iterations * settings.rows * each_row)
    return settings


def _settle(problem: Problem, options: SequentialOptions, start: Start) -> tuple[int, Pass]:
    """The first pass that moves no row, and its number; or else the last one allowed."""
    rows = start.cells.astype(np.int64) - 1
    for number, done in enumerate(passes(problem.points.array, rows, problem.points.ties(EUCLIDEAN)), 1):
        # Passes cannot be hurried, so none is tried past the first that would not fit.
        _sized(problem, options, number)
        if done.converged or number == (options.iterations or MAX_ITERATIONS):
            break
    return number, done
