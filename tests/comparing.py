"""Comparing a recalculated workbook with its saved values and with the reference. It shares no logic with `verify`."""

import numpy as np

from xlcluster.format.stored import CellError
from xlcluster.notation.addresses import address

RELATIVE = 1e-9

# Figures that a workbook leaves blank for a spare cluster or variable, where the reference has 0.
_BLANK_FOR_ZERO = ("size", "mean", "deviation")
# Figures that the dynamic layout stops working out once it has converged.
_BLANK_WHEN_SETTLED = ("distance", "limit", "nearest")


class Tolerance:
    """A difference of near-equal numbers keeps few digits, so the slack is 1e-9 of a block's typical figure."""

    def __init__(self, data):
        columns = [column[~np.isnan(column)] for column in data.T]
        pairs = [(abs(np.median(column)), typical(column - np.median(column))) for column in columns if column.size]
        varying = [(middle, spread) for middle, spread in pairs if spread]
        # Data that lies far from 0 for its spread has fewer digits to begin with.
        remoteness = max([10.0, *(middle / spread for middle, spread in varying)])
        unit = min([1.0, *(spread for _, spread in varying)])
        self._relative = RELATIVE * max(1.0, remoteness / 1e4)
        self._dust = 1e-14 * min(remoteness, 1e8) * unit

    def slack(self, figures):
        return self._relative * typical(np.asarray(figures, dtype=float)) + self._dust


def typical(figures):
    sizes = np.abs(figures)
    sizes = np.sort(sizes[(sizes > 0) & (sizes < 1e139)])
    return float(sizes[(len(sizes) - 1) * 3 // 4]) if sizes.size else 0.0


def is_close(wanted, found, slack):
    if type(wanted) is float and type(found) is float:
        return abs(wanted - found) <= RELATIVE * abs(wanted) + slack
    return (type(wanted) is type(found) and wanted == found) or (wanted == "" and found is None)


def stale_cells(document, values, tolerance):
    """A line for each formula whose saved value is not what it gives."""
    stored = document.stored
    for sheet in values:
        formulas = stored.formulas[sheet]
        saved = stored.values[sheet]
        differing = {cell for cell in formulas if saved[cell] != values[sheet].get(cell)}
        if not differing:
            continue
        for entry, cells in document.map.now.items():
            if cells.sheet != sheet or entry.kind != "formula":
                continue
            own = [cell for cell in cells.area.cells() if cell in differing]
            if not own:
                continue
            differing.difference_update(own)
            slack = tolerance.slack([value for value in stored.cells(cells) if type(value) is float])
            for cell in own:
                if not is_close(saved[cell], values[sheet].get(cell), slack):
                    yield _line(stored, values, sheet, cell, entry.title, saved[cell])
        yield from (_line(stored, values, sheet, cell, "not on the map", saved[cell]) for cell in differing)


def wrong_cells(document, values, tolerance, expected):
    """A line for each cell that differs from the reference's array of the same meaning or name."""
    stored = document.stored
    for entry, cells in document.map.now.items():
        for key in {entry.meaning, entry.name} & expected.keys():
            wanted = _part(expected[key], entry)
            slack = tolerance.slack(expected[key])
            is_filled = entry.filled.mask(*wanted.shape).ravel().tolist()
            found = stored.cells(cells, values)
            for cell, filled, figure, value in zip(
                cells.area.cells(), is_filled, wanted.ravel().tolist(), found, strict=True
            ):
                if not filled or figure != figure or is_close(figure, value, slack):
                    continue
                if value not in ("", None) or not _may_be_blank(key, figure, expected):
                    yield _line(stored, values, cells.sheet, cell, key, figure)


def error_cells(document, values):
    """A line for each error, other than the #N/A that hides a point from a chart."""
    stored = document.stored
    for sheet, cells in values.items():
        for cell, value in cells.items():
            if type(value) is CellError and not (value.code == "#N/A" and "NA()" in stored.formulas[sheet][cell]):
                yield _line(stored, values, sheet, cell, "error", "no error")


def _part(array, entry):
    """The entry's rectangle of its block's array."""
    array = np.asarray(array, dtype=float)
    if array.ndim < 2:
        array = array.reshape((1, -1) if entry.axes.startswith("-") else (-1, 1))
    top, left = entry.origin
    return array[top : top + entry.area.height, left : left + entry.area.width]


def _may_be_blank(key, figure, expected):
    word, _, numbers = key.rstrip(")").partition("(")
    if word not in _BLANK_WHEN_SETTLED or not numbers:
        return word in _BLANK_FOR_ZERO and figure == 0
    *run, iteration = numbers.split(",")
    return expected.get(f"converged({','.join([*run, str(int(iteration) - 1)])})") == 1


def _line(stored, values, sheet, cell, what, wanted):
    formula = stored.formulas[sheet].get(cell, "")[:200]
    return f"{sheet}!{address(*cell)} ({what}): {values[sheet].get(cell)!r}, not {wanted!r}; ={formula}"
