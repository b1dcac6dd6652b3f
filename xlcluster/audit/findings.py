"""Collecting differences, each with words for what its cell means."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from xlcluster.audit.report import KINDS, Difference
from xlcluster.format.block_map import Entry
from xlcluster.format.document import Document
from xlcluster.format.stored import CellError, Value
from xlcluster.language import Language, phrases
from xlcluster.notation.addresses import Area, Cell, Range, address

_LAST = 10**9
_STEP_NUMBER = re.compile(r"^\d+\. ")


@dataclass(frozen=True)
class Region:
    """Cells where they now stand, with what the map says of them."""

    entry: Entry
    sheet: str
    area: Area

    def cells(self) -> Iterator[Cell]:
        """Column by column, without those that its shape leaves empty."""
        top, left = self.area.top, self.area.left
        shape = self.entry.filled
        for column in range(self.area.width):
            for start, stop in shape.spans(column, 0, self.area.height):
                yield from ((top + row, left + column) for row in range(start, stop))


def mapped_regions(document: Document, kind: str) -> list[Region]:
    """In the order of calculation."""
    blocks = document.map
    return [Region(entry, *cells) for entry in blocks.entries if entry.kind == kind and (cells := blocks.now[entry])]


def named_region(document: Document, name: str) -> Region | None:
    """Found by its defined name alone. The map, if there is one, only lends its words."""
    cells = document.stored.locate(name)
    if cells is None:
        return None
    listed = next((entry for entry in document.map.entries if entry.name == name), None)
    if listed:
        return Region(replace(listed, offset="", shape=""), *cells)
    rows = "row 1" if cells.area.height > 1 else "-"
    columns = "column 1" if cells.area.width > 1 else "-"
    return Region(Entry(title=name, name=name, axes=f"{rows}, {columns}"), *cells)


def unmapped_region(title: str, cells: Range) -> Region:
    return Region(Entry(title=title), *cells)


class Findings:
    """A cell is reported once, so look for causes before their effects."""

    def __init__(self, say: Language) -> None:
        self.say = say
        self._found: dict[tuple[str, ...], tuple[int, Difference]] = {}

    def __bool__(self) -> bool:
        return bool(self._found)

    def add(self, kind: str, region: Region, cell: Cell, expected: Value, found: Value) -> None:
        place = region.sheet, address(*cell)
        if place not in self._found:
            difference = Difference(kind, *place, self._meaning(region, cell), _plain(expected), _plain(found))
            self._found[place] = int(region.entry.number or _LAST), difference

    def add_whole(self, difference: Difference) -> None:
        """One that concerns a range or a name."""
        self._found[difference.sheet, difference.address, difference.meaning] = 0, difference

    def in_order(self) -> list[Difference]:
        """By kind, and then in the order of calculation."""
        ranked = sorted(self._found.values(), key=lambda pair: (KINDS.index(pair[1].kind), pair[0]))
        return [difference for _, difference in ranked]

    def title(self, entry: Entry) -> str:
        """In the reader's language, unless its phrase has since been dropped."""
        title = entry.title
        with suppress(KeyError, ValueError):
            title = self.say(entry.phrase)
        return _STEP_NUMBER.sub("", title) or self.say("audit.heading")

    def _meaning(self, region: Region, cell: Cell) -> str:
        """Such as "Centroid, cluster 2, variable 3"."""
        words = [self.title(region.entry)]
        steps = cell[0] - region.area.top, cell[1] - region.area.left
        for axis, step in zip(region.entry.axes.split(", "), steps, strict=False):
            name, _, first = axis.partition(" ")
            if first:
                phrase = phrases(self.say.code, "audit").get(f"axes.{name}", name + " {number}")
                words.append(phrase.format(number=int(first) + step))
        return ", ".join(words)


def _plain(value: Value) -> str | float | bool | None:
    return str(value) if isinstance(value, CellError) else value
