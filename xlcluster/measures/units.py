"""Telling that some points cannot be in the units of a table."""

from __future__ import annotations

import numpy as np

from xlcluster.measures.arrays import Booleans, Floats

_FAR = 3  # standard deviations beyond the table's range
_TINY = 20  # times smaller than the table's mean


def in_other_units(points: Floats, table: Floats) -> Booleans:
    """(k, d) and (n, d) to the variables that give it away, (d,). None does, unless the case is plain.

    It is plain when in one variable every point lies far outside the table's range, or when in most variables
    all the points lie on one side of that range or are tiny beside the mean, as z-scores are.
    """
    low = table.min(axis=0)
    high = table.max(axis=0)
    varies = low < high
    beyond = np.maximum(low - points, points - high).min(axis=0)
    is_far = varies & (beyond > _FAR * table.std(axis=0))

    is_aside = (points.max(axis=0) < low) | (points.min(axis=0) > high)
    largest = np.abs(points).max(axis=0)
    is_tiny = (largest > 0) & (largest * _TINY < np.abs(table.mean(axis=0)))
    is_odd = varies & (is_aside | is_tiny)
    return np.asarray(is_odd if 2 * is_odd.sum() > varies.sum() else is_far)
