"""A user's table, ready to cluster."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import Message

Word = str | float  # a category or an answer, which may be a code


@dataclass(frozen=True)
class TextColumn:
    heading: str  # the user's own, or empty if the data gave none
    cells: tuple[str, ...]


@dataclass(frozen=True)
class DroppedRow:
    source_row: int
    name: str
    missing: tuple[str, ...]  # headings of its empty variables


class Holds(StrEnum):
    """What the cells of a table are."""

    NUMBERS = "numbers"
    YES_NO = "yes_no"
    MIXED = "mixed"  # numbers and categories
    DISTANCES = "distances"  # between its rows


class Role(StrEnum):
    VARIABLE = "variable"
    NAMES = "names"
    CLASSES = "classes"
    START = "start"
    LABELS = "labels"
    LEFT_OUT = "left_out"


class Reason(StrEnum):
    """Why a column was left out."""

    TEXT = "text"
    IDENTIFIER = "identifier"
    CATEGORY = "category"
    DATE = "dates"
    TOTAL = "total"
    EMPTY = "empty"
    STRAY = "stray"
    EXCLUDED = "excluded"
    NOT_CHOSEN = "not_chosen"
    DESCRIBING = "describing"
    NOT_YES_OR_NO = "not_yes_or_no"


@dataclass(frozen=True, kw_only=True)
class ColumnReport:
    heading: str
    role: Role
    range: tuple[float, float] | None = None  # its least and greatest number in the rows kept
    reason: Reason | None = None


@dataclass(frozen=True, kw_only=True)
class SourceColumn:
    """A column as the source has it, with a cell for each of its rows, clustered or not."""

    heading: str
    texts: list[str]
    is_missing: NDArray[np.bool_]
    numbers: NDArray[np.float64] | None = None  # unless it holds words
    digits: int = 0  # for codes that are padded with zeros: their width


class Original(Protocol):
    @property
    def source_rows(self) -> tuple[int, ...]: ...

    def column(self, index: int) -> SourceColumn:
        """By its place in `Table.columns`."""


@dataclass(frozen=True)
class Table:
    values: NDArray[np.float64]  # rows by variables; NaN only where `missing="mean"` is to fill it
    variables: tuple[str, ...]
    source_rows: tuple[int, ...]  # each row's number in the file, as a spreadsheet shows it
    source: str = ""  # the file's name without its folder; empty for data in memory
    names: TextColumn | None = None
    classes: TextColumn | None = None
    start: TextColumn | None = None  # the column that `--start column:NAME` names
    dropped: tuple[DroppedRow, ...] = ()
    notes: tuple[Message, ...] = ()  # what was left out or assumed, and why
    columns: tuple[ColumnReport, ...] = ()  # every column of the source, in its order
    original: Original | None = field(default=None, repr=False, compare=False)  # none for a table built by hand
    holds: Holds = Holds.NUMBERS
    words: Mapping[int, tuple[Word, ...]] = field(default_factory=dict)  # by variable; its values are places here
    answers: Mapping[str, bool] = field(default_factory=dict)  # whether each word, in lower case, says yes

    def cells(self) -> NDArray[Any]:
        """The values as a data sheet has them: words as the user wrote them, and each distance only once."""
        if self.holds is Holds.DISTANCES:
            return np.where(np.tri(len(self.values), dtype=bool), self.values, np.nan)
        cells = self.values.astype(object) if self.words else self.values
        for variable, words in self.words.items():
            cells[:, variable] = [words[int(place)] if place == place else None for place in self.values[:, variable]]
        return cells

    def take_rows(self, rows: NDArray[np.intp]) -> Table:
        """Only those rows of `values`, counted from 0 and in order."""

        def taken(text: TextColumn | None) -> TextColumn | None:
            return text and replace(text, cells=tuple(text.cells[row] for row in rows))

        return replace(
            self,
            values=self.values[rows],
            source_rows=tuple(self.source_rows[row] for row in rows),
            names=taken(self.names),
            classes=taken(self.classes),
            start=taken(self.start),
        )

    def positions(self) -> NDArray[np.intp]:
        """Where each row of `values` stands in a source column."""
        if self.original is None:
            return np.arange(len(self.values))
        return np.searchsorted(self.original.source_rows, self.source_rows)

    def source_columns(self) -> list[SourceColumn]:
        if self.original:
            return list(map(self.original.column, range(len(self.columns))))
        none = np.zeros(len(self.values), dtype=bool)
        worded = [text for text in (self.names, self.classes) if text]
        columns = [SourceColumn(heading=text.heading, texts=list(text.cells), is_missing=none) for text in worded]
        for heading, numbers in zip(self.variables, self.values.T, strict=True):
            blanks = [""] * len(numbers)
            columns.append(SourceColumn(heading=heading, texts=blanks, is_missing=np.isnan(numbers), numbers=numbers))
        return columns
