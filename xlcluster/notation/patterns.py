"""One formula for a whole rectangle of cells."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from openpyxl.utils import column_index_from_string

from xlcluster.notation.addresses import letters, row_numbers, sheet_prefix
from xlcluster.notation.formulas import TOKEN, owner

Direction = Literal["down", "across"]
Piece = str | list[str]  # of the text of a column's cells: the same in every row, or listed by row
# From a sheet, row and column as they were written, to the same as they now stand.
Move = Callable[[str, int, int], tuple[str, int, int]]

_CORNER = re.compile(r"(\$?)([A-Za-z]+)(\$?)(\d+)")


class Coordinate(NamedTuple):
    """A row or column in a formula, which grows by one with each cell in its direction."""

    start: int
    grows: Direction
    is_column: bool

    def spelled(self, offset: int) -> str:
        return letters(self.start + offset) if self.is_column else str(self.start + offset + 1)


@dataclass
class Pattern:
    """Offsets count from the rectangle's first cell."""

    parts: list[str | Coordinate]

    def at(self, down: int, across: int) -> str:
        return "".join(
            [
                part if isinstance(part, str) else part.spelled(down if part.grows == "down" else across)
                for part in self.parts
            ]
        )

    def fills(self, direction: Direction) -> bool:
        """Whether dragging a cell that way gives the next formula. It does not where a table is turned on its side."""
        coordinates = [part for part in self.parts if not isinstance(part, str)]
        along = direction == "across"
        return all((part.grows == direction) == (part.is_column == along) for part in coordinates)

    def pieces(self, column: int, start: int, stop: int) -> list[Piece]:
        """The formulas of rows `start` to `stop` of one column. Each is its share of every piece, in order."""
        pieces: list[Piece] = []
        text = ""
        for part in self.parts:
            if isinstance(part, str):
                text += part
            elif part.grows == "across":
                text += part.spelled(column)
            else:
                first = part.start + start
                last = part.start + stop
                pieces.append(text)
                pieces.append(list(map(letters, range(first, last))) if part.is_column else row_numbers(first, last))
                text = ""
        return [*pieces, text]

    def formulas(self, column: int, start: int, stop: int) -> Iterator[str]:
        pieces = self.pieces(column, start, stop)
        by_row = [repeat(piece, stop - start) if isinstance(piece, str) else piece for piece in pieces]
        return map("".join, zip(*by_row, strict=True))


@dataclass(frozen=True)
class Shape:
    """Which cells of a rectangle are filled: all of them, unless one of these is set."""

    stairs: int | None = None  # the first row has this many cells, and each later row one more
    gap_every: int | None = None  # every so many rows, one is empty

    def spans(self, column: int, start: int, stop: int) -> list[tuple[int, int]]:
        """The runs of filled rows of one column, among rows `start` to `stop`."""
        if self.stairs is not None:
            start = max(start, column - self.stairs + 1)
        if not self.gap_every:
            return [(start, stop)] if start < stop else []
        tops = range(start - start % self.gap_every, stop, self.gap_every)
        spans = [(max(top, start), min(top + self.gap_every - 1, stop)) for top in tops]
        return [(first, last) for first, last in spans if first < last]

    def mask(self, height: int, width: int) -> NDArray[np.bool_]:
        filled = np.zeros((height, width), dtype=bool)
        for column in range(width):
            for start, stop in self.spans(column, 0, height):
                filled[start:stop, column] = True
        return filled


def parse_pattern(formula: str, sheet: str, *, down: str = "", across: str = "", move: Move | None = None) -> Pattern:
    """The pattern that starts with `formula`, as written on `sheet`.

    Its `$` signs say how it fills, unless the formula of the next cell down or across is given.
    """
    below = _corners(down)
    beside = _corners(across)
    parts: list[str | Coordinate] = []
    done = 0
    for token in TOKEN.finditer(formula):
        if not token["first"]:
            continue
        parts.append(formula[done : token.start()])
        done = token.end()
        for number, text in enumerate(filter(None, (token["first"], token["last"]))):
            corner = _corner(text)
            target, row, column = owner(token, sheet), corner.row, corner.column
            if move:
                target, row, column = move(target, row, column)
            parts.append(":" if number else sheet_prefix(target) if token["sheet"] else "")
            next_down = next(below, None) or corner._replace(row=corner.row + (not corner.row_anchor))
            next_across = next(beside, None) or corner._replace(column=corner.column + (not corner.column_anchor))
            parts.append(corner.column_anchor)
            parts.append(_part(column, True, next_down.column > corner.column, next_across.column > corner.column))
            parts.append(corner.row_anchor)
            parts.append(_part(row, False, next_down.row > corner.row, next_across.row > corner.row))
    return Pattern([*parts, formula[done:]])


class _Corner(NamedTuple):
    column_anchor: str
    column: int
    row_anchor: str
    row: int


def _corner(text: str) -> _Corner:
    found = _CORNER.fullmatch(text)
    assert found
    return _Corner(found[1], column_index_from_string(found[2]) - 1, found[3], int(found[4]) - 1)


def _corners(formula: str) -> Iterator[_Corner]:
    for token in TOKEN.finditer(formula):
        yield from map(_corner, filter(None, (token["first"], token["last"])))


def _part(start: int, is_column: bool, grows_down: bool, grows_across: bool) -> str | Coordinate:
    coordinate = Coordinate(start, "down" if grows_down else "across", is_column)
    return coordinate if grows_down or grows_across else coordinate.spelled(0)
