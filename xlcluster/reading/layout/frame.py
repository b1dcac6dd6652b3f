"""A table that has been found: its headings and its body, with the cells not yet read as numbers."""

from __future__ import annotations

from dataclasses import dataclass, replace

from xlcluster.language import Language, Message
from xlcluster.reading.cells.addresses import address
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.wording import quoted


@dataclass(frozen=True, kw_only=True)
class Frame:
    body: Grid
    headings: tuple[str, ...]  # one for each column of the body; empty or repeated until `labelled`
    heading_parts: tuple[tuple[str, ...], ...] = ()  # for each column, the cells that its heading was joined from
    notes: tuple[Message, ...] = ()
    has_header: bool = True
    has_row_names: bool = False  # its first column is R's row names or a DataFrame's index
    verbatim: bool = False  # an array of numbers, in which nothing is a counter, a code or a total
    transposed: bool = False  # its rows are the source's columns
    source: str = ""  # empty for data in memory
    invented: frozenset[int] = frozenset()  # columns whose heading is not the user's

    def noting(self, *notes: Message) -> Frame:
        return replace(self, notes=self.notes + notes)

    def labelled(self, language: Language) -> Frame:
        """With a heading of its own for every column."""
        taken = set(self.headings)
        unique: dict[str, None] = {}
        copies: dict[str, int] = {}
        for position, given in enumerate(self.headings):
            stem = given or language("reading.column", number=position + 1)
            heading = stem
            while heading in unique or (heading != given and heading in taken):
                copies[stem] = copies.get(stem, 1) + 1
                heading = f"{stem} ({copies[stem]})"
            unique[heading] = None
        invented = frozenset(position for position, given in enumerate(self.headings) if not given)
        return replace(self, headings=tuple(unique), invented=invented)

    def given_heading(self, column: int) -> str:
        return "" if column in self.invented else self.headings[column]

    def parts(self, column: int) -> tuple[str, ...]:
        """What each row of headings says of the column, from the top down."""
        return self.heading_parts[column] if self.heading_parts else (self.given_heading(column),)

    def source_position(self, row: int, column: int) -> tuple[int, int]:
        """The cell's row and column as the user sees them."""
        position = int(self.body.rows[row]), int(self.body.columns[column])
        return position[::-1] if self.transposed else position

    def place(self, row: int, column: int) -> Message:
        heading = quoted(self.headings[column])
        if not self.source:
            return Message("reading.place_in_memory", row=int(self.body.rows[row]), column=heading)
        cell = address(*self.source_position(row, column))
        if self.transposed:
            return Message("reading.place_transposed", cell=cell, column=heading)
        return Message("reading.place_in_file", cell=cell, row=int(self.body.rows[row]), column=heading)

    def cell(self, row: int, column: int) -> dict[str, object]:
        """The fields of a message about one cell."""
        return {"place": self.place(row, column), "text": quoted(self.body.text(row, column))}
