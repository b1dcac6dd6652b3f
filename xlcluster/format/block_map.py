"""The map of a workbook's blocks: a visible sheet with an entry for each rectangle that holds one formula.

Each column of the map has a defined name, `map_` and the field's name, so that it is found wherever it stands.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.notation.addresses import Area, Cell, Range, parse_area
from xlcluster.notation.patterns import Pattern, Shape, parse_pattern

NAME_PREFIX = "map_"
LIVE_COLUMN = "cells"  # formulas that point at each entry's corners, and so follow them
DIGEST_PROPERTY = "xlcluster.map"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One row of the map. Every field is text, as it stands there."""

    number: str = ""  # in the order of calculation; the entries of one block share it
    sheet: str = ""  # as written
    title: str = ""  # in the workbook's language
    content: str = ""  # the first cell's formula; or the fixed numbers; or a drop-down's codes and labels
    meaning: str = ""  # the reference's word, such as distance(2)
    name: str = ""  # the block's defined name
    kind: str = ""  # formula, input, constant, text, task, watched or keys
    written: str = ""  # its cells on that sheet
    offset: str = ""  # its first row and column within the block, unless both are 0
    axes: str = ""  # what its rows and columns are, with the first number of each: "point 1, cluster 1"
    shape: str = ""  # "stairs 3" or "gap_every 5", unless it is a full rectangle
    down: str = ""  # the next formula down, unless filling down gives it
    across: str = ""  # the same across
    step: str = ""  # in an exercise
    phrase: str = ""  # the key of its title, for describing it in another language
    fingerprint: str = ""  # of an input as written

    @cached_property
    def area(self) -> Area:
        area = parse_area(self.written)
        if area is None:
            raise ValueError(self.written)
        return area

    @property
    def origin(self) -> Cell:
        row, column = (self.offset or "0 0").split()
        return int(row), int(column)

    @property
    def filled(self) -> Shape:
        rule, _, size = self.shape.partition(" ")
        return Shape(
            stairs=int(size) if rule == "stairs" else None, gap_every=int(size) if rule == "gap_every" else None
        )

    def numbers(self) -> NDArray[np.float64]:
        """A constant's cells."""
        first, counts, last = self.content.partition(" to ")
        numbers = np.arange(int(first), int(last) + 1) if counts else np.array(self.content.split(), dtype=float)
        return np.resize(numbers.astype(float), (self.area.height, self.area.width))

    def choices(self) -> dict[str, str]:
        """A drop-down's codes, by their labels in lower case."""
        pairs = (choice.partition(": ") for choice in self.content.split(" | ") if choice)
        return {label.lower(): code for code, _, label in pairs}


def spell_shape(shape: Shape) -> str:
    if shape.stairs is not None:
        return f"stairs {shape.stairs}"
    return f"gap_every {shape.gap_every}" if shape.gap_every else ""


def spell_numbers(values: NDArray[Any]) -> str:
    numbers = values.ravel()
    if (numbers == numbers[0]).all():
        numbers = numbers[:1]
    elif numbers[0] == int(numbers[0]) and (np.diff(numbers) == 1).all():
        return f"{numbers[0]:.0f} to {numbers[-1]:.0f}"
    return " ".join(f"{number:.15g}" for number in numbers.tolist())


def spell_choices(choices: Mapping[str, str]) -> str:
    return " | ".join(f"{code}: {label}" for code, label in choices.items())


def digest(rows: Iterable[Mapping[str, str]]) -> str:
    """Of the map's fixed text, in any order of rows."""
    lines = ("\t".join(f"{name}={text}" for name, text in sorted(row.items()) if text) for row in rows)
    return hashlib.sha256("\n".join(sorted(lines)).encode(errors="replace")).hexdigest()[:32]


def meaning(word: str, *numbers: int) -> str:
    """Such as `distance(2)`: the distances of iteration 2."""
    return f"{word}({','.join(map(str, numbers))})" if numbers else word


@dataclass
class BlockMap:
    entries: Sequence[Entry] = ()
    now: Mapping[Entry, Range | None] = field(default_factory=dict)  # where each stands; None once a corner is deleted
    is_whole: bool = True  # its own text is as written

    def is_in_shape(self, entry: Entry) -> bool:
        cells = self.now[entry]
        return cells is not None and (cells.area.height, cells.area.width) == (entry.area.height, entry.area.width)

    def pattern(self, entry: Entry) -> Pattern:
        """The entry's formulas, as they should read where every block now stands."""
        formula, down, across = (re.sub("^=", "", text) for text in (entry.content, entry.down, entry.across))
        return parse_pattern(formula, entry.sheet, down=down, across=across, move=self.move)

    def move(self, sheet: str, row: int, column: int) -> tuple[str, int, int]:
        """Where a cell that was written at that place now stands."""
        standing = self._on_changed_sheets.get(sheet)
        if not standing:
            return sheet, row, column
        holder = next((pair for pair in standing if pair[0].holds(row, column)), None)
        # A cell in no entry, such as a triangle's empty corner, goes with the nearest in its row and in its column.
        above, row_now = holder or min(standing, key=lambda pair: max(pair[0].top - row, row - pair[0].bottom))
        beside, now = holder or min(standing, key=lambda pair: max(pair[0].left - column, column - pair[0].right))
        return now.sheet, row + row_now.area.top - above.top, column + now.area.left - beside.left

    @cached_property
    def _on_changed_sheets(self) -> dict[str, list[tuple[Area, Range]]]:
        """Each entry as written and as it now stands, for the sheets where any has moved."""
        standing = [(entry, cells) for entry, cells in self.now.items() if cells and entry.kind != "watched"]
        changed = {entry.sheet for entry, cells in standing if cells != Range(entry.sheet, entry.area)}
        return {sheet: [(entry.area, cells) for entry, cells in standing if entry.sheet == sheet] for sheet in changed}
