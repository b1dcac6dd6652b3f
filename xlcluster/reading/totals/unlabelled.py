"""Rows that are the sum of the rows under or above them, whatever their label.

Small whole numbers often add up by chance, so a sum is believed only when chance would hardly explain it.
"""

from __future__ import annotations

import math

import numpy as np

from xlcluster.reading.cells.grid import Values
from xlcluster.reading.totals.rounding import allowance, steps_of
from xlcluster.reading.totals.sums import Sum, find_sums

_FALSE_ALARMS = 1e-3  # the most that chance may be expected to give in a whole table
_MOST_ROWS = 10_000  # in a longer table, only a grand total is looked for
_MOST_COLUMNS = 12
_MOST_LEVELS = 5  # such as town, district, state, region and nation
_FEWEST_FOR_GRAND_TOTAL = 6


def unlabelled_totals(values: Values) -> list[int]:
    """`values` is rows by columns, with NaN for a gap."""
    values = np.nan_to_num(values)
    found = []
    if len(values) <= _MOST_ROWS:
        # Columns with large numbers prove the most, and rates, which do not add up, are seldom among them.
        steps = steps_of(values)
        best = np.argsort(-np.abs(values).sum(axis=0) / steps, kind="stable")[:_MOST_COLUMNS]
        found = _nested_totals(values[:, best], steps[best])
    rest = np.delete(np.arange(len(values)), found)
    return sorted({*found, *rest[_grand_totals(values[rest] if found else values)].tolist()})


def _grand_totals(values: Values) -> list[int]:
    """A first or last row that is exactly the sum of all the others, in every column."""
    if len(values) < _FEWEST_FOR_GRAND_TOTAL or values.shape[1] < 2:
        return []
    half = values.sum(axis=0) / 2
    ends = [row for row in (0, len(values) - 1) if np.allclose(values[row], half, rtol=1e-6, atol=0)]
    return ends if ends and half.all() and (np.count_nonzero(values, axis=0) > 3).all() else []


def _nested_totals(values: Values, steps: Values) -> list[int]:
    """Once the districts are set aside, the nation is the sum of the rows next to it."""
    rows = np.flatnonzero(values.any(axis=1))
    totals: list[int] = []
    for _ in range(_MOST_LEVELS):
        found: list[int] = []
        for order in (rows, rows[::-1]):
            found += order[_totals_over_parts(values[order], steps, has_subtotals=bool(totals))].tolist()
        if not found:
            break
        totals += found
        rows = rows[~np.isin(rows, found)]
    return totals


def _totals_over_parts(values: Values, steps: Values, has_subtotals: bool) -> list[int]:
    """Sums that follow one another, each with its parts, are weighed together."""
    running = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    sums = find_sums(values, running, steps)
    believed: set[int] = set()
    for first in sorted(sums):
        if first in believed:
            continue
        chain = _chain(first, sums)
        # Sums could begin at any row and run either way, unless they cover the table, or all but its grand total.
        covers_all = first <= 1 and sums[chain[-1]].end == len(values)
        alarms = (2 if covers_all else 2 * len(values)) * math.prod(sums[row].chance for row in chain)
        if alarms < _FALSE_ALARMS or (covers_all and has_subtotals):
            believed.update(chain)
            believed.update(_coarser_parts(chain[-1], sums[chain[-1]], running, steps))
            believed.update(_sole_parts_total(chain, sums, values))
    return sorted(believed)


def _chain(row: int, sums: dict[int, Sum]) -> list[int]:
    chain = [row]
    shared = sums[row].columns
    while (row := sums[row].end) in sums and (shared := shared & sums[row].columns):
        chain.append(row)
    return chain


def _sole_parts_total(chain: list[int], sums: dict[int, Sum], values: Values) -> list[int]:
    """Beside other groups, a row that the next one repeats is the total of a group of one."""
    beside = (chain[0] - 2, sums[chain[-1]].end)
    return [row for row in beside if 0 <= row < len(values) - 1 and np.array_equal(values[row], values[row + 1])]


def _coarser_parts(row: int, total: Sum, running: Values, steps: Values) -> range:
    """When the regions that make up a nation are followed by states that do too, the regions are subtotals."""
    columns = list(total.columns)
    stated = (running[row + 1] - running[row])[columns]
    again = (running[-1] - running[total.end])[columns]
    later_rows = len(running) - 1 - total.end
    is_repeated = (np.abs(again - stated) <= allowance(stated, steps[columns], later_rows)).all()
    return range(row + 1, total.end) if is_repeated and later_rows > total.end - row - 1 else range(0)
