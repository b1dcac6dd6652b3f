"""Delimited text to a grid."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from xlcluster.language import InputError
from xlcluster.limits import MAX_SOURCE_CELLS
from xlcluster.reading.cells.addresses import EVERYTHING, Bounds
from xlcluster.reading.cells.grid import Grid, check_cell_count, check_size, grid_of_text
from xlcluster.reading.text.delimiters import ALIGNED, SPACES, TABS, find_delimiter, split_lines

_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[;,\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
_SHEET_ROWS = 2**20  # a spreadsheet may export this many, nearly all blank


def split_sep_line(text: str) -> tuple[str | None, str]:
    """Excel's `sep=;` line names the delimiter, and is not counted as a row."""
    match = _SEP_LINE.match(text)
    return (match[1], text[match.end() :]) if match else (None, text)


def text_lines(text: str) -> list[str]:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n")
    # io.StringIO would do the same, but holds four bytes for each letter and takes twice as long.
    stream = io.TextIOWrapper(io.BytesIO(text.encode(errors="surrogatepass")), "utf-8", "surrogatepass")
    lines = list(islice(stream, _SHEET_ROWS + 1))
    if len(lines) > _SHEET_ROWS:
        check_size(len(lines))
    return lines


def read_delimited(text: str, bounds: Bounds, decimal: str | None = None, delimiter: str | None = None) -> Grid:
    declared, text = split_sep_line(text)
    lines = text_lines(text)
    delimiter = declared or delimiter or find_delimiter(lines[bounds.top - 1 : bounds.bottom], decimal)
    if len(text) > MAX_SOURCE_CELLS:
        check_cell_count(_count_cells(text, delimiter))
    split = _split_checking_quotes if '"' in text else split_lines
    rows: Iterator[list[str]] = islice(split(lines, delimiter), bounds.top - 1, bounds.bottom)
    if (bounds.left, bounds.right) != (EVERYTHING.left, EVERYTHING.right):
        rows = (row[bounds.left - 1 : bounds.right] for row in rows)
    try:
        return grid_of_text(rows, top=bounds.top, left=bounds.left)
    except csv.Error:  # a cell that is too long
        longest = max(range(len(lines)), key=lambda line: len(lines[line]))
        raise InputError("reading.open_quote", line=longest + 1) from None


def _count_cells(text: str, delimiter: str) -> int:
    """Counted before splitting, which could exhaust memory."""
    if delimiter in (SPACES, ALIGNED):
        while delimiter + " " in text:
            text = text.replace(delimiter + " ", delimiter)
    mark = "\t" if delimiter == TABS else delimiter
    return text.rstrip(mark + "\r\n").count(mark)


def _split_checking_quotes(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    reader = split_lines(lines, delimiter)
    start = 0
    try:
        for row in reader:
            end: int = reader.line_num  # type: ignore[attr-defined]
            if end - start > 1:  # a cell of several lines, or a stray quote that swallows rows
                list(split_lines(lines[start:end], delimiter, strict=True))
            start = end
            yield row
    except csv.Error:
        raise InputError("reading.open_quote", line=start + 1) from None
