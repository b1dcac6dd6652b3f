"""Delimited text to a grid."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from xlcluster.language import InputError
from xlcluster.limits import MAX_SOURCE_CELLS
from xlcluster.reading.cells.addresses import Bounds
from xlcluster.reading.cells.grid import Grid, check_cell_count, check_size, grid_of_text
from xlcluster.reading.text.delimiters import ALIGNED, SPACES, find_delimiter, split_lines

_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[;,\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SHEET_ROWS = 2**20  # a spreadsheet may export this many, nearly all blank


def split_sep_line(text: str) -> tuple[str | None, str]:
    """Excel's `sep=;` line names the delimiter, and is not counted as a row."""
    match = _SEP_LINE.match(text)
    return (match[1], text[match.end() :]) if match else (None, text)


def text_lines(text: str) -> list[str]:
    lines = list(islice(io.StringIO(text.replace("\r\r\n", "\n"), newline=None), _SHEET_ROWS + 1))
    if len(lines) > _SHEET_ROWS:
        check_size(len(lines))
    return lines


def read_delimited(text: str, bounds: Bounds, decimal: str | None = None, delimiter: str | None = None) -> Grid:
    declared, text = split_sep_line(text)
    lines = text_lines(text)
    delimiter = declared or delimiter or find_delimiter(lines[bounds.top - 1 : bounds.bottom], decimal)
    if len(text) > MAX_SOURCE_CELLS:
        check_cell_count(_count_cells(text, delimiter))
    records: Iterator[tuple[int, list[str]]] = islice(_records(lines, delimiter), bounds.top - 1, bounds.bottom)
    if (bounds.left, bounds.right) != (Bounds().left, Bounds().right):
        records = ((number, row[bounds.left - 1 : bounds.right]) for number, row in records)
    return grid_of_text(records, bounds.left)


def _count_cells(text: str, delimiter: str) -> int:
    """Counted before splitting, which could exhaust memory."""
    if delimiter in (SPACES, ALIGNED):
        while delimiter + " " in text:
            text = text.replace(delimiter + " ", delimiter)
    return text.rstrip(delimiter + "\r\n").count(delimiter)


def _records(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = split_lines(lines, delimiter)
    start = 0
    try:
        for number, row in enumerate(reader, 1):
            end: int = reader.line_num  # type: ignore[attr-defined]
            if end - start > 1:  # a cell of several lines, or a stray quote that swallows rows
                list(split_lines(lines[start:end], delimiter, strict=True))
            start = end
            yield number, row
    except csv.Error:
        raise InputError("reading.open_quote", line=start + 1) from None
