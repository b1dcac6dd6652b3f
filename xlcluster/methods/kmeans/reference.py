"""What a k-means workbook must show."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.measures.arrays import Floats, Integers
from xlcluster.methods.kmeans import MOST_ROWS_FOR_AUTOMATIC_START, KMeansSettings
from xlcluster.reference.answers import expected_answers
from xlcluster.reference.lloyd import Iteration, expected_iteration, iterate_among
from xlcluster.reference.openings import farthest_first, from_centroids, stored_opening
from xlcluster.reference.points import Expected, Points, expected_points, stored_points


def expected(settings: KMeansSettings, inputs: Inputs) -> Expected:
    points = stored_points(settings, inputs)
    arrays = expected_points(points)
    last = None
    for number, last in enumerate(iterations(settings, inputs, points), 1):
        arrays |= expected_iteration(points, last, (number,), settings.distance_columns)
    arrays["result_converged"] = np.array(float(bool(last and last.converged)))
    if last and last.converged:
        arrays |= expected_answers(settings, inputs, points, last.after, last.centroids)
    return arrays


def iterations(settings: KMeansSettings, inputs: Inputs, points: Points) -> Iterator[Iteration]:
    """Each iteration that the workbook has room for. An empty template has none."""
    room = len(inputs.cells("input_clusters"))
    slots = named_slots(settings, inputs)
    if not (len(points.rows) and len(slots)):
        return iter(())
    if settings.spare_room:
        centroids = typed_centroids(settings, inputs, points)
        if np.isnan(centroids).any():
            centroids = farthest_first(points, centroids).centroids
        opening = from_centroids(points.array, centroids)
    else:
        opening = stored_opening(settings.start, inputs, "input_start", points, room)
    return iterate_among(points, opening, slots, room, settings.iterations)


def named_slots(settings: KMeansSettings, inputs: Inputs) -> Integers:
    """The clusters in use. Where there is spare room, a cluster is added by naming it."""
    return np.flatnonzero([bool(name.strip(" ")) or not settings.spare_room for name in inputs.texts("input_clusters")])


def typed_centroids(settings: KMeansSettings, inputs: Inputs, points: Points) -> Floats:
    """The named clusters' starts, scaled. One that is left for the formulas to choose is NaN."""
    slots = named_slots(settings, inputs)
    values = inputs.numbers("input_start")
    is_filled = inputs.filled("input_start")
    is_automatic = np.asarray(~is_filled.any(axis=1) & (points.room <= MOST_ROWS_FOR_AUTOMATIC_START))
    is_ignored = ~np.isin(np.arange(len(values)), slots) | is_automatic
    is_right = (~np.isnan(values) == points.wanted) & (is_filled == points.wanted)
    inputs.require("input_start", is_right | is_ignored[:, None])
    return np.where(is_automatic[:, None], np.nan, np.nan_to_num(points.scaling.apply(values)))[slots]
