"""How a column that was not clustered goes with the clusters."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from xlcluster.measures import tails
from xlcluster.measures.arrays import Floats, Integers, ratio, sums

FEW_EXPECTED = 5  # rows in a cell, under which the test's p-value is rough


@dataclass(frozen=True, kw_only=True)
class ChiSquare:
    expected: Floats
    parts: Floats
    statistic: float
    freedom: int
    p: float  # NaN with no degree of freedom


def chi_square(counts: Floats) -> ChiSquare:
    """Pearson's test of independence, without Yates's correction. Empty rows and columns do not count."""
    by_row = counts.sum(axis=1)
    by_column = counts.sum(axis=0)
    expected = np.outer(by_row, by_column) / max(counts.sum(), 1)
    parts = np.nan_to_num(ratio((counts - expected) ** 2, expected))
    freedom = max(int(np.count_nonzero(by_row)) - 1, 0) * max(int(np.count_nonzero(by_column)) - 1, 0)
    statistic = float(parts.sum())
    p = tails.chi_square(statistic, freedom) if freedom else math.nan
    return ChiSquare(expected=expected, parts=parts, statistic=statistic, freedom=freedom, p=p)


def known_means(values: Floats, labels: Integers, clusters: int) -> Floats:
    """Each cluster's mean of a column, without its blanks: NaN where there is nothing else."""
    totals = sums(np.column_stack([np.nan_to_num(values), ~np.isnan(values)]), labels, clusters)
    return ratio(totals[:, 0], totals[:, 1])
