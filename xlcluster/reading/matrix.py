"""A matrix of distances to a `Table`: whole, either triangle or ragged, with or without its diagonal."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_MATRIX_ROWS
from xlcluster.reading.cells.forms import Form, any_by_column, any_by_row, is_number
from xlcluster.reading.cells.grid import Grid, Values
from xlcluster.reading.cells.wording import quoted
from xlcluster.reading.columns.numbers import NumberReader
from xlcluster.reading.layout.distances import MatrixFound, find_distances
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.layout.rows import is_remark
from xlcluster.reading.options import ReadOptions
from xlcluster.table import Holds, Table, TextColumn

_SAME = 1e-9  # of a distance, between its two cells
_FOR_TABLES_ONLY = ("columns", "exclude", "describe_by", "class_column", "levels", "missing", "missing_code")


def read_matrix(found: MatrixFound, options: ReadOptions, source: str) -> Table:
    for option in _FOR_TABLES_ONLY:
        if getattr(options, option) is not None:
            raise InputError("reading.not_for_matrix", option="--" + option.replace("_", "-"))
    square = find_distances(found.grid, found.headings) or _declared_square(found.grid, found.headings)
    square = _without_numbered_headings(square)
    if len(square) > MAX_MATRIX_ROWS:
        raise InputError("reading.matrix_too_large", count=len(square), limit=MAX_MATRIX_ROWS)
    down, across = _labels(found, square)
    cells = _aligned(_numbers(square, across, options, source))
    rows = square.rows.tolist()
    if _lacks_diagonal(cells, down, across):
        is_lower = np.isnan(cells[np.triu_indices(len(cells), 1)]).all() and not (down[0] and down[0] == across[0])
        names = _with_unlisted_item(found, square, down, across, is_lower=bool(is_lower))
        cells = np.pad(cells, ((1, 0), (0, 1)) if is_lower else ((0, 1), (1, 0)), constant_values=np.nan)
        rows = [rows[0] - 1, *rows] if is_lower else [*rows, rows[-1] + 1]
    else:
        _check_order(down, across)
        names = down if any(down) else across
    labels = [name or str(number) for number, name in enumerate(names, 1)]
    return Table(
        values=_symmetric(cells, labels),
        variables=tuple(labels),
        source_rows=tuple(rows),
        source=source,
        names=TextColumn("", tuple(labels)) if any(names) else None,
        notes=(Message("reading.as_matrix", count=len(labels)),),
        holds=Holds.DISTANCES,
    )


def _declared_square(grid: Grid, headings: Sequence[str]) -> Grid:
    """For a matrix that its shape does not give away, often for a fault that should then be named."""
    numbers = is_number(grid.forms)
    rows = np.array(
        [row for row in np.flatnonzero(any_by_row(numbers)).tolist() if not is_remark(grid, row)], dtype=np.intp
    )
    columns = np.flatnonzero(any_by_column(numbers[rows]))
    if headings and len(columns) == len(rows) + 1:  # the items are named by numbers
        columns = columns[1:]
    if len(rows) != len(columns) or not len(rows):
        raise InputError("reading.not_square", rows=len(rows), columns=len(columns))
    return grid.take_rows(rows).take_columns(columns)


def _without_numbered_headings(square: Grid) -> Grid:
    """Items that are named by numbers look like one more item, with nothing on its diagonal."""
    names = square.row_texts(0)[1:]
    if len(square) < 3 or is_number(square.forms[0, 0]) or names != square.column_texts(0)[1:]:
        return square
    inside = square.take_rows(slice(1, None)).take_columns(slice(1, None))
    are_counted = names == [str(number) for number in range(1, len(square))]
    return inside if are_counted or is_number(np.diag(inside.forms)).all() else square


def _labels(found: MatrixFound, square: Grid) -> tuple[list[str], list[str]]:
    """The names beside the square's rows and over its columns. Each is empty where there is none."""
    grid = found.grid
    rows = np.searchsorted(grid.rows, square.rows)
    columns = np.searchsorted(grid.columns, square.columns)
    down = [_name_of(grid, row, columns[0]) for row in rows]
    for above in [found.headings] if found.headings else map(grid.row_texts, range(rows[0] - 1, -1, -1)):
        across = [above[column] for column in columns]
        if all(across):
            # A DataFrame made from a bare array numbers its columns from 0.
            return down, across if across != list(map(str, range(len(across)))) else [""] * len(across)
    return down, [""] * len(columns)


