"""A table that has been found: its headings and its body, with the cells not yet read as numbers."""

from __future__ import annotations

from dataclasses import dataclass, replace

from xlcluster.language import Language, Message
from xlcluster.reading.cells.addresses import address
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.wording import quoted


@dataclass(frozen=True)
class Frame:
    body: Grid
    headings: tuple[str, ...]  # one for each column of the body; empty or repeated until `labelled`
    notes: tuple[Message, ...] = ()
    has_header: bool = True
    has_row_names: bool = False  # its first column is R's row names or a DataFrame's index
    verbatim: bool = False  # an array of numbers, in which nothing is a counter or a total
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
            heading = stem = given or language("reading.column", number=position + 1)
            while heading in unique or (heading != given and heading in taken):
                copies[stem] = copies.get(stem, 1) + 1
                heading = f"{stem} ({copies[stem]})"
            unique[heading] = None
        invented = frozenset(position for position, given in enumerate(self.headings) if not given)
        return replace(self, headings=tuple(unique), invented=invented)

    def given_heading(self, column: int) -> str:
        return "" if column in self.invented else self.headings[column]

    def place(self, row: int, column: int) -> Message:
        number = int(self.body.rows[row])
        return Message(
            "reading.place_in_file" if self.source else "reading.place_in_memory",
            row=number,
            column=quoted(self.headings[column]),
            cell=address(number, self.body.columns[column]),
        )

    def cell(self, row: int, column: int) -> dict[str, object]:
        """The fields of a message about one cell."""
        return {"place": self.place(row, column), "text": quoted(self.body.text(row, column))}
