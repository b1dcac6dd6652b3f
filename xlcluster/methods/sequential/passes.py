"""The passes of sequential k-means, in NumPy."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xlcluster.measures.arrays import Floats, Integers, means, scatter, sizes
from xlcluster.measures.ties import TieRule
from xlcluster.reference.openings import from_rows

_FEWEST_AHEAD = 8


@dataclass(frozen=True, kw_only=True)
class Pass:
    before: Integers  # (n,)
    distances: Floats  # (n, k), Euclidean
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


def passes(points: Floats, rows: Integers, ties: TieRule) -> Iterator[Pass]:
    """Passes without end, from distinct starting rows counted from 0. Once one has converged, it repeats."""
    opening = from_rows(points, rows)
    done = _one_pass(points, opening.labels, opening.centroids, ties)
    while True:
        yield done
        if not done.converged:
            done = _one_pass(points, done.after, done.centroids, ties)


def _one_pass(points: Floats, before: Integers, start: Floats, ties: TieRule) -> Pass:
    count = len(points)
    centroids = start.copy()
    members = sizes(before, len(start))
    after = before.copy()
    distances = np.empty((count, len(start)))
    counts = np.empty((count + 1, len(start)), dtype=np.int64)
    path = np.empty((count + 1, *start.shape))
    counts[0] = members
    path[0] = centroids
    is_first = not before.all()
    row = 0
    ahead = 1
    while row < count:
        # Nothing changes until a row moves, so the rows up to that one are examined together.
        rows = slice(row, row + ahead)
        found = distances[rows] = np.sqrt(np.square(points[rows, None] - centroids).sum(axis=2))
        limits = ties.limit(found.min(axis=1))
        own = before[rows] - 1
        is_nearest = found[np.arange(len(own)), own] <= limits
        stays = own >= 0 if is_first else is_nearest | (members[own] == 1)
        still = len(own) if stays.all() else int(stays.argmin())
        counts[row + 1 : row + 1 + still] = members
        path[row + 1 : row + 1 + still] = centroids
        row += still
        if still < len(own):
            joins = int((found[still] <= limits[still]).argmax())
            changes = [(joins, 1)] if is_first else [(joins, 1), (own[still], -1)]
            for cluster, change in changes:
                members[cluster] += change
                centroids[cluster] += change * (points[row] - centroids[cluster]) / members[cluster]
            after[row] = joins + 1
            row += 1
            counts[row] = members
            path[row] = centroids
        ahead = 1 if is_first else 2 * still + _FEWEST_AHEAD
    final = means(points, after, centroids)
    return Pass(
        before=before,
        distances=distances,
        after=after,
        sizes=counts,
        path=path,
        centroids=final,
        cluster_sse=scatter(points, after, final).sum(axis=1),
    )
