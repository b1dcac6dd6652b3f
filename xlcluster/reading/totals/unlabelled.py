"""Rows that are the sum of the rows under or above them, whatever their label.

Small whole numbers often add up by chance, so a sum is believed only when chance would hardly explain it.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from xlcluster.reading.cells.grid import Positions, Values
from xlcluster.reading.totals.rounding import allowance, steps_of

_FALSE_ALARMS = 1e-3  # the most that chance may be expected to give in a whole table
_WEAKEST_LINK = 0.05  # a sum that is likelier than this lends no weight to its neighbours
_MOST_ROWS = 10_000  # in a longer table, only a grand total is looked for
_MOST_COLUMNS = 12
_MOST_LEVELS = 5  # such as town, district, state, region and nation
_FEWEST_FOR_GRAND_TOTAL = 6


class _Sum(NamedTuple):
    end: int  # its parts run from the next row up to this one, which is not among them
    chance: float
    columns: frozenset[int]  # those that add up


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
        rows = np.setdiff1d(rows, found)
    return totals


def _totals_over_parts(values: Values, steps: Values, has_subtotals: bool) -> list[int]:
    """Sums that follow one another, each with its parts, are weighed together."""
    running = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    sums = _sums(values, running, steps)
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


def _chain(row: int, sums: dict[int, _Sum]) -> list[int]:
    chain = [row]
    shared = sums[row].columns
    while (row := sums[row].end) in sums and (shared := shared & sums[row].columns):
        chain.append(row)
    return chain


def _sole_parts_total(chain: list[int], sums: dict[int, _Sum], values: Values) -> list[int]:
    """Beside other groups, a row that the next one repeats is the total of a group of one."""
    beside = (chain[0] - 2, sums[chain[-1]].end)
    return [row for row in beside if 0 <= row < len(values) - 1 and np.array_equal(values[row], values[row + 1])]


def _coarser_parts(row: int, total: _Sum, running: Values, steps: Values) -> range:
    """When the regions that make up a nation are followed by states that do too, the regions are subtotals."""
    columns = list(total.columns)
    stated = (running[row + 1] - running[row])[columns]
    again = (running[-1] - running[total.end])[columns]
    later_rows = len(running) - 1 - total.end
    is_repeated = (np.abs(again - stated) <= allowance(stated, steps[columns], later_rows)).all()
    return range(row + 1, total.end) if is_repeated and later_rows > total.end - row - 1 else range(0)


def _sums(values: Values, running: Values, steps: Values) -> dict[int, _Sum]:
    """By row, the least likely way in which it is the sum of two or more rows under it."""
    sums: dict[int, _Sum] = {}
    for row, end in _candidates(values, running, steps):
        found = _weighed(row, end, values, running, steps)
        if found.chance < (sums[row].chance if row in sums else _WEAKEST_LINK):
            sums[row] = found
    return sums


def _candidates(values: Values, running: Values, steps: Values) -> set[tuple[int, int]]:
    """Each row, with the end of its parts, that is a sum in some column that never falls below zero."""
    rows = np.arange(len(values))
    candidates: set[tuple[int, int]] = set()
    for column in np.flatnonzero((values >= 0).all(axis=0)):
        stated = values[:, column]
        wanted = running[1:, column] + stated
        ends = _nearest(running[:, column], wanted)
        parts = np.maximum(ends - rows - 1, 0)
        miss = np.abs(running[ends, column] - wanted)
        is_sum = (parts > 1) & (stated > steps[column]) & (miss <= allowance(stated, steps[column], parts * 1.0))
        candidates.update(zip(rows[is_sum].tolist(), ends[is_sum].tolist(), strict=True))
    return candidates


def _nearest(ascending: Values, wanted: Values) -> Positions:
    after = np.clip(np.searchsorted(ascending, wanted), 1, len(ascending) - 1)
    nearest: Positions = after - (wanted - ascending[after - 1] < ascending[after] - wanted)
    return nearest


def _weighed(row: int, end: int, values: Values, running: Values, steps: Values) -> _Sum:
    stated = values[row]
    parts = end - row - 1
    miss = np.abs(running[end] - running[row + 1] - stated)
    columns = np.flatnonzero((stated != 0) & (miss <= allowance(stated, steps, parts))).tolist()
    chance = float(parts * math.comb(np.count_nonzero(stated), len(columns)))  # the ways there were to succeed
    # Columns in proportion to each other add up together, so they are one witness.
    witnesses = {round(abs(stated[column]) / steps[column]): column for column in columns}
    width = 2 * miss + steps
    if chance * math.prod(width[at] / abs(stated[at]) for at in witnesses.values()) < _WEAKEST_LINK:
        chance *= math.prod(width[at] * _density(values[:, at], row, steps[at]) for at in witnesses.values())
    return _Sum(end=end, chance=chance, columns=frozenset(columns))


def _density(column: Values, row: int, step: float) -> float:
    """How thickly values lie around this one. In clustered data, a sum lands on a usual value more easily."""
    size = abs(column[row])
    reach = max(2 * step, size / 50)
    others = np.count_nonzero(np.abs(column - column[row]) <= reach) - 1
    return float(max(1 / size, others / len(column) / (2 * reach)))
