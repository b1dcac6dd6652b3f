"""Sequential k-means: a centroid moves as soon as a row joins or leaves it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xlcluster.reference.geometry import Floats, Integers, Tolerance, means, scatter, sizes
from xlcluster.reference.kmeans import labels_of_rows

_FEWEST_AHEAD = 8


@dataclass(frozen=True)
class Pass:
    before: Integers  # (n,)
    distances: Floats  # (n, k), Euclidean
    limit: Floats  # (n,)
    after: Integers  # (n,)
    sizes: Integers  # (n + 1, k): at the start, then after each row
    path: Floats  # (n + 1, k, d): the centroids at those moments
    centroids: Floats  # (k, d): the means of `after`
    cluster_sse: Floats  # (k,)

    @property
    def converged(self) -> bool:
        return bool((self.before == self.after).all())

    @property
    def sse(self) -> float:
        return float(self.cluster_sse.sum())


def passes(points: Floats, rows: Integers, tolerance: Tolerance) -> Iterator[Pass]:
    """Passes without end, from distinct starting rows counted from 0."""
    labels, centroids = labels_of_rows(rows, len(points)), points[rows]
    while True:
        done = _one_pass(points, labels, centroids, tolerance)
        yield done
        while done.converged:
            yield done
        labels, centroids = done.after, done.centroids


def _one_pass(points: Floats, before: Integers, start: Floats, tolerance: Tolerance) -> Pass:
    count, clusters = len(points), len(start)
    centroids, members = start.copy(), sizes(before, clusters)
    distances, limit, after = np.empty((count, clusters)), np.empty(count), before.copy()
    counts, path = np.empty((count + 1, clusters), dtype=np.int64), np.empty((count + 1, *start.shape))
    counts[0], path[0] = members, centroids
    margin = tolerance.rounding * np.sqrt((points * points).sum(axis=1))
    is_first = not before.all()
    row, ahead = 0, 1
    while row < count:
        # Nothing changes until a row moves, so the rows up to that one are examined together.
        rows = slice(row, row + ahead)
        distances[rows] = found = np.sqrt(np.square(points[rows, None] - centroids).sum(axis=2))
        limit[rows] = found.min(axis=1) * (1 + tolerance.relative) + margin[rows]
        own = before[rows] - 1
        is_nearest = found[np.arange(len(own)), own] <= limit[rows]
        stays = own >= 0 if is_first else is_nearest | (members[own] == 1)
        still = len(own) if stays.all() else int(stays.argmin())
        counts[row + 1 : row + 1 + still], path[row + 1 : row + 1 + still] = members, centroids
        row += still
        if still < len(own):
            joins = int((found[still] <= limit[row]).argmax())
            for cluster, change in ((joins, 1), (own[still], -1))[: 1 if is_first else 2]:
                members[cluster] += change
                centroids[cluster] += change * (points[row] - centroids[cluster]) / members[cluster]
            after[row] = joins + 1
            row += 1
            counts[row], path[row] = members, centroids
        ahead = 1 if is_first else 2 * still + _FEWEST_AHEAD
    final = means(points, after, centroids)
    return Pass(before, distances, limit, after, counts, path, final, scatter(points, after, final).sum(axis=1))
