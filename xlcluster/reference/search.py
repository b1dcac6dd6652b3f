"""Drawing starts for k-means, and searching for the best. Rows count from 0."""

from __future__ import annotations

import numpy as np

from xlcluster.measures.arrays import Floats, Integers, distinct_rows
from xlcluster.measures.distances import SQUARED

_EFFORT = 2_000_000  # rows times clusters times starts
_BATCH = 400_000
_MOST_ROUNDS = 60
_FEWEST_ROUNDS = 4


def random_rows(points: Floats, clusters: int, random: np.random.Generator) -> Integers:
    candidates = distinct_rows(points)
    return candidates[np.argsort(random.random(len(candidates)))[:clusters]]


def random_partition(count: int, clusters: int, random: np.random.Generator) -> Integers:
    """Clusters of equal size, give or take one, so that none starts empty."""
    return np.argsort(random.random(count)) % clusters + 1


def plus_plus(points: Floats, clusters: int, starts: int, random: np.random.Generator) -> Integers:
    """Greedy k-means++, for many starts at once: (starts, k)."""
    each = np.arange(starts)
    rows = np.empty((starts, clusters), dtype=np.int64)
    rows[:, 0] = random.random(starts) * len(points)
    gaps = SQUARED.between(points, points[rows[:, 0]]).T
    trials = 2 + int(np.log(clusters))
    for cluster in range(1, clusters):
        running = gaps.cumsum(axis=1)
        targets = random.random((starts, trials)) * running[:, -1:]
        tried = np.minimum((running[:, None] <= targets[:, :, None]).sum(axis=2), len(points) - 1)
        distances = SQUARED.between(points, points[tried.ravel()]).T.reshape(starts, trials, -1)
        np.minimum(distances, gaps[:, None], out=distances)
        best = distances.sum(axis=2).argmin(axis=1)
        rows[:, cluster] = tried[each, best]
        gaps = distances[each, best]
    return rows


def promising_rows(points: Floats, clusters: int, random: np.random.Generator, wanted: int) -> Integers:
    """The starts, best first, that ended with the lowest SSE among many k-means++ starts."""
    work = len(points) * clusters * max(1, points.shape[1] // 8)
    starts = int(np.clip(_EFFORT // work, 3, 4 * clusters**3))
    rounds = int(np.clip(_MOST_ROUNDS * _EFFORT // (work * starts), _FEWEST_ROUNDS, _MOST_ROUNDS))
    batch = max(1, _BATCH // work)
    rows = np.concatenate(
        [plus_plus(points, clusters, min(batch, starts - done), random) for done in range(0, starts, batch)]
    )
    # The fast form of a distance loses digits far from the origin.
    centred = points - np.sort(points, axis=0)[len(points) // 2]
    sse = np.concatenate([_final_sse(centred, rows[done : done + batch], rounds) for done in range(0, starts, batch)])
    # Starts that end alike differ only by rounding, which must not choose among them.
    ranked: Integers = rows[np.argsort(np.maximum(sse, sse.min() * (1 + 1e-9)), kind="stable")]
    return ranked[:wanted]


def _final_sse(points: Floats, rows: Integers, rounds: int) -> Floats:
    """Run k-means from each start at once, dropping starts as they settle."""
    starts, clusters = rows.shape
    count = len(points)
    centroids = points[rows]
    labels = np.full((starts, count), -1, dtype=np.int8)
    padded = np.vstack([points.T, np.ones(count)])
    running = np.arange(starts)
    for _ in range(rounds):
        current = centroids[running]
        weights = np.concatenate([-2 * current, (current * current).sum(axis=2, keepdims=True)], axis=2)
        scores = (weights.reshape(-1, len(padded)) @ padded).reshape(len(running), clusters, count)
        nearest = scores[:, 0].copy()
        found = np.zeros((len(running), count), dtype=np.int8)
        for cluster in range(1, clusters):
            np.maximum(found, (scores[:, cluster] < nearest) * np.int8(cluster), out=found)
            np.minimum(nearest, scores[:, cluster], out=nearest)
        moved = (found != labels[running]).sum(axis=1)
        labels[running] = found
        member = (found[:, None] == np.arange(clusters, dtype=np.int8)[:, None]).reshape(-1, count)
        totals = (member.astype(float) @ padded.T).reshape(len(running), clusters, -1)
        sizes = totals[:, :, -1:]
        centroids[running] = np.where(sizes > 0, totals[:, :, :-1] / np.maximum(sizes, 1), current)
        # In a large table the last few moves hardly change the SSE.
        running = running[moved > count // 1000]
        if not len(running):
            break
    deviations = points - centroids[np.arange(starts)[:, None], labels]
    sse: Floats = np.einsum("snd,snd->s", deviations, deviations)
    return sse
