"""Whatever the user gave, to the one frame that is meant."""

from __future__ import annotations

import os
from dataclasses import replace

from xlcluster.language import InputError, Message
from xlcluster.reading.cells.addresses import Bounds, parse_bounds
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.wording import quoted, some_quoted
from xlcluster.reading.files import FilePath, decode, file_name, is_spreadsheet, read_bytes
from xlcluster.reading.layout.finding import find_frame
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.layout.regions import holds_table
from xlcluster.reading.memory import frame_of_object
from xlcluster.reading.options import ReadOptions
from xlcluster.reading.text.delimited import read_delimited


def load_frame(data: object, options: ReadOptions) -> Frame:
    bounds = parse_bounds(options.range)
    if isinstance(data, str | os.PathLike):
        return _frame_of_file(data, bounds, options)
    return frame_of_object(data, bounds)


def _frame_of_file(path: FilePath, bounds: Bounds, options: ReadOptions) -> Frame:
    content, name = read_bytes(path), file_name(path)
    if is_spreadsheet(content):
        grid, notes = _choose_sheet(content, name, bounds, options.sheet)
    elif options.sheet is not None:
        raise InputError("reading.no_sheets", file=name)
    else:
        text, notes = decode(content, name, options.encoding)
        grid = read_delimited(text, bounds, options.decimal_mark).trimmed()
    if not len(grid):
        raise InputError("reading.empty_range" if options.range else "reading.empty", file=name)
    frame = find_frame(grid, split=options.range is None)
    return replace(frame, source=name, notes=notes + frame.notes)


def _choose_sheet(content: bytes, name: str, bounds: Bounds, wanted: str | None) -> tuple[Grid, tuple[Message, ...]]:
    from xlcluster.reading.spreadsheets.file import SpreadsheetFile

    book = SpreadsheetFile(content, name)
    candidates = book.candidates(wanted)
    if len(candidates) == 1:
        return book.grid(candidates[0], bounds), ()
    best: tuple[tuple[bool, int], str, Grid] | None = None
    for sheet in candidates:
        grid = book.grid(sheet, bounds)
        rank = holds_table(grid), grid.forms.size
        if best and best[0][0] and rank[0]:
            raise InputError("reading.several_sheets", file=name, choices=some_quoted(candidates, 50))
        if best is None or rank > best[0]:
            best = rank, sheet, grid
    if best is None:
        raise InputError("reading.empty", file=name)
    return best[2], (Message("reading.sheet_chosen", sheet=quoted(best[1])),)
