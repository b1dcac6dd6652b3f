"""What each kind of start means. Planning, the sheets and `verify` all open a run through here."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.measures.arrays import Floats, Integers
from xlcluster.measures.distances import SQUARED
from xlcluster.reference.lloyd import Opening
from xlcluster.reference.points import Points


def from_rows(points: Floats, rows: Integers) -> Opening:
    """Each starting row (counted from 0) is the one member of its cluster. A repeated row joins the first."""
    labels = np.zeros(len(points), dtype=np.int64)
    for cluster, row in reversed(list(enumerate(rows, 1))):
        labels[row] = cluster
    return Opening(labels, points[rows])


def from_partition(points: Floats, labels: Integers, clusters: int) -> Opening:
    """A cluster with no row begins at the mean of all rows."""
    return Opening(labels, np.tile(points.mean(axis=0), (clusters, 1)))


def from_centroids(points: Floats, centroids: Floats) -> Opening:
    return Opening(np.zeros(len(points), dtype=np.int64), centroids)


def stored_opening(kind: str, inputs: Inputs, name: str, points: Points, clusters: int) -> Opening:
    """From the input of that name: row numbers, a cluster for each row, or centroids in original units."""
    if kind == "partition":
        return from_partition(points.array, inputs.whole_numbers(name, clusters), clusters)
    if kind == "rows":
        rows = inputs.whole_numbers(name, len(points.array))
        if "input_row_ids" in inputs:
            is_named = rows[:, None] == inputs.numbers("input_row_ids").T
            inputs.require(name, is_named.any(axis=1, keepdims=True))
            rows = is_named.argmax(axis=1) + 1
        return from_rows(points.array, rows - 1)
    centroids = inputs.numbers(name)
    inputs.require(name, ~np.isnan(centroids))
    return from_centroids(points.array, points.scaling.apply(centroids))


@dataclass(frozen=True, kw_only=True)
class FarthestFirst:
    centroids: Floats  # (k, d)
    rows: Integers  # (k,): the farthest row at each turn
    gaps: Floats  # (n, k + 1): each row's squared distance to the mean, then to the nearest start so far


def farthest_first(points: Points, typed: Floats) -> FarthestFirst:
    """Fill each NaN row of `typed` with the row farthest from the starts before it, or else from the mean."""
    array = points.array
    centroids = typed.copy()
    rows = np.zeros(len(typed), dtype=np.int64)
    gaps = [SQUARED.between(array, array.mean(axis=0, keepdims=True))[:, 0]]
    for cluster in range(len(typed)):
        rows[cluster] = (gaps[-1] * (1 + points.relative) >= gaps[-1].max()).argmax()
        if np.isnan(typed[cluster]).any():
            centroids[cluster] = array[rows[cluster]]
        distances = SQUARED.between(array, centroids[cluster : cluster + 1])[:, 0]
        gaps.append(np.minimum(gaps[-1], distances) if cluster else distances)
    return FarthestFirst(centroids=centroids, rows=rows, gaps=np.stack(gaps, axis=1))
