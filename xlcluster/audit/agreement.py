"""When two values count as the same."""

from __future__ import annotations

import numpy as np

from xlcluster.audit.stored import CellError, Value
from xlcluster.grid.blocks import NOT_AVAILABLE, Block
from xlcluster.reference.geometry import Floats

RELATIVE = 1e-9


def expected_value(block: Block, cell: object) -> Value:
    if isinstance(cell, str):
        return cell
    assert isinstance(cell, int | float)
    if cell == cell:
        return float(cell)
    return CellError("#N/A") if block.blank == NOT_AVAILABLE else ""


def agree(expected: Value, found: Value, slack: float = 0.0, relative: float = RELATIVE) -> bool:
    if type(expected) is float and type(found) is float:
        return abs(expected - found) <= relative * abs(expected) + slack
    return type(expected) is type(found) and expected == found or expected == "" and found is None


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
        self._noise = RELATIVE * max(1.0, (np.abs(middle[varying]) / spreads[varying]).max(initial=0) / 1e4)
        # For a block that is all rounding dust, such as the mean of z-scores.
        unit = 1.0 if is_scaled else min(1.0, spreads[varying].min(initial=1))
        self._floor = (1e-12 * unit**2 + 1e-14 * unit) * self._noise / RELATIVE

    def of(self, block: Block) -> float:
        if block.look in ("count", "cluster") or block.values.dtype == object:
            return 0.0
        return self._noise * _typical(block.values) + self._floor


def _typical(values: Floats) -> float:
    """The upper quartile, which ignores both rounding dust and a few outliers."""
    sizes = np.abs(values[np.abs(values) > 0])
    return float(np.quantile(sizes, 0.75, method="lower")) if sizes.size else 0.0
