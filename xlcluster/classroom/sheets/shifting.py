"""Each student's working stands at other addresses, so that a friend's formulas do not work when copied across."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping
from itertools import product

from xlcluster.grid.book import Book, Sheet
from xlcluster.notation.addresses import Area

Shift = tuple[int, int]  # rows and columns

_SHIFTS = list(product(range(9), range(9)))
# The empty rows and columns that make the shift are too thin to take up the screen.
_THIN_ROW = 1.5
_THIN_COLUMN = 0.3


class Shifts:
    """No two students share one until every shift is in use."""

    def __init__(self, earlier: Mapping[str, Shift]) -> None:
        self._by_file = dict(earlier)
        self._uses = Counter(earlier.values())

    def of(self, file: str) -> Shift:
        if file not in self._by_file:
            first = int(hashlib.sha256(file.encode()).hexdigest(), 16) % len(_SHIFTS)
            self._by_file[file] = min(_SHIFTS[first:] + _SHIFTS[:first], key=self._uses.__getitem__)
            self._uses[self._by_file[file]] += 1
        return self._by_file[file]


def shift_sheet(book: Book, sheet: Sheet, shift: Shift) -> None:
    """Move everything that has been placed on the sheet."""
    down, across = shift

    def moved(area: Area) -> Area:
        return Area(area.top + down, area.left + across, area.bottom + down, area.right + across)

    for serial, place in book.places.items():
        if place.sheet == sheet.name:
            book.places[serial] = place._replace(row=place.row + down, column=place.column + across)
    sheet.places = [book.places[place.block.serial] for place in sheet.places]
    sheet.merges = [moved(area) for area in sheet.merges]
    sheet.charts = [(chart, moved(area)) for chart, area in sheet.charts]
    sheet.filtered = sheet.filtered and moved(sheet.filtered)
    sheet.heights = dict.fromkeys(range(down), _THIN_ROW) | {row + down: size for row, size in sheet.heights.items()}
    sheet.widths = dict.fromkeys(range(across), _THIN_COLUMN) | {at + across: size for at, size in sheet.widths.items()}
    if sheet.frozen:
        row, column = sheet.frozen
        sheet.frozen = (row and row + down, column and column + across)
    sheet.next_row += down
    sheet.next_column += across
