"""When two values count as the same."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from xlcluster.format.stored import Value
from xlcluster.limits import FAR
from xlcluster.measures.arrays import Floats

RELATIVE = 1e-9

_MOST_NOISE = 1e-3


def agree(expected: Value, found: Value, slack: float = 0.0, relative: float = RELATIVE) -> bool:
    if type(expected) is float and type(found) is float:
        return abs(expected - found) <= relative * abs(expected) + slack
    if is_blank(expected):
        return is_blank(found)
    return type(expected) is type(found) and expected == found


def is_blank(value: Value) -> bool:
    return value is None or value == ""


class Slack:
    """How far apart two correct calculations of a figure near 0 can be.

    A difference of two near-equal numbers keeps few digits, so 1e-9 of the figure itself would be too strict. This
    allows 1e-9 of a typical figure in the same block, and more for data that lies far from 0 for its spread.
    """

    def __init__(self, data: Floats, is_scaled: bool) -> None:
        known = data[:, ~np.isnan(data).all(axis=0)]
        middle = np.nanmedian(known, axis=0) if known.size else np.zeros(0)
        spreads = np.array([_typical(column) for column in (known - middle).T])
        varying = spreads > 0
        remoteness = (np.abs(middle[varying]) / spreads[varying]).max(initial=0)
        self._noise = min(RELATIVE * max(1.0, remoteness / 1e4), _MOST_NOISE)
        # For a block that is all rounding dust, such as the mean of z-scores.
        unit = 1.0 if is_scaled else min(1.0, spreads[varying].min(initial=1))
        self._floor = (1e-12 * unit**2 + 1e-14 * unit) * self._noise / RELATIVE
        # A mean is off by a few of its last digits, and scaling passes that on in units of the spread.
        self._floor += 1e-14 * unit * min(remoteness, 1e8)
        # Undoing the scaling adds the mean back, whose last digits one huge outlier can make coarse.
        self.of_unscaling = float(8 * np.spacing(np.abs(np.nanmean(known, axis=0)).max())) if known.size else 0.0

    def among(self, block: Iterable[Value]) -> float:
        numbers = np.array([value for value in block if type(value) is float and value != FAR], dtype=float)
        return float(self._noise * _typical(numbers) + self._floor)


def _typical(values: Floats) -> float:
    """The upper quartile, which ignores both rounding dust and a few outliers."""
    sizes = np.abs(values[np.abs(values) > 0])
    return float(np.quantile(sizes, 0.75, method="lower")) if sizes.size else 0.0
