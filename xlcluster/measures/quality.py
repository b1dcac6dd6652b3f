"""How good a clustering is."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from xlcluster.measures.arrays import Floats, Integers, ratio, sizes, sums

_GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass(frozen=True, kw_only=True)
class Silhouettes:
    mean_distances: Floats  # (n, k): to each cluster's other rows
    own: Floats  # (n,)
    neighbour: Floats  # (n,)
    scores: Floats  # (n,); all NaN with fewer than two clusters


def silhouettes(distances: Floats, labels: Integers, clusters: int) -> Silhouettes:
    """From (n, n) distances. A row is left out of its own cluster's mean, and scores 0 when alone."""
    counts = sizes(labels, clusters)
    is_own = labels[:, None] == np.arange(1, clusters + 1)
    mean_distances = sums(distances, labels, clusters).T / np.maximum(counts - is_own, 1)
    own = (mean_distances * is_own).sum(axis=1)
    neighbour = np.fmin.reduce(np.where(is_own | (counts == 0), np.nan, mean_distances), axis=1)
    scores = np.nan_to_num(ratio(neighbour - own, np.maximum(own, neighbour))) * (counts[labels - 1] > 1)
    return Silhouettes(
        mean_distances=mean_distances,
        own=own,
        neighbour=neighbour,
        scores=np.where(np.isnan(neighbour), np.nan, scores),
    )


def sample_rows(count: int, wanted: int) -> Integers:
    """One row from each of so many equal stretches, at a place that varies, so that no cycle in the data is met."""
    if wanted >= count:
        return np.arange(count)
    edges = np.arange(wanted + 1) * count // wanted
    within = np.arange(wanted) ** 2 * _GOLDEN_RATIO % 1
    return np.asarray(edges[:-1] + (within * np.diff(edges)).astype(np.int64))


def variance_ratio(between: ArrayLike, within: ArrayLike, rows: int, clusters: int | Integers) -> Floats:
    """The F ratio of one variable; over all of them it is the pseudo-F, or Calinski-Harabasz index."""
    return ratio(np.multiply(between, rows - clusters), np.multiply(within, clusters - 1))


def variance_ratio_formula(between: object, within: object, rows: object, clusters: object) -> str:
    return f"({between}/({clusters}-1))/({within}/({rows}-{clusters}))"
