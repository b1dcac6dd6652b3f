"""How well clusters agree with known classes. Each function takes their cross-table of counts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from xlcluster.measures.arrays import Floats, Integers, sums

# The best one-to-one matching is searched over the subsets of the smaller side. Past this many, it is greedy.
MOST_MATCHED_EXACTLY = 8


def class_list(classes: Sequence[str]) -> list[str]:
    """In the order of their first rows. Spreadsheets compare text without regard to case, so classes do too."""
    first: dict[str, str] = {}
    for name in filter(None, classes):
        first.setdefault(name.lower(), name)
    return list(first.values())


def cross_table(labels: Integers, classes: Sequence[str], clusters: int, room: int) -> Floats:
    """Clusters by classes, with room for so many classes. A row with no class is left out."""
    numbers = {name.lower(): number for number, name in enumerate(class_list(classes))}
    own = np.array([numbers.get(name.lower(), -1) for name in classes])
    return sums((own[:, None] == np.arange(room)).astype(float), labels, clusters)


def best_by_subset(table: Floats) -> Floats:
    """The most rows that agree when the first i rows of the table are matched within each subset of its columns.

    (r, c) to (r + 1, 2^c). A subset's number has a bit for each column.
    """
    subsets = np.arange(2 ** table.shape[1])
    best = np.zeros((len(table) + 1, len(subsets)))
    for row, counts in enumerate(table):
        best[row + 1] = best[row]
        for column, count in enumerate(counts):
            holding = subsets[subsets & 2**column > 0]
            best[row + 1, holding] = np.maximum(best[row + 1, holding], best[row, holding - 2**column] + count)
    return best


def greedy_pairs(table: Floats) -> Floats:
    """Again and again, the largest count whose row and column are free: its count, row and column, from 1.

    Of equal counts, the last row and then the last column is taken.
    """
    free = table.copy()
    pairs = []
    for _ in range(min(table.shape)):
        row, column = np.argwhere(free == free.max())[-1]
        pairs.append((free[row, column], row + 1, column + 1))
        free[row] = free[:, column] = -1
    return np.array(pairs, dtype=float)


def matched_rows(table: Floats) -> float:
    """The rows that agree when each cluster stands for a class of its own."""
    if min(table.shape) > MOST_MATCHED_EXACTLY:
        return float(greedy_pairs(table)[:, 0].sum())
    return float(best_by_subset(table if len(table) >= table.shape[1] else table.T)[-1, -1])


def pairs(counts: Floats) -> float:
    """How many pairs of rows share a cell."""
    return float((counts * (counts - 1)).sum() / 2)


def pairs_formula(counts: object) -> str:
    return f"(SUMSQ({counts})-SUM({counts}))/2"


def adjusted_rand(table: Floats) -> float:
    """1 for the same grouping, and about 0 for chance."""
    by_cluster = pairs(table.sum(axis=1))
    by_class = pairs(table.sum(axis=0))
    by_chance = by_cluster * by_class / max(pairs(table.sum(keepdims=True)), 1)
    at_most = (by_cluster + by_class) / 2
    return 1.0 if at_most == by_chance else (pairs(table) - by_chance) / (at_most - by_chance)
