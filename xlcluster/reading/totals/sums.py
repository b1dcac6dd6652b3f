"""Rows that equal the sum of the rows under them, and how easily chance would give each such sum."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from xlcluster.reading.cells.grid import Positions, Values
from xlcluster.reading.totals.rounding import allowance

_WEAKEST = 0.05  # a sum that is likelier than this is no evidence at all
_SAMPLE_ROWS = 200


class Sum(NamedTuple):
    end: int  # its parts run from the next row up to this one, which is not among them
    chance: float
    columns: frozenset[int]  # those that add up


def find_sums(values: Values, running: Values, steps: Values) -> dict[int, Sum]:
    """By row, the least likely way in which it is the sum of two or more rows under it.

    `values` is rows by columns, `running` the sum of the rows before each row, and `steps` each column's step.
    """
    rows, ends = _candidates(values, running, steps)
    stated = np.abs(values[rows])
    parts = ends - rows - 1.0
    miss = np.abs(running[ends] - running[rows + 1] - values[rows])
    # Over one number and some gaps, a row merely resembles its neighbour.
    filled = np.vstack([np.zeros(values.shape[1]), (values != 0).cumsum(axis=0)])
    is_telling = (stated > 0) & (filled[ends] - filled[rows + 1] > 1)
    adds_up = is_telling & (miss <= allowance(stated, steps, parts[:, None]))
    widths = 2 * miss + steps  # of the target that each sum hit
    choices = list(map(math.comb, is_telling.sum(axis=1), adds_up.sum(axis=1)))
    tries = parts * choices
    at_best = tries * np.divide(widths, stated, out=np.ones_like(widths), where=adds_up).prod(axis=1)
    sums: dict[int, Sum] = {}
    for at in np.flatnonzero(at_best < _WEAKEST):
        row = int(rows[at])
        columns = np.flatnonzero(adds_up[at])
        hits = widths[at, columns] * _densities(values[:, columns], row, steps[columns])
        chance = float(tries[at] * np.minimum(hits, 1).prod())
        if chance < (sums[row].chance if row in sums else _WEAKEST):
            sums[row] = Sum(end=int(ends[at]), chance=chance, columns=frozenset(columns.tolist()))
    return sums


def _candidates(values: Values, running: Values, steps: Values) -> tuple[Positions, Positions]:
    """The rows that are a sum in some column that never falls below zero, and where their parts end."""
    rows = np.arange(len(values))
    found = [np.empty(0, np.intp)]
    for column in np.flatnonzero((values >= 0).all(axis=0)):
        stated = values[:, column]
        wanted = running[1:, column] + stated
        ends = _nearest(running[:, column], wanted)
        parts = np.maximum(ends - rows - 1.0, 0)
        miss = np.abs(running[ends, column] - wanted)
        is_sum = (parts > 1) & (stated > steps[column]) & (miss <= allowance(stated, steps[column], parts))
        found.append((rows * len(running) + ends)[is_sum])  # as one number, so that repeats are easy to drop
    return np.divmod(np.unique(np.concatenate(found)), len(running))


def _nearest(ascending: Values, wanted: Values) -> Positions:
    after = np.clip(np.searchsorted(ascending, wanted), 1, len(ascending) - 1)
    nearest: Positions = after - (wanted - ascending[after - 1] < ascending[after] - wanted)
    return nearest


def _densities(values: Values, row: int, steps: Values) -> Values:
    """For each column, how thickly chance sums would fall around the row's value, given the columns before it."""
    size = np.abs(values[row])
    # In clustered data, a sum lands on a usual value more easily.
    reach = np.maximum(2 * steps, size / 50)
    neighbours = (np.abs(values - values[row]) <= reach).sum(axis=0) - 1
    crowding = neighbours / len(values) / (2 * reach)
    densities: Values = np.maximum(crowding, 1 / np.minimum(size, np.maximum(_leeway(values, row), steps)))
    return densities


def _leeway(values: Values, row: int) -> Values:
    """How far each column of the row could stray from what the columns before it imply.

    Columns that move together, such as one year and the next, add up together, and so prove little more than one.
    """
    sample = values[:: len(values) // _SAMPLE_ROWS + 1]
    sample = sample[sample.any(axis=1)]
    shares = sample / np.abs(sample).sum(axis=1, keepdims=True)
    leeway = np.full(values.shape[1], np.inf)
    for column in range(1, values.shape[1]):
        weights = np.linalg.lstsq(shares[:, :column], shares[:, column], rcond=None)[0]
        errors = np.abs(shares[:, column] - shares[:, :column] @ weights)
        leeway[column] = 2 * np.median(errors) * np.abs(values[row]).sum() if len(errors) else 0
    return leeway
