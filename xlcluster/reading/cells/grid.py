"""A rectangle of cells that remembers where each came from."""

from __future__ import annotations

import datetime
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import InputError
from xlcluster.limits import MAX_ROWS, MAX_SOURCE_CELLS
from xlcluster.reading.cells.addresses import Bounds, address
from xlcluster.reading.cells.forms import Form, Forms, Mask, any_by_column, any_by_row, forms_of
from xlcluster.reading.cells.wording import tidy

Positions = NDArray[np.intp]
Values = NDArray[np.float64]
Picks = slice | Sequence[int] | NDArray[Any]
UNSAVED = object()  # stands for a formula with no saved value
MAX_LINES = MAX_ROWS + 1000  # room for titles and notes
LONG_CODE = 10**15  # a spreadsheet would lose the last digits of a whole number from here up
MAX_COLUMNS = 2**14  # as in a spreadsheet


@dataclass(frozen=True, kw_only=True)
class Grid:
    cells: NDArray[np.object_]  # stripped text; empty where the number is in `stored`
    forms: Forms
    stored: Values
    rows: Positions  # as a spreadsheet numbers them
    columns: Positions
    ends: Positions | None = None  # in delimited text, the last column that each row wrote

    def __len__(self) -> int:
        return len(self.rows)

    def take_rows(self, which: Picks) -> Grid:
        return Grid(
            cells=self.cells[which],
            forms=self.forms[which],
            stored=self.stored[which],
            rows=self.rows[which],
            columns=self.columns,
            ends=None if self.ends is None else self.ends[which],
        )

    def take_columns(self, which: Picks) -> Grid:
        return replace(
            self,
            cells=self.cells[:, which],
            forms=self.forms[:, which],
            stored=self.stored[:, which],
            columns=self.columns[which],
        )

    def trimmed(self) -> Grid:
        """Without blank rows and columns, whose places still show as jumps in the numbering."""
        rows = any_by_row(self.forms)
        columns = any_by_column(self.forms)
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
        cells: list[str] = self.cells[:, column].tolist()
        joined = "".join(cells)
        is_tidy = joined.isprintable() and "  " not in joined  # the usual case, and far quicker to tell
        return cells if is_tidy else list(map(tidy, cells))

    def label(self, row: int) -> str:
        """The row's first cell that is not blank."""
        return self.text(row, int((self.forms[row] != Form.BLANK).argmax()))

    def name(self, row: int) -> str:
        """The row's first words, or else its label."""
        worded = np.flatnonzero(self.forms[row] == Form.TEXT)
        return self.text(row, worded[0]) if worded.size else self.label(row)

    def counts_rows(self, column: int) -> bool:
        """The column is 1, 2, 3… or 0, 1, 2…"""
        texts = self.column_texts(column)
        return any(texts == [str(first + row) for row in range(len(texts))] for first in (0, 1))

    def follows_gap(self, row: int) -> bool:
        return row > 0 and bool(self.rows[row] - self.rows[row - 1] > 1)

    @property
    def span(self) -> str:
        return f"{address(self.rows[0], self.columns[0])}:{address(self.rows[-1], self.columns[-1])}"


def distinct(values: Values) -> Values:
    """In order, without the gaps."""
    return np.unique(values[~np.isnan(values)])


