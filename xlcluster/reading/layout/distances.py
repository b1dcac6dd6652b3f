"""Recognising a matrix of distances, whose columns are not variables."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import product

import numpy as np

from xlcluster.language import InputError
from xlcluster.reading.cells.forms import MINUS, any_by_column, any_by_row, is_number, is_present
from xlcluster.reading.cells.grid import Grid, Positions, Values, distinct
from xlcluster.reading.layout.rows import is_remark
from xlcluster.reading.options import ReadOptions
from xlcluster.table import Holds

_FEWEST_ITEMS = 3
_MOST_EXTRA_ROWS = 10
_ITEMS_COMPARED = 60
_SYMMETRIC_SHARE = 0.8  # a typing slip must not turn distances into variables
_NOT_A_DIGIT = re.compile(r"\D")


class MatrixFound(InputError):
    """It ends the search for a table. A method that takes distances goes on to read them."""

    def __init__(self, grid: Grid, headings: Sequence[str]) -> None:
        super().__init__("reading.distance_matrix")
        self.grid = grid
        self.headings = headings


def stop_at_distances(grid: Grid, options: ReadOptions, headings: Sequence[str] = ()) -> None:
    """Whoever names the columns means them as variables."""
    is_declared = options.accepts == (Holds.DISTANCES,)
    if is_declared or (options.columns is None and find_distances(grid, headings) is not None):
        raise MatrixFound(grid, headings)


def find_distances(grid: Grid, headings: Sequence[str] = ()) -> Grid | None:
    """The square of cells that holds the distances, if the grid is such a matrix: whole, a triangle or ragged.

    `headings` are those of a grid that does not hold its own.
    """
    numbers = is_number(grid.forms)
    rows = np.flatnonzero(any_by_row(numbers))
    if len(rows) > len(grid.columns) + _MOST_EXTRA_ROWS:
        return None
    rows = rows[[not is_remark(grid, row) for row in rows.tolist()]]
    columns = np.flatnonzero(numbers[rows].any(axis=0))
    for top, left in product((0, 1), repeat=2):  # the items may be named by numbers
        inside = numbers[np.ix_(rows[top:], columns[left:])]
        down = rows[top:][any_by_row(inside)]
        across = columns[left:][any_by_column(inside)]
        if len(down) == len(across) >= _FEWEST_ITEMS:
            square = grid.take_rows(down).take_columns(across)
            if _holds_distances(square, _names_agree(grid, down, across, headings)):
                return square
    return None


def _names_agree(grid: Grid, down: Positions, across: Positions, headings: Sequence[str]) -> bool:
    """The same items name the rows and the columns."""
    above = headings or (grid.row_texts(down[0] - 1) if down[0] else ())
    if not above or not across[0]:
        return False
    return all(above[column] == grid.text(row, across[0] - 1) != "" for row, column in zip(down, across, strict=True))


def _holds_distances(square: Grid, names_agree: bool) -> bool:
    filled = is_number(square.forms)
    if (is_present(square.forms) & ~filled & ~np.eye(len(square), dtype=bool)).any():
        return False
    lower = np.tri(len(square), dtype=bool)
    is_triangle = np.array_equal(filled, lower) or np.array_equal(filled, lower.T)
    is_ragged = np.array_equal(filled, lower[::-1])  # an upper triangle whose rows are pushed left
    size = min(len(square), _ITEMS_COMPARED)
    if not is_triangle and any(_digits(square, at, 0 if is_ragged else at) for at in range(size)):
        return False
    values: Values = np.array([[_digits(square, row, column) for column in range(size)] for row in range(size)])
    if (values < 0).any():
        return False
    if is_triangle or is_ragged:
        return True
    below = values[np.tril_indices(size, -1)]
    above = values.T[np.tril_indices(size, -1)]
    if len(distinct(values[values > 0])) < _FEWEST_ITEMS:  # such as a table of 0 and 1
        return False
    has_one_half = (below.all() and not above.any()) or (above.all() and not below.any())
    positive = (below > 0) | (above > 0)
    return bool(names_agree or has_one_half or (below == above)[positive].mean() >= _SYMMETRIC_SHARE)


def _digits(square: Grid, row: int, column: int) -> float:
    """Enough of a number to tell its sign and whether two are equal, whatever its decimal mark. A gap is 0."""
    if not is_number(square.forms[row, column]):
        return 0
    text = square.text(row, column).lower().partition("e")[0]
    digits = _NOT_A_DIGIT.sub("", re.sub(r"([.,]\d*?)0+$", r"\1", text))
    return float(digits or 0) * (-1 if text.startswith(("-", *MINUS)) else 1)
