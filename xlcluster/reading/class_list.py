"""The names of a class, from a list or a table."""

from __future__ import annotations

import re

import numpy as np

from xlcluster.language import InputError
from xlcluster.reading.cells.addresses import EVERYTHING
from xlcluster.reading.cells.forms import Form, is_number
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.vocabulary import FIRST_NAME, FULL_NAME, STUDENT, SURNAME
from xlcluster.reading.cells.wording import words
from xlcluster.reading.files import FilePath, file_name, is_spreadsheet, read_bytes
from xlcluster.reading.text.decoding import decode
from xlcluster.reading.text.delimited import read_delimited, text_lines
from xlcluster.reading.text.delimiters import MARKS, ONE_COLUMN

_TITLE_ROWS = 20


def read_names(path: FilePath) -> list[str]:
    content = read_bytes(path)
    name = file_name(path)
    grids = _sheets(content, name) if is_spreadsheet(content) else [_text_grid(decode(content, name, None)[0])]
    headed = next(filter(None, map(_headed_names, grids)), None)
    names = headed or next(filter(None, (_first_text_column(grid) for grid in grids if not _header(grid))), None)
    if not names:
        raise InputError("reading.no_names", file=name)
    return names


def _sheets(content: bytes, name: str) -> list[Grid]:
    from xlcluster.reading.spreadsheets.file import SpreadsheetFile

    book = SpreadsheetFile(content, name)
    return [book.grid(sheet, EVERYTHING) for sheet in book.candidates(None)]


def _text_grid(text: str) -> Grid:
    lines = [line for line in text_lines(text) if line.strip()]
    for mark in MARKS:
        if 2 * sum(mark in line for line in lines) > len(lines):
            grid = read_delimited(text, EVERYTHING, delimiter=mark).trimmed()
            header = _header(grid)
            if header and grid.ends is not None and grid.ends[header[0]] == 1:
                continue  # one heading over lines such as "Silva, Ana"
            if mark != "," or header or is_number(grid.forms).any() or "@" in text:
                return grid
    return read_delimited(text, EVERYTHING, delimiter=ONE_COLUMN).trimmed()


def _header(grid: Grid) -> tuple[int, list[int]] | None:
    """The row of headings, and the columns that make up a name."""
    for row in range(min(len(grid), _TITLE_ROWS)):
        headings = [words(text) for text in grid.row_texts(row)]
        full = _matching(FULL_NAME, headings, grid, row)
        first = _matching(FIRST_NAME, headings, grid, row)
        last = _matching(SURNAME, headings, grid, row)
        student = _matching(STUDENT, headings, grid, row)
        given = first or full
        if columns := (given + last if given and last else full or student or first or last):
            return row, columns
    return None


def _matching(pattern: re.Pattern[str], headings: list[str], grid: Grid, row: int) -> list[int]:
    columns = [column for column, heading in enumerate(headings) if pattern.fullmatch(heading)]
    return sorted(columns, key=lambda column: is_number(grid.forms[row + 1 :, column]).any())[:1]


def _headed_names(grid: Grid) -> list[str]:
    if (header := _header(grid)) is None:
        return []
    row, columns = header
    names = (" ".join(grid.text(at, column) for column in columns) for at in range(row + 1, len(grid)))
    return [name.strip() for name in names if name.strip()]


def _first_text_column(grid: Grid) -> list[str]:
    if not len(grid):
        return []
    is_text = grid.forms == Form.TEXT
    column = int((2 * is_text.sum(axis=0) > len(grid)).argmax())
    # Words over a column of numbers are headings, though not ones that are known here.
    numeric = 2 * is_number(grid.forms).sum(axis=0) >= len(grid)
    start = int(np.argmax(is_number(grid.forms[:, numeric]).any(axis=1))) if numeric.any() else 0
    start = start if is_text[:start, numeric].any() else 0
    return list(filter(None, grid.column_texts(column)[start:]))
