"""Cells and rectangles of cells. Rows and columns count from 0."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from openpyxl.utils import get_column_letter, range_boundaries

Cell = tuple[int, int]  # row and column


class Area(NamedTuple):
    """A rectangle, with both corners included."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right

    def cells(self) -> Iterator[Cell]:
        return product(range(self.top, self.bottom + 1), range(self.left, self.right + 1))

    def a1(self, anchor: str = "") -> str:
        """Such as `B2:C9`, or `$B$2:$C$9` when the anchor is `$`."""
        first = f"{anchor}{letters(self.left)}{anchor}{self.top + 1}"
        last = f"{anchor}{letters(self.right)}{anchor}{self.bottom + 1}"
        return first if first == last else f"{first}:{last}"


class Range(NamedTuple):
    """An area on a sheet."""

    sheet: str
    area: Area

    def __str__(self) -> str:
        return sheet_prefix(self.sheet) + self.area.a1("$")


def around(areas: Iterable[Area]) -> Area:
    tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(min(tops), min(lefts), max(bottoms), max(rights))


@cache
def letters(column: int) -> str:
    return get_column_letter(column + 1)


def address(row: int, column: int) -> str:
    return f"{letters(column)}{row + 1}"


@cache
def sheet_prefix(name: str) -> str:
    # A shorter word could read as a column.
    is_bare = re.fullmatch("[A-Za-z]{4,}", name)
    return f"{name}!" if is_bare else "'" + name.replace("'", "''") + "'!"


def sheet_name(spelled: str) -> str:
    """A sheet's own name, from the way that a reference spells it."""
    return spelled[1:-1].replace("''", "'") if spelled.startswith("'") else spelled


@lru_cache(maxsize=2**14)
def parse_area(text: str) -> Area | None:
    """None for anything but one cell or two corners, such as `#REF!` or a whole column."""
    try:
        left, top, right, bottom = range_boundaries(text)
    except ValueError:
        return None
    if not (left and top and right and bottom):
        return None
    return Area(top - 1, left - 1, bottom - 1, right - 1)


def parse_range(text: str) -> Range | None:
    sheet, _, cells = text.rpartition("!")
    area = parse_area(cells)
    return Range(sheet_name(sheet), area) if area else None


_row_numbers: list[str] = []


def row_numbers(start: int, stop: int) -> list[str]:
    """Row numbers as text, kept because every column needs the same ones."""
    known = len(_row_numbers)
    if stop > known:
        _row_numbers[known:stop] = map(str, range(known + 1, stop + 1))
    return _row_numbers[start:stop]
