"""Agglomerative clustering. Nodes count from 0: first the n rows, then one for each merge."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlcluster.reference.geometry import Floats, Integers, Tolerance, squared_distances

LINKAGES = ("centroid", "ward", "average", "complete", "single")
DEFAULT_THRESHOLD = 2.0


@dataclass(frozen=True)
class Tree:
    distances: Floats  # (2n - 1, 2n - 1): from each node to the older ones standing when it formed, else NaN
    active: Integers  # (n, 2n - 1): the nodes standing after 0, 1, ... merges
    nearest: Floats  # (n - 1, 2n - 1): before each merge, each standing node's nearest older one, else NaN
    smallest: Floats  # (n - 1,)
    older: Integers  # (n - 1,)
    younger: Integers  # (n - 1,)
    heights: Floats  # (n - 1,)
    tied: Integers  # (n - 1,): 1 where another pair was as near
    sizes: Integers  # (2n - 1,)
    means: Floats  # (2n - 1, d)

    def merged_at(self) -> Integers:
        """The merge, counted from 1, that absorbs each node; n for the root."""
        count = len(self.active)
        steps = np.full(len(self.sizes), count)
        steps[self.older] = steps[self.younger] = np.arange(1, count)
        return steps

    def first_rows(self) -> Integers:
        first = np.arange(len(self.sizes))
        for node, pair in enumerate(zip(self.older, self.younger, strict=True), len(self.active)):
            first[node] = first[list(pair)].min()
        return first

    def roots(self, merges: int) -> Integers:
        """The standing node that holds each node after so many merges."""
        roots = np.arange(len(self.sizes))
        for step in reversed(range(merges)):
            roots[[self.older[step], self.younger[step]]] = roots[len(self.active) + step]
        return roots

    def labels(self, merges: int) -> Integers:
        """Clusters numbered in the order of their first rows."""
        firsts = self.first_rows()[self.roots(merges)[: len(self.active)]]
        return np.unique(firsts, return_inverse=True)[1] + 1

    @property
    def peaks(self) -> Floats:
        """The highest merge so far."""
        return np.maximum.accumulate(self.heights)

    def inverted(self, tolerance: Tolerance) -> NDArray[np.bool_]:
        return self.heights * (1 + tolerance.relative) < self.peaks

    def merges_within(self, threshold: float, tolerance: Tolerance) -> int:
        return int((self.peaks <= threshold * (1 + tolerance.relative)).sum())

    def drawing(self) -> tuple[Integers, Floats]:
        """How many leaves lie left of each node, and its place along the dendrogram."""
        count = len(self.active)
        offsets = np.zeros(len(self.sizes), dtype=np.int64)
        for step in reversed(range(count - 1)):
            offsets[self.older[step]] = offsets[count + step]
            offsets[self.younger[step]] = offsets[count + step] + self.sizes[self.older[step]]
        places = offsets.astype(float) + 1
        for step in range(count - 1):
            places[count + step] = (places[self.older[step]] + places[self.younger[step]]) / 2
        return offsets, places


def grow(points: Floats, linkage: str, tolerance: Tolerance) -> Tree:
    """Of tied pairs, the one whose younger node is oldest merges first; then the one whose older node is."""
    count = len(points)
    nodes = 2 * count - 1
    distances = np.full((nodes, nodes), np.nan)
    distances[:count, :count] = np.where(np.tri(count, k=-1), np.sqrt(squared_distances(points, points)), np.nan)
    active, nearest = np.zeros((count, nodes), dtype=np.int64), np.full((count - 1, nodes), np.nan)
    active[0, :count] = 1
    smallest, heights = np.empty(count - 1), np.empty(count - 1)
    older, younger, tied = np.zeros((3, count - 1), dtype=np.int64)
    sizes, means = np.ones(nodes, dtype=np.int64), np.zeros((nodes, points.shape[1]))
    means[:count] = points
    for step, new in enumerate(range(count, nodes)):
        standing = np.flatnonzero(active[step])
        among = distances[np.ix_(standing, standing)]
        nearest[step, standing] = np.fmin.reduce(among, axis=1)
        smallest[step] = np.nanmin(nearest[step])
        pairs = np.argwhere(among <= smallest[step] * (1 + tolerance.relative))
        b, a = standing[pairs[0]]
        older[step], younger[step], heights[step], tied[step] = a, b, distances[b, a], len(pairs) > 1
        sizes[new] = sizes[a] + sizes[b]
        # In this form the mean of equal rows is exactly that row.
        means[new] = means[a] + (means[b] - means[a]) * sizes[b] / sizes[new]
        active[step + 1] = active[step]
        active[step + 1, [a, b, new]] = 0, 0, 1
        others = standing[(standing != a) & (standing != b)]
        if linkage in ("centroid", "ward"):
            weight = 2 * sizes[new] * sizes[others] / (sizes[new] + sizes[others]) if linkage == "ward" else 1
            distances[new, others] = np.sqrt(weight * np.square(means[others] - means[new]).sum(axis=1))
        else:
            to_a, to_b = (np.fmin(distances[part, others], distances[others, part]) for part in (a, b))
            distances[new, others] = {
                "single": np.minimum(to_a, to_b),
                "complete": np.maximum(to_a, to_b),
                "average": (sizes[a] * to_a + sizes[b] * to_b) / sizes[new],
            }[linkage]
    return Tree(distances, active, nearest, smallest, older, younger, heights, tied, sizes, means)
