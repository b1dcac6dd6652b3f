"""Telling one table from several on the same sheet."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from xlcluster.reading.cells.forms import Form, any_by_row, is_meant_as_number, is_word
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.layout.header import top_of_headings
from xlcluster.reading.layout.numbered import are_years
from xlcluster.reading.layout.rows import is_remark


def holds_table(grid: Grid) -> bool:
    """Some column has two numbers, other than in lines such as `Year: 2020`."""
    numbers = is_meant_as_number(grid.forms)
    rows = [row for row in np.flatnonzero(numbers.any(axis=1))[:200] if not is_remark(grid, row)]
    return bool((numbers[rows].sum(axis=0) >= 2).any())


def find_regions(grid: Grid) -> list[Grid]:
    parts = [table for side in _side_by_side(grid) for table in _stacked(side)]
    tables = [part for part in parts if holds_table(part)]
    return [part for part in parts if holds_table(part) or any(_is_stub_of(part, table) for table in tables)]


def _is_stub_of(part: Grid, table: Grid) -> bool:
    """One headed row across a table's own columns may be its data, and is not skipped as a note."""
    numbers = is_meant_as_number(part.forms)
    row = int(any_by_row(numbers).argmax())
    is_headed = row > 0 and is_word(part.forms[row - 1, numbers[row]]).all() and not is_remark(part, row)
    return bool(is_headed) and np.array_equal(part.columns, table.columns)


def _stacked(grid: Grid) -> list[Grid]:
    """A table starts where headings, set apart by a blank row or a title, stand over numbers."""
    numbers = is_meant_as_number(grid.forms)
    has_numbers = any_by_row(numbers)
    set_apart = (np.diff(grid.rows) > 1) | ~has_numbers[:-1]
    after_numbers = np.cumsum(has_numbers)[:-2] > 0
    starts = [0]
    for row in (np.flatnonzero(set_apart[:-1] & has_numbers[2:] & after_numbers) + 1).tolist():
        below = numbers[row + 1]
        if has_numbers[row]:
            is_header = below.sum() > 1 and are_years(grid, row, below)
        else:
            filled = np.count_nonzero(grid.forms[row])
            is_header = 2 * is_word(grid.forms[row, below]).sum() > below.sum() and (filled > 1 or len(below) < 3)
        if is_header and not is_remark(grid, row) and (top := top_of_headings(grid, row)) > starts[-1]:
            starts.append(top)
    return [grid.take_rows(slice(top, end)).trimmed() for top, end in pairwise([*starts, len(grid)])]


def _side_by_side(grid: Grid) -> list[Grid]:
    """A blank column parts two tables only if their rows differ or their headings repeat."""
    edges = [0, *(np.flatnonzero(np.diff(grid.columns) > 1) + 1), len(grid.columns)]
    if len(edges) == 2:
        return [grid]
    sides = [grid.take_columns(slice(left, right)).trimmed() for left, right in pairwise(edges)]
    tables = [side for side in sides if holds_table(side)]
    return sides if any(_are_separate(*pair) for pair in pairwise(tables)) else [grid]


def _are_separate(left: Grid, right: Grid) -> bool:
    if min(len(left.columns), len(right.columns)) < 2:
        return False
    if _has_names(left) and not _has_names(right) and _lies_beside(right, left):
        return False  # the blank column only spaces out one table, or is kept for footnotes
    rows = [side.rows[is_meant_as_number(side.forms).any(axis=1)] for side in (left, right)]
    if abs(rows[0][0] - rows[1][0]) + abs(rows[0][-1] - rows[1][-1]) > 1:
        return True
    headings = [_words_above(side, int(numbered[0])) for side, numbered in zip((left, right), rows, strict=True)]
    return len(headings[0]) > 1 and headings[0] == headings[1]


def _lies_beside(grid: Grid, other: Grid) -> bool:
    """Most rows of numbers are common to both."""
    rows = [set(side.rows[any_by_row(is_meant_as_number(side.forms))].tolist()) for side in (grid, other)]
    return 4 * len(rows[0] & rows[1]) >= 3 * len(rows[0] | rows[1])


def _has_names(grid: Grid) -> bool:
    """Some column has words beside most rows of numbers."""
    forms = grid.forms[any_by_row(is_meant_as_number(grid.forms))]
    return bool((2 * is_word(forms).sum(axis=0) > len(forms)).any())


def _words_above(grid: Grid, number: int) -> set[str]:
    above = np.flatnonzero(grid.rows < number)[-1:]
    return set(grid.cells[above][grid.forms[above] == Form.TEXT])