def _name_of(grid: Grid, row: int, before: int) -> str:
    named = np.flatnonzero(grid.forms[row, :before] > Form.MISSING)
    return grid.text(row, named[0] if named.size else 0) if before else ""


def _numbers(square: Grid, across: Sequence[str], options: ReadOptions, source: str) -> Values:
    """NaN for an empty cell, and for any mark on the diagonal."""
    is_mark = np.eye(len(square), dtype=bool) & (square.forms == Form.TEXT)
    body = replace(square, forms=np.where(is_mark, np.uint8(Form.BLANK), square.forms))
    headings = tuple(name or str(number) for number, name in enumerate(across, 1))
    reader = NumberReader(Frame(body=body, headings=headings, source=source), options.decimal_mark)
    return np.column_stack([reader.read(column) for column in range(len(square))])


def _aligned(cells: Values) -> Values:
    """An upper triangle whose rows were pushed left goes back to its place."""
    if len(cells) > 1 and np.array_equal(~np.isnan(cells), np.tri(len(cells), dtype=bool)[::-1]):
        return np.array([np.roll(row, shift) for shift, row in enumerate(cells)])
    return cells


def _lacks_diagonal(cells: Values, down: Sequence[str], across: Sequence[str]) -> bool:
    """A triangle whose long edge holds distances, so that one item has no row and another no column."""
    lower = np.tri(len(cells), dtype=bool)
    is_triangle = any(np.array_equal(~np.isnan(cells), half) for half in (lower, lower.T))
    edge = np.diag(cells)
    if len(cells) > 2 and (edge == 1).all() and np.nanmax(np.abs(cells)) == 1:
        raise InputError("reading.similarities")
    if all(down) and all(across) and is_triangle:
        return down != across and (bool(edge.any()) or set(down) != set(across))
    # A single slip among zeros is reported as one.
    return is_triangle and 2 * int(np.count_nonzero(edge)) > len(edge)


def _with_unlisted_item(
    found: MatrixFound, square: Grid, down: list[str], across: list[str], *, is_lower: bool
) -> list[str]:
    """The names of all items. The one with no row of distances may still have a row with its name."""
    grid = found.grid
    row = int(np.searchsorted(grid.rows, square.rows[0 if is_lower else -1])) + (-1 if is_lower else 1)
    has_own_row = any(down) and 0 <= row < len(grid) and (grid.forms[row] > Form.MISSING).sum() == 1
    unlisted = across[0 if is_lower else -1] or (grid.label(row) if has_own_row else "")
    if not any(down):
        return [*across, ""] if is_lower else ["", *across]
    if is_lower:
        _check_order(down[:-1], across[1:])
        return [unlisted, *down]
    _check_order(down[1:], across[:-1])
    return [*down, unlisted]


def _check_order(down: Sequence[str], across: Sequence[str]) -> None:
    """Columns may be headed by short forms of the names, but not by the same names in another order."""
    if set(down) == set(across):
        for in_row, in_column in zip(down, across, strict=True):
            if in_row != in_column:
                raise InputError("reading.matrix_order", row=quoted(in_row), column=quoted(in_column))


def _symmetric(cells: Values, labels: Sequence[str]) -> Values:
    def refuse(key: str, faults: np.ndarray) -> None:
        for row, column in np.argwhere(faults)[:1].tolist():
            first, second = quoted(labels[row]), quoted(labels[column])
            there, back = float(cells[row, column]), float(cells[column, row])
            raise InputError(key, first=first, second=second, there=there, back=back)

    is_own = np.eye(len(cells), dtype=bool)
    refuse("reading.own_distance", is_own & (np.abs(cells) > _SAME * np.nanmax(np.abs(cells))))
    refuse("reading.negative_distance", ~is_own & (cells < 0))
    halves = (np.triu(~is_own), np.tril(~is_own))
    # Some programs fill the unused half with zeros.
    unused = next((half for half in halves if not np.nan_to_num(cells[half]).any()), None)
    if unused is not None and not np.isnan(cells[unused.T]).all():
        cells = np.where(unused, np.nan, cells)
    both = np.where(is_own, 0, np.fmax(cells, cells.T))
    refuse("reading.no_distance", np.isnan(both))
    refuse("reading.asymmetric", ~is_own & (np.abs(cells - cells.T) > _SAME * both))
    return both
