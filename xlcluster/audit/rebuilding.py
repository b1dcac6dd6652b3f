"""The book that a stored workbook should be, given its plan and its inputs as they now stand."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.audit.stored import Stored, Value, Values
from xlcluster.grid.addresses import Area, Place
from xlcluster.grid.book import Book, Sheet
from xlcluster.language import InputError
from xlcluster.limits import MAX_SOURCE_CELLS
from xlcluster.xlsx.skeleton import SHEET_NAME_PREFIX


def current_inputs(stored: Stored, recalculated: Values | None = None) -> dict[str, NDArray[Any]]:
    """The cells of each input. One that holds a user's own formula counts as its result."""
    inputs = {}
    for name in stored.names:
        if name.startswith(("input_", "outside_")) and (found := stored.locate(name)):
            sheet, (top, left, bottom, right) = found
            if (bottom - top + 1) * (right - left + 1) > 5 * MAX_SOURCE_CELLS:
                raise InputError("audit.not_ours", path=stored.path)
            cells = inputs[name] = np.full((bottom - top + 1, right - left + 1), None, dtype=object)
            for (row, column), value in (stored.values[sheet] | (recalculated or {}).get(sheet, {})).items():
                if top <= row <= bottom and left <= column <= right:
                    cells[row - top, column - left] = _input(value)
    return inputs


def _input(value: Value) -> object:
    if isinstance(value, bool):
        return str(value).upper()
    return value if value is None or isinstance(value, float) else str(value)


def follow_sheets(book: Book, stored: Stored) -> list[tuple[Sheet, Area, tuple[str, Area] | None]]:
    """Move the book's blocks to where the file's sheets now are, and list each sheet that is gone or resized."""
    lost, moves = [], {}
    for sheet in book.sheets:
        if extent := book.extent(sheet):
            found = stored.locate(SHEET_NAME_PREFIX + sheet.key)
            if found and _shape(found[1]) == _shape(extent):
                moves[sheet.name] = found[0], found[1].top - extent.top, found[1].left - extent.left
            else:
                lost.append((sheet, extent, found))
    for serial, (block, name, row, column) in book.places.items():
        if name in moves:
            now, down, along = moves[name]
            book.places[serial] = Place(block, now, row + down, column + along)
    return lost


def _shape(cells: Area) -> tuple[int, int]:
    return cells.bottom - cells.top, cells.right - cells.left
