"""How far a published total may be from the sum of its parts."""

from __future__ import annotations

import numpy as np

from xlcluster.reading.cells.grid import Values

ROUNDING = 0.005  # at most, as a share of the total: it was summed before its parts were rounded
_FLOATING_POINT = 1e-9
_MOST_DECIMALS = 6
_SAMPLE_ROWS = 2000


def steps_of(values: Values) -> Values:
    """For each column, the step that all its values are multiples of, such as 0.01, 1 or 50."""
    sample = np.abs(np.nan_to_num(values[:: len(values) // _SAMPLE_ROWS + 1]))
    return np.array([_step(column) for column in sample.T])


def allowance(stated: Values, steps: Values | float, parts: Values | int) -> Values:
    """What rounding can explain when so many `parts` are summed."""
    size = np.abs(stated)
    allowed: Values = np.minimum(steps * np.sqrt(parts), ROUNDING * size) + _FLOATING_POINT * size
    return allowed


def _step(column: Values) -> float:
    for decimals in range(_MOST_DECIMALS + 1):
        scaled = column * 10**decimals
        whole = np.round(scaled)
        if 0 < whole.max(initial=0) < 2**53 and np.abs(scaled - whole).max() < 1e-4:
            return float(np.gcd.reduce(whole.astype(np.int64)) / 10**decimals)
    return float(column.max(initial=0)) * _FLOATING_POINT or 1.0
