"""How good a clustering is."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from xlcluster.limits import MAX_SILHOUETTE_ROWS, MAX_SILHOUETTE_VARIABLES, MAX_SILHOUETTE_WORK
from xlcluster.measures.arrays import Floats, Integers, ratio, sizes, sums

_GOLDEN_RATIO = (1 + 5**0.5) / 2
# Silhouettes cost rows² for each k. No figure here depends on k, so --max-k changes no k's score.
_MOST_EXACT_WORK = 2_000_000  # rows² times variables
_SAMPLE_WORK = 720_000
_MOST_EXACT_ROWS = 500
_SAMPLE_SIZES = (200, 300)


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


def has_every_silhouette(rows: int, variables: int, clusters: int) -> bool:
    """Whether a workbook of that size can give each row its own."""
    is_small = rows <= MAX_SILHOUETTE_ROWS and variables <= MAX_SILHOUETTE_VARIABLES
    return is_small and rows**2 * variables * clusters <= MAX_SILHOUETTE_WORK


def silhouette_sample(rows: int, variables: int) -> int:
    """How many rows to compare for a mean silhouette that must be there at any size."""
    if variables <= MAX_SILHOUETTE_VARIABLES and rows <= _MOST_EXACT_ROWS and rows**2 * variables <= _MOST_EXACT_WORK:
        return rows
    return min(rows, int(np.clip(math.isqrt(_SAMPLE_WORK // variables), *_SAMPLE_SIZES)))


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
