"""Planning sequential k-means."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.language import InputError
from xlcluster.limits import MAX_ITERATIONS
from xlcluster.planning.job import Job, Recipe, check_count
from xlcluster.planning.kmeans import spare_iterations
from xlcluster.planning.size import check_size
from xlcluster.planning.starts import beginning, settle
from xlcluster.reading import ReadOptions
from xlcluster.reference.geometry import Integers, Tolerance
from xlcluster.reference.sequential import passes


def plan_sequential(job: Job, clusters: int, start: str, iterations: int | None) -> Recipe:
    job.check_clusters(clusters)
    if iterations is not None:
        check_count("--iterations", iterations, 1, MAX_ITERATIONS)
    if str(start).partition(":")[0] in ("partition", "column", "centroids"):
        raise InputError("errors.sequential_start", value=start)
    plan = job.plan("sequential", clusters, iterations=iterations or spare_iterations(2, 0, False))
    check_size(plan)

    def sse(rows: Integers) -> float:
        return settle(passes(job.points, rows, Tolerance()), MAX_ITERATIONS)[1].sse

    first = beginning(job, start, clusters, ReadOptions(), sse)
    needed, last = settle(
        passes(job.points, first.cells.astype(np.int64) - 1, Tolerance()), iterations or MAX_ITERATIONS
    )
    plan = replace(plan, iterations=iterations or spare_iterations(needed, 0, False), **job.chart_variables(last.after))
    check_size(plan)
    settings = (("clusters", str(clusters)), ("start", first.description), ("passes", str(plan.iterations)))
    inputs = job.inputs(plan) | {"input_start": first.cells}
    return Recipe(
        plan,
        inputs,
        job.provenance(*settings),
        last.after,
        needed if last.converged else None,
        job.warnings(),
    )
