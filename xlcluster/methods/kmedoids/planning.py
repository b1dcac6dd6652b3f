"""Planning k-medoids: its start, and how many iterations get a sheet."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.language import InputError, Message, some
from xlcluster.limits import MAX_MATRIX_ROWS
from xlcluster.measures.arrays import Integers
from xlcluster.methods.diagnosis import chart_variables
from xlcluster.methods.kmedoids import MOST_ITERATIONS, KMedoidsOptions, KMedoidsSettings, pam
from xlcluster.methods.kmedoids.reference import run
from xlcluster.methods.pairwise import pairs_of
from xlcluster.methods.problem import Problem
from xlcluster.methods.result import Result, result_of
from xlcluster.methods.starts import listed_rows, outcome_of, with_spare_sheets
from xlcluster.reference.pairs import Pairs
from xlcluster.table import Holds


def cluster(problem: Problem, options: KMedoidsOptions) -> Result:
    if not isinstance(options.start, str):
        raise InputError("errors.unknown_medoid_start", value=type(options.start).__name__)
    if problem.rows > MAX_MATRIX_ROWS:
        raise InputError("errors.too_many_for_medoids", count=problem.rows, limit=MAX_MATRIX_ROWS)
    settings = problem.settings(KMedoidsSettings, clusters=options.k, start_is_best=options.start == "best")
    pairs = pairs_of(problem, settings)
    if options.k > (distinct := len(pam.distinct_rows(pairs.matrix))):
        raise InputError("errors.k_above_distinct", k=options.k, count=distinct)

    start, description = _start(problem, options, pairs)
    done = run(pairs, start, options.iterations or MOST_ITERATIONS)
    last = done[-1]
    settings = replace(settings, iterations=options.iterations or with_spare_sheets(len(done)))
    if problem.has_means:
        settings = replace(settings, chart_variables=chart_variables(problem, last.labels))
    choices = {"clusters": str(options.k), "start": description, "iterations": str(settings.iterations)}
    plan = problem.plan(settings, start_inputs(problem, start), choices)

    outcome = [outcome_of("iteration", len(done), last.converged)]
    if last.converged:
        outcome.append(Message("terminal.medoids", names=some(_names(problem, last.medoids), 20), cost=last.cost))
    result = result_of(problem, plan, last.labels, clusters=options.k, outcome=outcome)
    return replace(
        result,
        centroids=problem.points.scaling.filled[last.medoids - 1] if problem.has_means else result.centroids,
        medoids=last.medoids,
        cost=last.cost,
        converged=last.converged,
        iterations=len(done) if last.converged else None,
    )


def start_inputs(problem: Problem, start: Integers) -> dict[str, np.ndarray]:
    """A table's rows carry numbers of their own, so that sorting them does not change the start."""
    inputs = {"input_start": start.astype(float)}
    if problem.table.holds is not Holds.DISTANCES:
        inputs["input_row_ids"] = np.arange(1.0, problem.rows + 1)
    return inputs


def _start(problem: Problem, options: KMedoidsOptions, pairs: Pairs) -> tuple[Integers, Message]:
    """The first medoids, counted from 1."""
    kind, _, listed = str(options.start).partition(":")
    if options.start == "best":
        key, rows = _best_start(problem, pairs, options.k)
    elif options.start == "random":
        key, rows = "random", np.sort(pam.random_medoids(pairs.matrix, options.k, problem.random()))
    elif kind == "rows" and listed:
        key, rows = "rows", listed_rows(listed, problem.rows, options.k)
    else:
        raise InputError("errors.unknown_medoid_start", value=options.start)
    return rows + 1, Message(f"about.starts.{key}", rows=(rows + 1).tolist(), seed=options.seed)


def _best_start(problem: Problem, pairs: Pairs, clusters: int) -> tuple[str, Integers]:
    """PAM's first choice shows the iterations at work, so it is kept wherever they lead from it to the best medoids."""
    best = pam.best_medoids(pairs.matrix, clusters, problem.random())
    first = pam.built(pairs.matrix, clusters)
    reached = run(pairs, first + 1, MOST_ITERATIONS)[-1]
    if pam.is_better(pam.cost_of(pairs.matrix, best), reached.cost):
        return "swapped", best
    return "built", first[np.argsort(reached.medoids)]


def _names(problem: Problem, rows: Integers) -> list[object]:
    names = problem.table.names
    if names and len(set(names.cells)) < problem.rows:
        names = None
    return [
        (names and names.cells[row - 1][:40]) or Message("terminal.row_number", number=row) for row in rows.tolist()
    ]
