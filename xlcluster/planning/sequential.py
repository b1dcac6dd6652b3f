"""Planning sequential k-means."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.language import InputError
from xlcluster.limits import MAX_ITERATIONS
from xlcluster.planning.job import Job, Recipe, check_count
from xlcluster.planning.kmeans import spare_iterations
from xlcluster.planning.size import check_size, fits
from xlcluster.planning.starts import beginning
from xlcluster.reading import ReadOptions
from xlcluster.reference.geometry import Integers, Tolerance
from xlcluster.reference.sequential import Pass, passes


def _settle(job: Job, rows: Integers, most: int) -> tuple[int, Pass]:
    """The first pass that moves no row, and its number; or else the last one tried."""
    numbered = enumerate(passes(job.points, rows, Tolerance()), 1)
    return next((number, done) for number, done in numbered if done.converged or number == most)


def plan_sequential(job: Job, clusters: int, start: str, iterations: int | None) -> Recipe:
    job.check_clusters(clusters)
    if iterations is not None:
        check_count("--iterations", iterations, 1, MAX_ITERATIONS)
    if str(start).partition(":")[0] in ("partition", "column", "centroids"):
        raise InputError("errors.sequential_start", value=start)
    plan = job.plan("sequential", clusters, iterations=iterations or spare_iterations(2, 0, False))
    check_size(plan)

    def sse(rows: Integers) -> float:
        return _settle(job, rows, MAX_ITERATIONS)[1].sse

    first = beginning(job, start, clusters, ReadOptions(), sse)
    # Passes cannot be hurried, so none is tried past the first that would not fit.
    too_many = next(
        (count for count in range(1, MAX_ITERATIONS) if not fits(replace(plan, iterations=count))), MAX_ITERATIONS
    )
    needed, last = _settle(job, first.cells.astype(np.int64) - 1, iterations or too_many)
    plan = replace(plan, iterations=iterations or spare_iterations(needed, 0, False), **job.chart_variables(last.after))
    check_size(plan)
    settings = (("clusters", str(clusters)), ("start", first.description), ("passes", str(plan.iterations)))
    inputs = job.inputs(plan) | {"input_start": first.cells}
    return Recipe(
        plan, inputs, job.provenance(*settings), last.after, needed if last.converged else None, job.warnings()
    )
