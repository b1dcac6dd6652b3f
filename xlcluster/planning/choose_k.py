"""Planning the workbook that compares every k."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_CHOOSE_K, MAX_ITERATIONS
from xlcluster.planning.job import Job, Recipe, check_count
from xlcluster.planning.kmeans import spare_iterations
from xlcluster.planning.size import check_size
from xlcluster.planning.starts import best_rows, from_rows
from xlcluster.reference.geometry import Floats
from xlcluster.reference.quality import silhouettes, variance_ratio
from xlcluster.sheets.silhouette import has_silhouettes

DEFAULT_MAX_K = 8


@dataclass(frozen=True)
class Comparison:
    """A figure for each k from 2 up."""

    sse: Floats
    silhouette: Floats | None


def plan_choose_k(job: Job, max_k: int | None) -> tuple[Recipe, Comparison]:
    points = job.points
    most = min(job.distinct, len(points) - 1)
    if max_k is not None:
        check_count("--max-k", max_k, 2, MAX_CHOOSE_K)
    if (max_k or 2) > most:
        raise InputError("errors.too_few_to_choose", k=max_k or 2, most=most)
    plan = job.plan("choose-k", max_k or min(DEFAULT_MAX_K, most), iterations=6)
    check_size(plan)

    counts = np.arange(2, plan.clusters + 1)
    starts = [from_rows(best_rows(job, count), "best", job) for count in counts.tolist()]
    runs = [start.run(job, len(start.cells), MAX_ITERATIONS) for start in starts]
    needed = max(len(run.centroids) for run in runs)
    each = tuple(spare_iterations(len(run.centroids), 0, False) for run in runs)
    plan = replace(plan, iterations=math.ceil(sum(each) / len(each)), iterations_by_k=each)
    check_size(plan)

    sse = np.array([run.sse for run in runs])
    harabasz = variance_ratio(((points - points.mean(axis=0)) ** 2).sum() - sse, sse, len(points), counts)
    scores = None
    if has_silhouettes(plan):
        scores = np.array([silhouettes(points, run.labels, plan.clusters).scores.mean() for run in runs])
    judge = np.nan_to_num(harabasz if scores is None else scores)
    suggested = int((judge >= judge.max() - 1e-9 * abs(judge.max())).argmax())
    inputs = job.inputs(plan) | {f"input_start_k_{len(start.cells)}": start.cells for start in starts}
    settings = (("max_k", str(plan.clusters)), ("start", Message("about.starts.best_each", seed=job.seed)))
    converged_at = needed if all(run.converged for run in runs) else None
    recipe = Recipe(plan, inputs, job.provenance(*settings), runs[suggested].labels, converged_at, job.warnings())
    return recipe, Comparison(sse, scores)
