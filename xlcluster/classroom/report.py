"""The grades as an .xlsx or .csv file."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xlcluster.classroom.grading import Grade
from xlcluster.files import replacing
from xlcluster.grid.blocks import Axis, constant
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.items import Panel, Table
from xlcluster.grid.layout import add_band
from xlcluster.language import Language, Message
from xlcluster.xlsx.package import write_book

SUFFIXES = (".xlsx", ".csv")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_report(grades: Sequence[Grade], path: Path, say: Language, force: bool) -> None:
    def column(name: str) -> tuple[str, list[object]]:
        cells = [getattr(grade, name) for grade in grades]
        return say(f"classroom.report.{name}"), [" ".join(cell) if isinstance(cell, list) else cell for cell in cells]

    steps = dict.fromkeys(step for grade in grades for step in grade.steps)
    columns: list[tuple[str, Sequence[object]]] = [
        *map(column, ("student", "file", "total")),
        *((step, [grade.steps.get(step) for grade in grades]) for step in steps),
        *map(column, ("typed_cells", "first_wrong", "meaning", "problem", "expected", "found", "notes")),
    ]
    with replacing(path, force) as file:
        if path.suffix.lower() == ".csv":
            file.write(_csv(columns, say))
        else:
            write_book(_book(columns, say), file)


def _csv(columns: Sequence[tuple[str, Sequence[object]]], say: Language) -> bytes:
    """In the dialect that this language's spreadsheets open."""

    def spell(cell: object) -> object:
        if isinstance(cell, float):
            return say.number(cell, 12)
        # A spreadsheet would run a name such as =1+1.
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell

    text = io.StringIO()
    rows = zip(*([heading, *map(spell, cells)] for heading, cells in columns), strict=True)
    csv.writer(text, delimiter=say("formulas.separator")).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _book(columns: Sequence[tuple[str, Sequence[object]]], say: Language) -> Book:
    row, sheet = Axis("row", len(columns[0][1])), Sheet("grades", say("classroom.report.tab"), "answer")
    book, blocks = Book(say, 0, [sheet]), []
    for heading, cells in columns:
        values = np.array(["" if cell is None else cell for cell in cells], dtype=object)
        is_words = any(isinstance(cell, str) and cell for cell in cells)
        blocks.append(
            constant(
                Message("classroom.report.heading", words=heading), (row,), values, "paragraph" if is_words else "plain"
            )
        )
    add_band(book, sheet, Panel([Table(blocks, freeze=1, heading_rows=1)]))
    return book