def check_size(rows: int, columns: int = 1) -> None:
    if rows > MAX_LINES:
        raise InputError("reading.too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("reading.too_many_columns", limit=MAX_COLUMNS)
    check_cell_count(rows * columns)


def check_cell_count(count: int) -> None:
    if count > MAX_SOURCE_CELLS:
        raise InputError("reading.too_many_cells", limit=MAX_SOURCE_CELLS)


def grid_of_text(rows: Iterable[Sequence[str]], top: int, left: int) -> Grid:
    """`rows` may differ in length. The first is row `top` of the file, and each begins at column `left`."""
    numbers: list[int] = []
    lengths: list[int] = []

    def filled_rows() -> Iterator[Sequence[str]]:
        for number, row in enumerate(rows, top):
            if any(row):
                numbers.append(number)
                lengths.append(len(row))
                if len(numbers) > MAX_LINES or len(row) > MAX_COLUMNS:
                    break
                yield row

    cells = np.fromiter(map(str.strip, chain.from_iterable(filled_rows())), object)
    shape = len(numbers), max(lengths, default=0)
    check_size(*shape)
    counts = np.array(lengths, np.intp)
    written = np.arange(shape[1]) < counts[:, None]
    return Grid(
        cells=_spread(cells, written, ""),
        # Stored by column, a tall table is far quicker to sum or search, in either direction.
        forms=np.asfortranarray(_spread(forms_of(cells), written, Form.BLANK)),
        stored=np.broadcast_to(np.nan, shape),
        rows=np.array(numbers, np.intp),
        columns=np.arange(shape[1]) + left,
        ends=counts + left - 1,
    )


def grid_of_numbers(values: Values) -> Grid:
    return Grid(
        cells=np.broadcast_to(np.array("", object), values.shape),
        forms=np.where(np.isnan(values), np.uint8(Form.BLANK), np.uint8(Form.STORED)),
        stored=values,
        rows=np.arange(len(values)) + 1,
        columns=np.arange(values.shape[1]) + 1,
    )


def grid_of_objects(rows: Sequence[Sequence[object]], numbers: Sequence[int], left: int = 1) -> Grid:
    """`rows` are equally long."""
    shape = len(rows), len(rows[0]) if rows else 0
    flat = [cell if type(cell) is float else _plain(cell) for row in rows for cell in row]
    stored = np.array([cell if isinstance(cell, float) else np.nan for cell in flat]).reshape(shape)
    texts = [cell if isinstance(cell, str) else "" for cell in flat]
    forms = forms_of(texts)
    forms[np.array([cell is UNSAVED for cell in flat], bool)] = Form.UNSAVED
    forms[~np.isnan(stored).ravel()] = Form.STORED
    return Grid(
        cells=np.fromiter(texts, object, len(texts)).reshape(shape),
        forms=forms.reshape(shape),
        stored=stored,
        rows=np.array(numbers, np.intp),
        columns=np.arange(shape[1]) + left,
    )


def side_by_side(grids: Sequence[Grid]) -> Grid:
    """`grids` have the same rows."""
    return Grid(
        cells=np.hstack([grid.cells for grid in grids]),
        forms=np.hstack([grid.forms for grid in grids]),
        stored=np.hstack([grid.stored for grid in grids]),
        rows=grids[0].rows,
        columns=np.hstack([grid.columns for grid in grids]),
    )


def cropped(grid: Grid, bounds: Bounds) -> Grid:
    rows = slice(np.searchsorted(grid.rows, bounds.top), np.searchsorted(grid.rows, bounds.bottom, "right"))
    columns = slice(np.searchsorted(grid.columns, bounds.left), np.searchsorted(grid.columns, bounds.right, "right"))
    return grid.take_rows(rows).take_columns(columns)


def _spread(flat: NDArray[Any], written: Mask, blank: object) -> NDArray[Any]:
    """The cells in their places, with `blank` where a short row wrote nothing."""
    if len(flat) == written.size:
        return flat.reshape(written.shape)
    spread = np.full(written.shape, blank, flat.dtype)
    spread[written] = flat
    return spread


def _plain(cell: object) -> object:
    """A float, a string or UNSAVED."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):  # the gaps of pandas
        return math.nan
    if cell is UNSAVED:
        return cell
    if isinstance(cell, int | np.integer) and (isinstance(cell, bool) or abs(int(cell)) >= LONG_CODE):
        return str(cell)  # a long identifier keeps every digit
    if not isinstance(cell, str | np.timedelta64) and isinstance(cell, Real | Decimal):
        return float(cell)
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).replace("\0", "").strip()
