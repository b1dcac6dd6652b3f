"""How good a clustering is."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.reference.geometry import Floats, Integers, sizes, squared_distances, sums


@dataclass(frozen=True)
class Silhouettes:
    mean_distances: Floats  # (n, k): to each cluster's other rows
    own: Floats  # (n,)
    neighbour: Floats  # (n,)
    scores: Floats  # (n,)


def silhouettes(points: Floats, labels: Integers, clusters: int) -> Silhouettes:
    """A row is left out of its own cluster's mean, and scores 0 when alone. Rows labelled 0 count for nothing."""
    counts = sizes(labels, clusters)
    is_own = labels[:, None] == np.arange(1, clusters + 1)
    totals = sums(np.sqrt(squared_distances(points, points)), labels, clusters).T
    mean_distances = totals / np.maximum(counts - is_own, 1)
    own = (mean_distances * is_own).sum(axis=1)
    neighbour = np.where(is_own | (counts == 0), np.inf, mean_distances).min(axis=1)
    scores = ratio(np.nan_to_num(neighbour) - own, np.maximum(own, neighbour))
    return Silhouettes(mean_distances, own, neighbour, np.where(counts[labels - 1] > 1, np.nan_to_num(scores), 0))


def ratio(top: Floats | float, bottom: Floats | Integers | float) -> Floats:
    """NaN where the divisor is 0."""
    return np.asarray(top / np.where(np.equal(bottom, 0), np.nan, bottom))


def variance_ratio(between: Floats, within: Floats, rows: int, clusters: int | Integers) -> Floats:
    """The F ratio of one variable, or the Calinski-Harabasz index of all of them."""
    return ratio(between * (rows - clusters), within * (clusters - 1))
