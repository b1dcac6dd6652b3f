"""From a template's mentions of blocks to A1 addresses. All `$` signs are decided here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import repeat
from typing import NamedTuple

from xlcluster.grid.blocks import MENTION, Axis, Block, Index, Position, Selection
from xlcluster.notation.addresses import Area, Range, letters, sheet_prefix
from xlcluster.notation.patterns import Coordinate, Direction, Pattern


class Place(NamedTuple):
    """Where a block's first cell is."""

    block: Block
    sheet: str
    row: int
    column: int


Places = Mapping[int, Place]  # by the blocks' serial numbers


class _Bound(NamedTuple):
    start: int
    grows: Direction | None


class _Corner(NamedTuple):
    row: _Bound
    column: _Bound


def locate(places: Places, target: Block | Selection) -> Range:
    block = target.block if isinstance(target, Selection) else target
    indices = target.indices if isinstance(target, Selection) else ()
    place = places[block.serial]
    first, last = _corners(place, indices, None)
    return Range(place.sheet, Area(first.row.start, first.column.start, last.row.start, last.column.start))


def resolve(places: Places, template: str, host: Block, *, anchored: bool = False) -> Pattern:
    """A template as the block `host` holds it.

    It gets the `$` signs that a person would type. `anchored` adds the rest, for use over a wider area than the host.
    """
    sheet = places[host.serial].sheet
    height, width = host.values.shape
    parts: list[str | Coordinate] = []
    chunks = MENTION.split(template)
    text = ""
    for at in range(0, len(chunks) - 1, 4):
        before, serial, selection, flavour = chunks[at : at + 4]
        place = places[int(serial)]
        text += before
        if place.block.by_name and not flavour:
            text += place.block.name
            continue
        if place.sheet != sheet and flavour != "corner":
            text += sheet_prefix(place.sheet)
        first, last = _corners(place, place.block.selections[int(selection)], host)
        is_bare = flavour == "plain" or (height == width == 1 and not anchored)
        goes_down = flavour == "down" or first.row.grows == last.row.grows == "down"
        stays_in_column = width == 1 and goes_down and not anchored
        for corner in (first,) if first == last else (first, last):
            if corner is not first:
                text += ":"
            if not (is_bare or stays_in_column or corner.column.grows == "across"):
                text += "$"
            if corner.column.grows:
                parts += (text, Coordinate(corner.column.start, corner.column.grows, True))
                text = ""
            else:
                text += letters(corner.column.start)
            if not (is_bare or corner.row.grows == "down"):
                text += "$"
            if corner.row.grows:
                parts += (text, Coordinate(corner.row.start, corner.row.grows, False))
                text = ""
            else:
                text += str(corner.row.start + 1)
    return Pattern([*parts, text + chunks[-1]])


def formulas(places: Places, block: Block) -> Iterator[tuple[int, int, str]]:
    """Each cell's row and column within the block, and its formula without the `=`."""
    for rows, columns, template in block.stretches():
        pattern = resolve(places, template, block)
        for column in columns:
            for start, stop in block.shape.spans(column, rows.start, rows.stop):
                yield from zip(range(start, stop), repeat(column), pattern.formulas(column, start, stop))


def _corners(place: Place, indices: tuple[Index, ...], host: Block | None) -> tuple[_Corner, _Corner]:
    """The top left and bottom right of what a mention covers."""
    remaining = iter(indices)
    firsts = []
    lasts = []
    for axis, origin in ((place.block.rows, place.row), (place.block.columns, place.column)):
        index = next(remaining, ...) if axis else 0
        if index is ...:
            is_shared = host is not None and axis in (host.rows, host.columns)
            index = axis if axis and is_shared else slice(None)
        size = axis.size if axis else 1
        if isinstance(index, slice):
            firsts.append(_bound(index.start or 0, origin, size, host))
            lasts.append(_bound(size if index.stop is None else index.stop, origin - 1, size, host))
        else:
            firsts.append(_bound(index, origin, size, host))
            lasts.append(firsts[-1])
    return _Corner(*firsts), _Corner(*lasts)


def _bound(index: int | Axis | Position, origin: int, size: int, host: Block | None) -> _Bound:
    if isinstance(index, int):
        return _Bound(origin + (index if index >= 0 else size + index), None)
    position = index if isinstance(index, Position) else Position(index, 0)
    if host is None or position.axis not in (host.rows, host.columns):
        raise LookupError(f"a formula follows the axis {position.axis.name!r}, which its block does not have")
    return _Bound(origin + position.offset, "down" if position.axis is host.rows else "across")
