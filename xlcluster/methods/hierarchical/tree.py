"""The tree of merges, in NumPy. Groups count from 0: first the n rows, then one for each merge.

Groups also have an age, which decides ties. The rows are oldest, in a given order, and each merge makes the youngest.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.limits import FAR
from xlcluster.measures.arrays import Booleans, Floats, Integers
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.measures.quality import variance_ratio
from xlcluster.measures.ties import TieRule
from xlcluster.methods.hierarchical.linkages import Linkage, Terms

MOST_CLUSTERS_CHOSEN = 10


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
    centres: Floats  # (2n - 1, d): what the linkage measures between; the means, unless it takes midpoints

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
        """After each merge. FAR where each cluster's rows are alike; NaN after the last, or if all rows are."""
        within = self.increases().cumsum()
        total = within[-1]
        clusters = np.arange(self.rows - 1, 0, -1)
        scores = variance_ratio(total - within, within, self.rows, clusters)
        scores = np.where(within > total * self.ties.relative**2, scores, FAR)
        return np.where((clusters > 1) & (total > 0), scores, np.nan)

    def rises(self) -> Floats:
        """How much higher than each merge the next one is drawn: 0 for a tie, and after the last."""
        following = np.r_[self.peaks[1:], 0]
        return np.where(following > self.ties.limit(self.peaks), following - self.peaks, 0)

    def cut_scores(self, has_means: bool) -> Floats:
        """For each of the candidate counts of clusters: the pseudo-F, or else the rise; 0 where there is none."""
        scores = np.nan_to_num(self.pseudo_f()) if has_means else self.rises()
        return scores[[self.rows - count - 1 for count in candidate_counts(self.rows)]]

    def best_count(self, has_means: bool) -> int:
        """The fewest clusters among those that score highest; 1 if none scores."""
        scores = self.cut_scores(has_means)
        best = np.flatnonzero((scores > 0) & (scores * self.ties.leeway >= scores.max(initial=0)))
        return candidate_counts(self.rows)[int(best[0])] if best.size else 1

    def merges_made(self, clusters: int | None, threshold: float | None, *, has_means: bool = True) -> int:
        """By the number of clusters; or else by the threshold; or else by the best score."""
        if clusters is None and threshold is not None:
            return int((self.peaks <= self.ties.limit(threshold)).sum())
        return self.rows - (clusters or self.best_count(has_means))

    def cophenetic(self) -> Floats:
        """(n, n): the distance of the merge that first joins each two rows."""
        joined = np.zeros((self.rows, self.rows))
        members = [[row] for row in range(self.rows)]
        for older, younger, height in zip(self.older, self.younger, self.heights, strict=True):
            joined[np.ix_(members[older], members[younger])] = height
            members.append(members[older] + members[younger])
        return joined + joined.T

    def cophenetic_correlation(self) -> float:
        """NaN where all the distances, or all the merges, are alike."""
        rows = np.arange(self.rows)
        pairs = np.tri(self.rows, k=-1, dtype=bool)
        both = np.array([self.between(rows, rows)[pairs], self.cophenetic()[pairs]])
        varies = both.var(axis=1) > self.ties.relative * np.square(both).mean(axis=1)
        return float(np.corrcoef(both)[0, 1]) if varies.all() else np.nan

    def terms(self, step: int, others: Integers) -> Terms[Floats]:
        """What a linkage needs to measure from that merge's new group to some others."""
        a = self.older[step]
        b = self.younger[step]
        new = self.rows + step
        sizes = self.sizes.astype(float)
        return Terms(
            to_a=self.between(a, others),
            to_b=self.between(b, others),
            size_a=sizes[a],
            size_b=sizes[b],
            size_new=sizes[new],
            size_other=sizes[others],
            squared_gap=np.square(self.centres[others] - self.centres[new]).sum(axis=1),
        )

    def drawing(self) -> tuple[Integers, Floats]:
        """How many leaves lie left of each group, and its place along the dendrogram."""
        offsets = np.zeros(len(self.sizes), dtype=np.intp)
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
    ranks = np.ones(len(points), dtype=np.intp)
    columns = []
    for column in points.T:
        is_lower = column < column[:, None] - ties.margin
        ranks = ranks + ((ranks[:, None] == ranks) & is_lower).sum(axis=1)
        columns.append(ranks)
    equal_rows_above = np.tril(ranks[:, None] == ranks, k=-1).sum(axis=1)
    return np.stack([*columns, ranks + equal_rows_above], axis=1)


def grow(
    points: Floats,
    linkage: Linkage,
    ties: TieRule,
    ranks: Integers | None = None,
    *,
    matrix: Floats | None = None,
) -> Tree:
    """From (n, d) points, and the (n, n) distances between them unless those are Euclidean.

    Of tied pairs, the first in the lower triangle merges, reading it row by row. With the rows' `ranks`, which
    count from 1, the matrix is put in that order and read column by column.
    """
    count = len(points)
    groups = 2 * count - 1
    row_order = np.arange(1, count + 1) if ranks is None else ranks
    tree = Tree(
        ties=ties,
        order=np.r_[row_order, np.arange(count, groups) + 1],
        distances=np.full((groups, groups), np.nan),
        active=np.zeros((count, groups), dtype=np.intp),
        nearest=np.full((count - 1, groups), np.nan),
        older=np.zeros(count - 1, dtype=np.intp),
        younger=np.zeros(count - 1, dtype=np.intp),
        heights=np.zeros(count - 1),
        tied=np.zeros(count - 1, dtype=bool),
        sizes=np.ones(groups, dtype=np.intp),
        means=np.resize(points, (groups, points.shape[1])),
        centres=np.resize(points, (groups, points.shape[1])),
    )
    is_older = row_order < row_order[:, None]
    between_rows = EUCLIDEAN.between(points, points) if matrix is None else matrix
    tree.distances[:count, :count] = np.where(is_older, between_rows, np.nan)
    tree.active[0, :count] = 1
    for step in range(count - 1):
        _find_pair(tree, step, by_column=ranks is not None)
        _merge(tree, step, linkage)
    return tree


def _find_pair(tree: Tree, step: int, *, by_column: bool) -> None:
    standing = tree.standing(step)
    standing = standing[tree.order[standing].argsort()]
    among = tree.distances[np.ix_(standing, standing)]
    tree.nearest[step, standing] = np.fmin.reduce(among, axis=0)
    pairs = np.argwhere(among <= tree.ties.limit(float(np.nanmin(tree.nearest[step]))))
    tree.younger[step], tree.older[step] = standing[pairs[pairs[:, 1].argmin() if by_column else 0]]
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
    tree.centres[new] = (tree.centres[a] + tree.centres[b]) / 2 if linkage.at_midpoint else tree.means[new]
    tree.active[step + 1] = tree.active[step]
    tree.active[step + 1, [a, b, new]] = 0, 0, 1
    others = tree.standing(step + 1)[:-1]
    tree.distances[new, others] = linkage.distances(tree.terms(step, others))
