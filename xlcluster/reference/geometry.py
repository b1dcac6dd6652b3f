"""Distances, means and the tie rule, shared by every method."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_CACHE_SIZED = 50_000  # numbers


@dataclass(frozen=True)
class Tolerance:
    relative: float = 1e-9
    # How far rounding may leave a centroid from where it should be, as a share of a row's size.
    # It is taken row by row, so one huge outlier blurs no other row.
    rounding: float = 1e-13

    def limit(self, nearest: Floats, points: Floats) -> Floats:
        """The largest squared distance that still ties with each row's smallest."""
        sizes: Floats = (points * points).sum(axis=-1)
        return nearest * (1 + self.relative) + self.rounding**2 * sizes


def squared_distances(points: Floats, centroids: Floats) -> Floats:
    """(n, d) and (k, d) to (n, k)."""
    distances, columns = np.zeros((len(centroids), len(points))), np.ascontiguousarray(points.T)
    step = max(1, _CACHE_SIZED // max(len(points), 1))
    for first in range(0, len(centroids), step):
        for column, coordinates in zip(columns, centroids[first : first + step].T, strict=True):
            differences = column - coordinates[:, None]
            distances[first : first + step] += np.square(differences, out=differences)
    return distances.T


def first_within(distances: Floats, limit: Floats) -> Integers:
    """The lowest-numbered cluster within each row's limit."""
    labels: Integers = (distances <= limit[:, None]).argmax(axis=1) + 1
    return labels


def ties(distances: Floats, limit: Floats) -> Integers:
    """How many other clusters are as near as the one that each row took."""
    counts: Integers = (distances <= limit[:, None]).sum(axis=1) - 1
    return counts


def sizes(labels: Integers, clusters: int) -> Integers:
    return np.bincount(labels, minlength=clusters + 1)[1:]


def sums(values: Floats, labels: Integers, clusters: int) -> Floats:
    """(n, d) to each cluster's column totals, (k, d)."""
    totals = [np.bincount(labels, column, clusters + 1)[1:] for column in values.T]
    return np.stack(totals, axis=1).astype(float)


def means(points: Floats, labels: Integers, kept: Floats) -> Floats:
    """Each cluster's mean. An empty cluster keeps its row of `kept`."""
    counts = sizes(labels, len(kept))[:, None]
    return np.where(counts > 0, sums(points, labels, len(kept)) / np.maximum(counts, 1), kept)


def scatter(points: Floats, labels: Integers, centroids: Floats) -> Floats:
    """Squared deviations from each centroid, by variable: (k, d)."""
    return sums((points - centroids[labels - 1]) ** 2, labels, len(centroids))


def distinct_rows(points: Floats) -> Integers:
    """The first of each set of equal rows, in order."""
    order = np.lexsort(points.T)
    ranked = points[order]
    return np.sort(order[np.r_[True, (ranked[1:] != ranked[:-1]).any(axis=1)]])
