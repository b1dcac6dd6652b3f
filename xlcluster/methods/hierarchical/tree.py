"""The tree of merges, in NumPy. Groups count from 0: first the n rows, then one for each merge.

Groups also have an age, which decides ties. The rows are oldest, in a given order, and each merge makes the youngest.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.measures.arrays import Booleans, Floats, Integers
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.measures.quality import variance_ratio
from xlcluster.measures.ties import TieRule
from xlcluster.methods.hierarchical.linkages import Linkage, Terms

MOST_CLUSTERS_CHOSEN = 10
PERFECT = 1e140  # the pseudo-F of clusters whose rows are all alike


@dataclass(frozen=True, kw_only=True)
class Tree:
    ties: TieRule
    order: Integers  # (2n - 1,): each group's place from the oldest, counted from 1
    distances: Floats  # (2n - 1, 2n - 1): from each group to the older ones standing when it formed, else NaN
    active: Integers  # (n, 2n - 1): the groups standing after 0, 1, ... merges
    nearest: Floats  # (n - 1, 2n - 1): before each merge, each standing group's nearest younger one, else NaN
    older: Integers  # (n - 1,)
    younger: Integers  # (n - 1,)
    heights: Floats  # (n - 1,)
    tied: Booleans  # (n - 1,): another pair was as near
    sizes: Integers  # (2n - 1,)
    means: Floats  # (2n - 1, d)

    @property
    def rows(self) -> int:
        return len(self.active)

    @property
    def peaks(self) -> Floats:
        """The highest merge so far."""
        return np.maximum.accumulate(self.heights)

    @property
    def inverted(self) -> Booleans:
        return self.ties.limit(self.heights) < self.peaks

    def standing(self, merges: int) -> Integers:
        return np.flatnonzero(self.active[merges])

    def between(self, groups: Integers | int, others: Integers) -> Floats:
        """The distances from some groups, or from one, to others, whichever is older."""
        return np.asarray(np.fmin(self.distances[groups][..., others], self.distances[:, groups][others].T))

    def merged_at(self) -> Integers:
        """The merge, counted from 1, that absorbs each group; n for the last."""
        steps = np.full(len(self.sizes), self.rows)
        steps[self.older] = steps[self.younger] = np.arange(1, self.rows)
        return steps

    def lowest(self, ranks: Integers) -> Integers:
        """The lowest rank among each group's rows."""
        lowest = np.resize(ranks, len(self.sizes))
        for group, pair in enumerate(zip(self.older, self.younger, strict=True), self.rows):
            lowest[group] = lowest[list(pair)].min()
        return lowest

    def roots(self, merges: int) -> Integers:
        """The standing group that holds each group after so many merges."""
        roots = np.arange(len(self.sizes))
        for step in reversed(range(merges)):
            roots[[self.older[step], self.younger[step]]] = roots[self.rows + step]
        return roots

    def labels(self, merges: int, ranks: Integers) -> Integers:
        """Clusters numbered in the order of their lowest-ranked rows."""
        leaders = self.lowest(ranks)[self.roots(merges)[: self.rows]]
        return np.unique(leaders, return_inverse=True)[1] + 1

    def increases(self) -> Floats:
        """What each merge adds to the SSE."""
        weights = self.sizes[self.older] * self.sizes[self.younger] / self.sizes[self.rows :]
        return np.asarray(weights * np.square(self.means[self.older] - self.means[self.younger]).sum(axis=1))

    def pseudo_f(self) -> Floats:
        """After each merge that leaves one of the candidate counts of clusters. Otherwise NaN."""
        within = self.increases().cumsum()
        total = within[-1]
        clusters = np.arange(self.rows - 1, 0, -1)
        is_candidate = np.isin(clusters, candidate_counts(self.rows)) & (total > 0)
        scores = variance_ratio(total - within, within, self.rows, clusters)
        return np.where(is_candidate, np.where(within > total * self.ties.relative**2, scores, PERFECT), np.nan)

    def merges_made(self, clusters: int | None, threshold: float | None) -> int:
        """By the number of clusters; or else by the threshold; or else where the pseudo-F is highest."""
        if clusters:
            return self.rows - clusters
        if threshold is not None:
            return int((self.peaks <= self.ties.limit(threshold)).sum())
        scores = self.pseudo_f()
        best = np.flatnonzero(scores * self.ties.leeway >= np.fmax.reduce(scores))
        return int(best[-1]) + 1 if best.size else self.rows - 1

    def drawing(self) -> tuple[Integers, Floats]:
        """How many leaves lie left of each group, and its place along the dendrogram."""
        offsets = np.zeros(len(self.sizes), dtype=np.int64)
        for step in reversed(range(self.rows - 1)):
            offsets[self.older[step]] = offsets[self.rows + step]
            offsets[self.younger[step]] = offsets[self.rows + step] + self.sizes[self.older[step]]
        places = offsets.astype(float) + 1
        for step in range(self.rows - 1):
            places[self.rows + step] = (places[self.older[step]] + places[self.younger[step]]) / 2
        return offsets, places


