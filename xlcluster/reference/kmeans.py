"""K-means by whole iterations (Lloyd's algorithm)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xlcluster.reference.geometry import Floats, Integers, Tolerance, first_within, means, squared_distances


@dataclass(frozen=True)
class Iteration:
    before: Integers  # (n,)
    centroids: Floats  # (k, d): the means of `before`
    distances: Floats  # (n, k), squared
    nearest: Floats  # (n,)
    limit: Floats  # (n,)
    after: Integers  # (n,)

    @property
    def converged(self) -> bool:
        return bool((self.before == self.after).all())

    @property
    def sse(self) -> float:
        return float(self.nearest.sum())

    @property
    def tied(self) -> Integers:
        """How many other clusters are as near as the one that each row took."""
        counts: Integers = (self.distances <= self.limit[:, None]).sum(axis=1) - 1
        return counts


def iterate(points: Floats, labels: Integers, centroids: Floats, tolerance: Tolerance) -> Iterator[Iteration]:
    """Iterations without end. `centroids` serve the clusters that have no row in `labels`."""
    points = np.asfortranarray(points)
    while True:
        centroids = means(points, labels, centroids)
        distances = squared_distances(points, centroids)
        nearest = distances.min(axis=1)
        limit = tolerance.limit(nearest, points)
        iteration = Iteration(labels, centroids, distances, nearest, limit, first_within(distances, limit))
        yield iteration
        while iteration.converged:
            yield iteration
        labels = iteration.after


def labels_of_rows(rows: Integers, count: int) -> Integers:
    """Each starting row (counted from 0) as the one member of its cluster. A repeated row joins the first."""
    labels = np.zeros(count, dtype=np.int64)
    for cluster, row in reversed(list(enumerate(rows, 1))):
        labels[row] = cluster
    return labels
