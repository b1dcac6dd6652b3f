"""What the workbook that compares every k must show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.limits import MAX_SILHOUETTE_ROWS
from xlcluster.measures.arrays import Floats, Integers
from xlcluster.methods.choose_k import ChooseKSettings
from xlcluster.reference.answers import mean_silhouette
from xlcluster.reference.lloyd import Iteration, expected_iteration, iterate_among
from xlcluster.reference.openings import stored_opening
from xlcluster.reference.points import Expected, Points, expected_points, stored_points


def expected(settings: ChooseKSettings, inputs: Inputs) -> Expected:
    points = stored_points(settings, inputs)
    arrays = expected_points(points)
    ends = []
    for clusters in range(2, len(settings.iterations_by_k) + 2):
        for number, last in enumerate(iterations(settings, inputs, points, clusters), 1):
            arrays |= expected_iteration(points, last, (clusters, number), settings.distance_columns)
        arrays[f"result_cluster_k_{clusters}"] = points.by_row(last.after)
        ends.append(last)
    if all(end.converged for end in ends):
        arrays["result_sse_by_k"] = np.array([end.sse for end in ends])
        if settings.silhouette_rows <= MAX_SILHOUETTE_ROWS:
            scores = mean_silhouettes(points, [end.after for end in ends], settings.silhouette_rows)
            arrays |= {"result_silhouette_by_k": scores, "result_k": np.array(suggested_k(scores, points.relative))}
    return arrays


def iterations(settings: ChooseKSettings, inputs: Inputs, points: Points, clusters: int) -> Iterator[Iteration]:
    opening = stored_opening(settings.start, inputs, f"input_start_k_{clusters}", points, clusters)
    return iterate_among(points, opening, np.arange(clusters), clusters, settings.iterations_by_k[clusters - 2])


def mean_silhouettes(points: Points, runs: Sequence[Integers], sample_size: int) -> Floats:
    """Of each run's labels, from k = 2 up."""
    return np.array([mean_silhouette(points, labels, sample_size) for labels in runs])


def suggested_k(scores: Floats, relative: float) -> int:
    """The k with the highest score; of equal ones, the smallest."""
    return int((scores >= np.fmax.reduce(scores) - relative).argmax()) + 2
