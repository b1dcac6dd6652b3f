"""A rectangle of cells that remembers where each came from."""

from __future__ import annotations

import datetime
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import InputError
from xlcluster.limits import MAX_ROWS, MAX_SOURCE_CELLS
from xlcluster.reading.cells.addresses import Bounds, address
from xlcluster.reading.cells.forms import Form, Forms, any_by_row, forms_of
from xlcluster.reading.cells.wording import tidy

Positions = NDArray[np.intp]
Picks = slice | Sequence[int] | NDArray[Any]
UNSAVED = object()  # stands for a formula with no saved value
MAX_LINES = MAX_ROWS + 1000  # room for titles and notes
MAX_COLUMNS = 2**14  # as in a spreadsheet


@dataclass(frozen=True)
class Grid:
    cells: NDArray[np.object_]  # stripped text; empty where the number is in `stored`
    forms: Forms
    stored: NDArray[np.float64]
    rows: Positions  # as a spreadsheet numbers them
    columns: Positions
    ends: Positions | None = None  # in delimited text, the last column that each row wrote

    def __len__(self) -> int:
        return len(self.rows)

    def take_rows(self, which: Picks) -> Grid:
        ends = None if self.ends is None else self.ends[which]
        return Grid(self.cells[which], self.forms[which], self.stored[which], self.rows[which], self.columns, ends)

    def take_columns(self, which: Picks) -> Grid:
        cells, forms, stored = self.cells[:, which], self.forms[:, which], self.stored[:, which]
        return replace(self, cells=cells, forms=forms, stored=stored, columns=self.columns[which])

    def trimmed(self) -> Grid:
        """Without blank rows and columns, whose places still show as jumps in the numbering."""
        rows, columns = any_by_row(self.forms), any_by_row(self.forms.T)
        grid = self if rows.all() else self.take_rows(rows)
        return grid if columns.all() else grid.take_columns(columns)

    def text(self, row: int, column: int) -> str:
        if self.forms[row, column] == Form.STORED:
            return f"{self.stored[row, column]:.15g}"
        return tidy(self.cells[row, column])

    def row_texts(self, row: int) -> list[str]:
        return [self.text(row, column) for column in range(len(self.columns))]

    def column_texts(self, column: int) -> list[str]:
        if (self.forms[:, column] == Form.STORED).any():
            return [self.text(row, column) for row in range(len(self))]
        return list(map(tidy, self.cells[:, column]))

    def label(self, row: int) -> str:
        """The row's first cell that is not blank."""
        return self.text(row, int((self.forms[row] != Form.BLANK).argmax()))

    def follows_gap(self, row: int) -> bool:
        return row > 0 and bool(self.rows[row] - self.rows[row - 1] > 1)

    @property
    def span(self) -> str:
        return f"{address(self.rows[0], self.columns[0])}:{address(self.rows[-1], self.columns[-1])}"


def check_size(rows: int, columns: int = 1) -> None:
    if rows > MAX_LINES:
        raise InputError("reading.too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("reading.too_many_columns", limit=MAX_COLUMNS)
    check_cell_count(rows * columns)


def check_cell_count(count: int) -> None:
    if count > MAX_SOURCE_CELLS:
        raise InputError("reading.too_many_cells", limit=MAX_SOURCE_CELLS)


def grid_of_text(numbered_rows: Iterable[tuple[int, Sequence[str]]], left: int = 1) -> Grid:
    flat: list[str] = []
    numbers, lengths = [], []
    for number, row in numbered_rows:
        if any(row):
            flat.extend(map(str.strip, row))
            numbers.append(number)
            lengths.append(len(row))
            if len(numbers) > MAX_LINES or len(row) > MAX_COLUMNS:
                break
    shape = len(numbers), max(lengths, default=0)
    check_size(*shape)
    counts = np.array(lengths, np.intp)
    written = np.arange(shape[1]) < counts[:, None]
    cells, forms = np.full(shape, "", object), np.zeros(shape, np.uint8)
    cells[written] = np.fromiter(flat, object, len(flat))
    forms[written] = forms_of(flat)
    nothing_stored = np.broadcast_to(np.nan, shape)
    rows = np.array(numbers, np.intp)
    return Grid(cells, forms, nothing_stored, rows, np.arange(shape[1]) + left, counts + left - 1)


def grid_of_numbers(values: NDArray[np.float64]) -> Grid:
    forms = np.where(np.isnan(values), np.uint8(Form.BLANK), np.uint8(Form.STORED))
    cells = np.broadcast_to(np.array("", object), values.shape)
    return Grid(cells, forms, values, np.arange(len(values)) + 1, np.arange(values.shape[1]) + 1)


def grid_of_objects(rows: Sequence[Sequence[object]], numbers: Sequence[int], left: int = 1) -> Grid:
    """`rows` are equally long."""
    shape = len(rows), len(rows[0]) if rows else 0
    flat = [cell if type(cell) is float else _plain(cell) for row in rows for cell in row]
    stored = np.array([cell if isinstance(cell, float) else np.nan for cell in flat]).reshape(shape)
    texts = [cell if isinstance(cell, str) else "" for cell in flat]
    forms = forms_of(texts)
    forms[np.array([cell is UNSAVED for cell in flat], bool)] = Form.UNSAVED
    forms[~np.isnan(stored).ravel()] = Form.STORED
    cells = np.fromiter(texts, object, len(texts)).reshape(shape)
    return Grid(cells, forms.reshape(shape), stored, np.array(numbers, np.intp), np.arange(shape[1]) + left)


def cropped(grid: Grid, bounds: Bounds) -> Grid:
    rows = np.searchsorted(grid.rows, bounds.top), np.searchsorted(grid.rows, bounds.bottom, "right")
    columns = np.searchsorted(grid.columns, bounds.left), np.searchsorted(grid.columns, bounds.right, "right")
    return grid.take_rows(slice(*rows)).take_columns(slice(*columns))


def _plain(cell: object) -> object:
    """A float, a string or UNSAVED."""
    if cell is None:
        return math.nan
    if cell is UNSAVED:
        return cell
    if isinstance(cell, int | np.integer) and (isinstance(cell, bool) or abs(int(cell)) >= 10**15):
        return str(cell)  # a long identifier keeps every digit
    if not isinstance(cell, str | np.timedelta64) and isinstance(cell, Real | Decimal):
        return float(cell)
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).replace("\0", "").strip()
