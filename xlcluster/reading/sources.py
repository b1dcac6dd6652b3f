"""Whatever the user gave, to the one frame that is meant."""

from __future__ import annotations

import os
from dataclasses import replace

from xlcluster.language import InputError, Message
from xlcluster.reading.cells.addresses import Bounds, parse_bounds
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.wording import quoted, some_quoted
from xlcluster.reading.files import FilePath, file_name, is_spreadsheet, read_bytes
from xlcluster.reading.layout.finding import find_frame
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.layout.regions import holds_table
from xlcluster.reading.memory import frame_of_object
from xlcluster.reading.options import ReadOptions
from xlcluster.reading.text.decoding import decode
from xlcluster.reading.text.delimited import read_delimited


def load_frame(data: object, options: ReadOptions) -> Frame:
    if isinstance(data, str | os.PathLike):
        return _frame_of_file(data, options)
    return frame_of_object(data, options)


def source_name(data: object) -> str:
    """As in Table."""
    return file_name(data) if isinstance(data, str | os.PathLike) else ""


def _frame_of_file(path: FilePath, options: ReadOptions) -> Frame:
    bounds = parse_bounds(options.range)
    content = read_bytes(path)
    name = file_name(path)
    if is_spreadsheet(content):
        grid, notes = _choose_sheet(content, name, bounds, options.sheet)
    elif options.sheet is not None:
        raise InputError("reading.no_sheets", file=name)
    else:
        text, notes = decode(content, name, options.encoding)
        grid = read_delimited(text, bounds, options.decimal_mark).trimmed()
    if not len(grid):
        raise InputError("reading.empty_range" if options.range else "reading.empty", file=name)
    frame = find_frame(grid, options, is_one_table=options.range is not None)
    return replace(frame, source=name, notes=notes + frame.notes)


def _choose_sheet(
    content: bytes, name: str, bounds: Bounds, wanted: str | int | None
) -> tuple[Grid, tuple[Message, ...]]:
    from xlcluster.reading.spreadsheets.file import SpreadsheetFile

    book = SpreadsheetFile(content, name)
    candidates = book.candidates(wanted)
    if len(candidates) == 1:
        return book.grid(candidates[0], bounds), ()
    with_table: tuple[str, Grid] | None = None
    largest: tuple[str, Grid] | None = None
    for sheet in candidates:
        grid = book.grid(sheet, bounds)
        if holds_table(grid):
            if with_table:
                raise InputError("reading.several_sheets", file=name, choices=some_quoted(candidates, 50))
            with_table = sheet, grid
        elif largest is None or grid.forms.size > largest[1].forms.size:
            largest = sheet, grid
    if (chosen := with_table or largest) is None:
        raise InputError("reading.empty", file=name)
    sheet, grid = chosen
    return grid, (Message("reading.sheet_chosen", sheet=quoted(sheet)),)