def candidate_counts(rows: int) -> range:
    """The numbers of clusters that the automatic cut compares. Near one for each row, the pseudo-F only grows."""
    most = max(2, min(MOST_CLUSTERS_CHOSEN, rows // 2))
    return range(2, min(most, rows - 1) + 1)


def value_ranks(points: Floats, ties: TieRule) -> Integers:
    """Each row's rank by the first variable; then by the first two; and so on; and last by its place: (n, d + 1).

    Rows that are equal so far, rounding apart, share the lowest of their ranks.
    """
    ranks = np.ones(len(points), dtype=np.int64)
    columns = []
    for column in points.T:
        is_lower = column < column[:, None] - ties.margin
        ranks = ranks + ((ranks[:, None] == ranks) & is_lower).sum(axis=1)
        columns.append(ranks)
    equal_rows_above = np.tril(ranks[:, None] == ranks, k=-1).sum(axis=1)
    return np.stack([*columns, ranks + equal_rows_above], axis=1)


def grow(points: Floats, linkage: Linkage, ties: TieRule, row_order: Integers, *, by_older: bool = False) -> Tree:
    """Of tied pairs, the one whose younger group is oldest merges first; then the one whose older group is.

    With `by_older`, the older group is compared first.
    `points` is (n, d), and `row_order` has each row's place from the oldest, counted from 1.
    """
    count = len(points)
    groups = 2 * count - 1
    tree = Tree(
        ties=ties,
        order=np.r_[row_order, np.arange(count, groups) + 1],
        distances=np.full((groups, groups), np.nan),
        active=np.zeros((count, groups), dtype=np.int64),
        nearest=np.full((count - 1, groups), np.nan),
        older=np.zeros(count - 1, dtype=np.int64),
        younger=np.zeros(count - 1, dtype=np.int64),
        heights=np.zeros(count - 1),
        tied=np.zeros(count - 1, dtype=bool),
        sizes=np.ones(groups, dtype=np.int64),
        means=np.resize(points, (groups, points.shape[1])),
    )
    is_older = row_order < row_order[:, None]
    tree.distances[:count, :count] = np.where(is_older, EUCLIDEAN.between(points, points), np.nan)
    tree.active[0, :count] = 1
    for step in range(count - 1):
        _find_pair(tree, step, by_older)
        _merge(tree, step, linkage)
    return tree


def _find_pair(tree: Tree, step: int, by_older: bool) -> None:
    standing = tree.standing(step)
    standing = standing[tree.order[standing].argsort()]
    among = tree.distances[np.ix_(standing, standing)]
    tree.nearest[step, standing] = np.fmin.reduce(among, axis=0)
    pairs = np.argwhere(among <= tree.ties.limit(float(np.nanmin(tree.nearest[step]))))
    tree.younger[step], tree.older[step] = standing[pairs[pairs[:, 1].argmin() if by_older else 0]]
    tree.heights[step] = tree.distances[tree.younger[step], tree.older[step]]
    tree.tied[step] = len(pairs) > 1


def _merge(tree: Tree, step: int, linkage: Linkage) -> None:
    a = tree.older[step]
    b = tree.younger[step]
    new = tree.rows + step
    sizes = tree.sizes
    sizes[new] = sizes[a] + sizes[b]
    # In this form the mean of equal rows is exactly that row.
    tree.means[new] = tree.means[a] + (tree.means[b] - tree.means[a]) * sizes[b] / sizes[new]
    tree.active[step + 1] = tree.active[step]
    tree.active[step + 1, [a, b, new]] = 0, 0, 1
    others = tree.standing(step + 1)[:-1]
    terms = Terms(
        to_a=tree.between(a, others),
        to_b=tree.between(b, others),
        size_a=sizes[a],
        size_b=sizes[b],
        size_new=sizes[new],
        size_other=sizes[others],
        squared_gap=np.square(tree.means[others] - tree.means[new]).sum(axis=1),
    )
    tree.distances[new, others] = linkage.distances(terms)
