"""Planning the workbook that compares every k."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_ITERATIONS
from xlcluster.measures.arrays import Floats, sizes
from xlcluster.measures.quality import silhouette_sample
from xlcluster.methods.choose_k import ChooseKOptions, ChooseKSettings
from xlcluster.methods.choose_k.reference import mean_silhouettes, suggested_k
from xlcluster.methods.problem import Problem
from xlcluster.methods.result import Result, result_of
from xlcluster.methods.size import check_size, shared_formulas
from xlcluster.methods.starts import FEWEST_SPARE, best_start, spare_after, with_spare_columns
from xlcluster.reference.lloyd import Run

DEFAULT_MAX_K = 8

_MOST_CELLS_FOR_WHOLE_RUNS = 120_000
_MOST_CELLS_FOR_DISTANCE_COLUMNS = 20_000
_MOST_SPARE = 8


def cluster(problem: Problem, options: ChooseKOptions) -> Result:
    most = min(problem.distinct, problem.rows - 1)
    if (options.max_k or 2) > most:
        raise InputError("errors.too_few_to_choose", k=options.max_k or 2, most=most)
    counts = range(2, (options.max_k or min(DEFAULT_MAX_K, most)) + 1)
    _sized(problem, [2 + FEWEST_SPARE for _ in counts], distance_columns=False)

    starts = [best_start(problem, count).as_centroids(problem) for count in counts]
    runs = [start.run(problem) for start in starts]
    cells = problem.rows * sum((len(run.centroids) + 6) * (k + 2) for k, run in zip(counts, runs, strict=True))
    keeps_whole_runs = cells <= _MOST_CELLS_FOR_WHOLE_RUNS
    if keeps_whole_runs:
        room = [with_spare_columns(len(run.centroids), problem.rows * len(runs) * 2) for run in runs]
    else:
        spares = [spare_after(run, _MOST_SPARE) for run in runs]
        starts = [start.joined_late(problem, run) for start, run in zip(starts, runs, strict=True)]
        runs = [start.run(problem, MAX_ITERATIONS) for start in starts]
        room = [min(len(run.centroids) + spare, MAX_ITERATIONS) for run, spare in zip(runs, spares, strict=True)]
    settings = _sized(problem, room, distance_columns=cells <= _MOST_CELLS_FOR_DISTANCE_COLUMNS)

    scores = mean_silhouettes(problem.points, [run.labels for run in runs], settings.silhouette_rows)
    suggested = suggested_k(scores, problem.points.relative)
    start = Message(f"about.starts.{'best' if keeps_whole_runs else 'settled'}_each", seed=options.seed)
    inputs = {f"input_start_k_{start.clusters}": start.cells for start in starts}
    plan = problem.plan(settings, inputs, {"max_k": str(counts[-1]), "start": start})
    outcome = _outcome(settings, runs, scores, suggested)
    result = result_of(problem, plan, runs[suggested - 2].labels, clusters=suggested, outcome=outcome)
    converged = all(run.converged for run in runs)
    return replace(
        result,
        converged=converged,
        iterations=max(len(run.centroids) for run in runs) if converged else None,
        sse_by_k=np.array([run.sse for run in runs]),
        silhouette_by_k=scores,
    )


def _sized(problem: Problem, iterations: list[int], *, distance_columns: bool) -> ChooseKSettings:
    """`iterations` is the room for each k. Raises TooLarge."""
    settings = problem.settings(
        ChooseKSettings,
        clusters=len(iterations) + 1,
        classes=0,
        iterations_by_k=tuple(iterations),
        distance_columns=distance_columns,
        silhouette_rows=silhouette_sample(problem.rows, len(problem.table.variables)),
    )
    each_row = sum(count * (k + 2 if distance_columns else 2) for k, count in enumerate(iterations, 2))
    check_size(shared_formulas(settings) + problem.rows * each_row)
    return settings


def _outcome(settings: ChooseKSettings, runs: list[Run], scores: Floats, suggested: int) -> list[Message]:
    lines = [
        Message("terminal.each_k", k=k, sse=run.sse, score=round(score, 3), smallest=int(sizes(run.labels, k).min()))
        for k, (run, score) in enumerate(zip(runs, scores.tolist(), strict=True), 2)
    ]
    if settings.silhouette_rows < settings.rows:
        lines.append(Message("live.sampled_silhouettes", count=settings.silhouette_rows, total=settings.rows))
    lines.append(Message("terminal.suggested", k=suggested))
    return lines + ([Message("live.top_of_range")] if suggested == settings.clusters else [])
