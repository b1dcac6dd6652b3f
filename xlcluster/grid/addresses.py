"""From a template's mentions of blocks to A1 addresses. All `$` signs and column letters are made here."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Literal, NamedTuple

from xlcluster.grid.blocks import MENTION, Axis, Block, ByColumn, Index, Position, Selection


class Place(NamedTuple):
    """Where a block's first cell is. Rows and columns count from 0."""

    block: Block
    sheet: str
    row: int
    column: int


class Area(NamedTuple):
    top: int
    left: int
    bottom: int
    right: int

    def a1(self, fixed: str = "") -> str:
        first = f"{fixed}{letters(self.left)}{fixed}{self.top + 1}"
        last = f"{fixed}{letters(self.right)}{fixed}{self.bottom + 1}"
        return first if first == last else f"{first}:{last}"


class _Bound(NamedTuple):
    base: int
    follows: Literal["row", "column", None]  # which of the host cell's coordinates is added


class _Coordinate(NamedTuple):
    bound: _Bound
    is_column: bool


Places = Mapping[int, Place]


@cache
def letters(column: int) -> str:
    rest, last = divmod(column, 26)
    return (letters(rest - 1) if rest else "") + chr(ord("A") + last)


def address(row: int, column: int) -> str:
    return f"{letters(column)}{row + 1}"


@cache
def sheet_prefix(name: str) -> str:
    bare = re.fullmatch("[A-Za-z]{4,}", name)
    return f"{name}!" if bare else "'" + name.replace("'", "''") + "'!"


def sheet_name(spelled: str) -> str:
    """A sheet's own name, from the way that a reference spells it."""
    return spelled[1:-1].replace("''", "'") if spelled.startswith("'") else spelled


_row_numbers: list[str] = []


def row_numbers(start: int, stop: int) -> list[str]:
    """Row numbers as text, kept because every column needs the same ones."""
    known = len(_row_numbers)
    if stop > known:
        _row_numbers[known:stop] = map(str, range(known + 1, stop + 1))
    return _row_numbers[start:stop]


def area(places: Places, target: Block | Selection) -> Area:
    block, indices = (target.block, target.indices) if isinstance(target, Selection) else (target, ())
    (top, bottom), (left, right) = _bounds(places[block.serial], indices, None)
    return Area(top.base, left.base, bottom.base, right.base)


def reference(places: Places, target: Block | Selection) -> str:
    """The absolute address, with its sheet, that a chart or a defined name uses."""
    block = target.block if isinstance(target, Selection) else target
    return sheet_prefix(places[block.serial].sheet) + area(places, target).a1("$")


@dataclass
class Pattern:
    """A template resolved once, to be filled down any column of its block."""

    parts: list[str | _Coordinate]

    def pieces(self, column: int, start: int, stop: int) -> list[Iterable[str]]:
        """Iterables whose items, joined in step, are the formulas of rows `start` to `stop`."""
        pieces: list[Iterable[str]] = []
        text = ""
        for part in self.parts:
            if isinstance(part, str):
                text += part
                continue
            (base, follows), is_column = part
            if follows == "column":
                text += letters(base + column) if is_column else str(base + column + 1)
                continue
            first, last = base + start, base + stop
            pieces += (repeat(text), map(letters, range(first, last)) if is_column else row_numbers(first, last))
            text = ""
        return [*pieces, repeat(text, stop - start)]

    def formulas(self, column: int, start: int, stop: int) -> Iterator[str]:
        return map("".join, zip(*self.pieces(column, start, stop), strict=False))


def resolve(places: Places, template: str, host: Block, sheet: str, escape: Callable[[str], str] = str) -> Pattern:
    """Resolve a template for `host`, as written on `sheet`."""
    parts: list[str | _Coordinate] = []
    text = ""
    chunks = MENTION.split(template)
    for index in range(0, len(chunks) - 1, 4):
        before, serial, selection, flavour = chunks[index : index + 4]
        place = places[int(serial)]
        text += before + (sheet_prefix(place.sheet) if place.sheet != sheet and flavour != "corner" else "")
        rows, columns = _bounds(place, place.block.selections[int(selection)], host)
        corners = [(columns[0], rows[0]), (columns[1], rows[1])]
        for corner, (column, row) in enumerate(corners[: 1 if corners[0] == corners[1] else 2]):
            text += ":" * corner
            for bound, is_column in ((column, True), (row, False)):
                if flavour != "plain" and bound.follows != ("column" if is_column else "row"):
                    text += "$"
                if bound.follows:
                    parts += (escape(text), _Coordinate(bound, is_column))
                    text = ""
                else:
                    text += letters(bound.base) if is_column else str(bound.base + 1)
    return Pattern([*parts, escape(text + chunks[-1])])


class Run(NamedTuple):
    """A rectangle of a block that holds one template."""

    start: int
    stop: int
    columns: range
    template: str


def runs(block: Block) -> list[Run]:
    height, width = block.values.shape
    if isinstance(block.formula, ByColumn):
        return [Run(0, height, range(at, at + 1), text) for at, text in enumerate(block.formula.templates)]
    formula = {0: block.formula} if isinstance(block.formula, str) else block.formula
    starts = sorted(formula)
    spans = zip(starts, [*starts[1:], height], strict=True)
    return [Run(a, b, range(width), text) for a, b in spans if a < b and (text := formula[a])]


def formulas(places: Places, block: Block, sheet: str | None = None) -> Iterator[tuple[int, int, str]]:
    """Each cell's row and column within the block, and its formula without the `=`."""
    for start, stop, columns, template in runs(block):
        pattern = resolve(places, template, block, places[block.serial].sheet if sheet is None else sheet)
        for column in columns:
            first = max(start, block.first_row(column))
            if first < stop:
                yield from zip(range(first, stop), repeat(column), pattern.formulas(column, first, stop))


def _bounds(place: Place, indices: tuple[Index, ...], host: Block | None) -> list[tuple[_Bound, _Bound]]:
    """The first and last row, then the first and last column, that a mention covers."""
    remaining = iter(indices)
    spans = []
    for axis, origin in ((place.block.rows, place.row), (place.block.columns, place.column)):
        index = next(remaining, ...) if axis else 0
        if index is ...:
            index = axis if axis and host and axis in (host.rows, host.columns) else slice(None)
        size = axis.size if axis else 1
        if isinstance(index, slice):
            first = _bound(index.start or 0, origin, size, host)
            last = _bound(size if index.stop is None else index.stop, origin - 1, size, host)
        else:
            first = last = _bound(index, origin, size, host)
        spans.append((first, last))
    return spans


def _bound(index: int | Axis | Position, origin: int, size: int, host: Block | None) -> _Bound:
    if isinstance(index, int):
        return _Bound(origin + (index if index >= 0 else size + index), None)
    axis, offset = (index, 0) if isinstance(index, Axis) else (index.axis, index.offset)
    if host is None or axis not in (host.rows, host.columns):
        raise LookupError(f"a formula follows the axis {axis.name!r}, which its block does not have")
    return _Bound(origin + offset, "row" if axis is host.rows else "column")
