"""K-means by whole iterations (Lloyd's algorithm)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xlcluster.reference.geometry import Floats, Integers, Tolerance, first_within, means, squared_distances, ties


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
        return ties(self.distances, self.limit)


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


@dataclass(frozen=True)
class Run:
    centroids: list[Floats]  # those of each iteration
    labels: Integers
    converged: bool
    sse: float


def run(points: Floats, labels: Integers, centroids: Floats, tolerance: Tolerance, most: int) -> Run:
    """Where `iterate` ends, without its working.

    A row keeps its cluster while the centroids have moved less than its lead over the runner-up (Hamerly's
    bound), so late iterations measure only the few rows near a border.
    """
    points, leads, converged = np.asfortranarray(points), np.zeros(len(points)), False
    trail: list[Floats] = []
    while len(trail) < most and not converged:
        previous, centroids = centroids, means(points, labels, centroids)
        trail.append(centroids)
        leads -= 2 * np.sqrt(np.square(centroids - previous).sum(axis=1).max())
        unsure = np.flatnonzero(leads <= 0)
        distances = squared_distances(points[unsure], centroids)
        limit = tolerance.limit(distances.min(axis=1), points[unsure])
        after = first_within(distances, limit)
        distances[np.arange(len(unsure)), after - 1] = np.inf
        # Shortened a little, so that a row is measured again before it can come within the tie limit.
        leads[unsure] = np.sqrt(distances.min(axis=1)) * (1 - 1e-6) - np.sqrt(limit)
        converged = bool((labels[unsure] == after).all())
        labels = labels.copy()
        labels[unsure] = after
    return Run(trail, labels, converged, float(np.square(points - centroids[labels - 1]).sum()))


def labels_of_rows(rows: Integers, count: int) -> Integers:
    """Each starting row (counted from 0) as the one member of its cluster. A repeated row joins the first."""
    labels = np.zeros(count, dtype=np.int64)
    for cluster, row in reversed(list(enumerate(rows, 1))):
        labels[row] = cluster
    return labels
