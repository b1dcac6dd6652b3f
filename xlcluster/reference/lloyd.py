"""K-means by whole iterations (Lloyd's algorithm)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.measures.arrays import Floats, Integers, means, placed
from xlcluster.measures.distances import SQUARED
from xlcluster.measures.ties import TieRule
from xlcluster.reference.points import Expected, Points


@dataclass(frozen=True)
class Opening:
    """The state before the first iteration."""

    labels: Integers  # (n,): 0 for a row with no cluster yet
    centroids: Floats  # (k, d): for the clusters that have no row


@dataclass(frozen=True, kw_only=True)
class Iteration:
    before: Integers  # (n,)
    centroids: Floats  # (k, d): the means of `before`
    distances: Floats  # (n, k), squared
    nearest: Floats  # (n,)
    after: Integers  # (n,)

    @property
    def converged(self) -> bool:
        return bool((self.before == self.after).all())

    @property
    def sse(self) -> float:
        return float(self.nearest.sum())


def iterate(points: Floats, opening: Opening, ties: TieRule) -> Iterator[Iteration]:
    """Iterations without end. Once one has converged, it repeats."""
    points = np.asfortranarray(points)
    labels = opening.labels
    centroids = opening.centroids
    while True:
        centroids = means(points, labels, centroids)
        distances = SQUARED.between(points, centroids)
        iteration = Iteration(
            before=labels,
            centroids=centroids,
            distances=distances,
            nearest=distances.min(axis=1),
            after=ties.first_nearest(distances),
        )
        yield iteration
        while iteration.converged:
            yield iteration
        labels = iteration.after


def iterate_among(points: Points, opening: Opening, slots: Integers, room: int, count: int) -> Iterator[Iteration]:
    """So many iterations, with the clusters at those positions among `room`. The others hold NaN."""
    numbers = np.r_[0, slots + 1]
    for iteration in islice(iterate(points.array, opening, points.ties(SQUARED)), count):
        yield Iteration(
            before=numbers[iteration.before],
            centroids=placed(iteration.centroids, slots, room),
            distances=placed(iteration.distances, slots, room, axis=1),
            nearest=iteration.nearest,
            after=numbers[iteration.after],
        )


def expected_iteration(points: Points, iteration: Iteration, numbers: tuple[int, ...], distances: bool) -> Expected:
    """`numbers` say which iteration it is. A large workbook has no cells for the `distances`."""
    arrays = {
        "centroid": iteration.centroids,
        "nearest": points.by_row(iteration.nearest),
        "limit": points.by_row(points.ties(SQUARED).limit(iteration.nearest)),
        "cluster": points.by_row(iteration.after),
        "sse": np.array(iteration.sse),
        "converged": np.array(float(iteration.converged)),
    }
    if distances:
        arrays["distance"] = points.by_row(iteration.distances)
    return {meaning(word, *numbers): array for word, array in arrays.items()}


@dataclass(frozen=True, kw_only=True)
class Run:
    centroids: list[Floats]  # those of each iteration
    labels: Integers
    converged: bool
    sse: float


def run(points: Floats, opening: Opening, ties: TieRule, most: int) -> Run:
    """Where `iterate` ends within `most` iterations, without its working.

    A row keeps its cluster while the centroids have moved less than its lead over the runner-up (Hamerly's
    bound), so late iterations measure only the few rows near a border.
    """
    points = np.asfortranarray(points)
    labels = opening.labels.copy()
    centroids = opening.centroids
    leads = np.zeros(len(points))
    converged = False
    trail: list[Floats] = []
    while len(trail) < most and not converged:
        previous = centroids
        centroids = means(points, labels, centroids)
        trail.append(centroids)
        leads -= 2 * np.sqrt(np.square(centroids - previous).sum(axis=1).max())
        unsure = np.flatnonzero(leads <= 0)
        distances = SQUARED.between(points[unsure], centroids)
        limit = ties.limit(distances.min(axis=1))
        after = ties.first_nearest(distances)
        distances[np.arange(len(unsure)), after - 1] = np.inf
        # Shortened a little, so that a row is measured again before it can come within the tie limit.
        leads[unsure] = np.sqrt(distances.min(axis=1)) * (1 - 1e-6) - np.sqrt(limit)
        converged = bool((labels[unsure] == after).all())
        labels[unsure] = after
    sse = float(np.square(points - centroids[labels - 1]).sum())
    return Run(centroids=trail, labels=labels, converged=converged, sse=sse)
