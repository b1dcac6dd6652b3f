"""The teacher's report: a .csv file of the grades, or a workbook that opens on the class."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Sequence
from typing import IO

import numpy as np

from xlcluster.classroom.grades import Grade
from xlcluster.classroom.model import spelled
from xlcluster.grid.blocks import Axis, Block, calc, constant
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.items import Columns, Facts, Item, Panel, Text
from xlcluster.grid.layout import add_band
from xlcluster.language import Language, Message
from xlcluster.xlsx.package import write_book

Column = tuple[str, Sequence[object]]  # a heading and its cells

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_BANDS = 10
_LONGEST_BAR = 20
_MOST_MISTAKES = 8
_NOTES_WIDTH = 90


def write_csv(grades: Sequence[Grade], file: IO[bytes], out_of: float, say: Language) -> None:
    """In the dialect that this language's spreadsheets open."""

    def spell(cell: object) -> object:
        if isinstance(cell, float):
            return say.number(cell, 12)
        # A spreadsheet would run a name such as =1+1.
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell

    text = io.StringIO()
    columns = _columns(grades, out_of, say).values()
    rows = zip(*([heading, *map(spell, cells)] for heading, cells in columns), strict=True)
    csv.writer(text, delimiter=say("formulas.separator")).writerows(rows)
    file.write(text.getvalue().encode("utf-8-sig", errors="replace"))


def write_workbook(grades: Sequence[Grade], file: IO[bytes], out_of: float, say: Language) -> None:
    book = Book(say)
    front = _add_sheet(book, "class")
    row = Axis("row", len(grades))
    blocks = {name: _block(row, *column) for name, column in _columns(grades, out_of, say).items()}
    blocks["notes"].width = _NOTES_WIDTH
    _add_table(book, _add_sheet(book, "grades"), [*blocks.values()])

    totals = blocks["total"]
    most = constant(_title("out_of"), (), out_of, "plain")
    figures: list[Item] = [Facts([*_figures(blocks), most], 2), _heading(say, "spread"), _spread(totals, most)]
    mistakes: list[Item] = [_heading(say, "commonest"), _commonest(book, grades)]
    add_band(book, front, Panel([Text(say("classroom.report.title"), "title")]))
    add_band(book, front, Panel(figures, 4), Panel([*mistakes, _heading(say, "look"), _to_look_at(grades, say)], 4))
    write_book(book, file)


def _columns(grades: Sequence[Grade], out_of: float, say: Language) -> dict[str, Column]:
    def column(name: str, cells: Sequence[object] | None = None) -> dict[str, Column]:
        return {name: (say(f"classroom.report.{name}"), cells or [getattr(grade, name) for grade in grades])}

    columns = column("student") | column("file") | column("total", [grade.out_of(out_of) for grade in grades])
    for step in dict.fromkeys(step for grade in grades for step in grade.steps):
        columns[f"step {step}"] = (step, [grade.steps.get(step) for grade in grades])
    for name in ("typed_cells", "first_wrong", "meaning", "problem", "expected", "found"):
        columns |= column(name)
    columns |= column("notes", [" ".join(grade.notes) for grade in grades])
    for name in ("participant", "email"):
        columns |= column(name) if any(getattr(grade, name) for grade in grades) else {}
    return columns


def _title(key: str) -> Message:
    return Message(f"classroom.report.{key}")


def _heading(say: Language, key: str) -> Text:
    return Text(say(f"classroom.report.{key}"), "heading")


def _block(axis: Axis, heading: str, cells: Sequence[object], width: float | None = None) -> Block:
    title = Message("classroom.report.heading", words=heading)
    if not any(isinstance(cell, str) for cell in cells):
        return constant(title, (axis,), np.array(cells, dtype=float), "plain")
    words = np.array(["" if cell is None else cell for cell in cells], dtype=object)
    return constant(title, (axis,), words, "paragraph", width=width)


def _add_sheet(book: Book, key: str) -> Sheet:
    sheet = Sheet(book.language(f"classroom.report.tabs.{key}"), "reference" if book.sheets else "answer")
    book.sheets.append(sheet)
    return sheet


def _add_table(book: Book, sheet: Sheet, blocks: Sequence[Block]) -> None:
    add_band(book, sheet, Panel([Columns(blocks, freeze=1, heading_rows=1, filtered=True)]))


def _figures(blocks: dict[str, Block]) -> list[Block]:
    totals = blocks["total"]
    files = blocks["file"]
    marks = totals.array[~np.isnan(totals.array)]
    marked = calc(_title("marked"), (), f"COUNT({totals})", len(marks))
    missing = calc(_title("missing"), (), f"ROWS({files})-COUNTA({files})", int((files.array == "").sum()))
    unmarked = len(totals.array) - marked.value - missing.value
    figures = [marked, calc(_title("unmarked"), (), f"ROWS({files})-{marked}-{missing}", int(unmarked)), missing]
    for key, function, value in (("mean", "AVERAGE", np.mean), ("median", "MEDIAN", np.median)) if len(marks) else ():
        figures.append(calc(_title(key), (), f"{function}({totals})", float(value(marks))))
    return figures


def _spread(totals: Block, most: Block) -> Columns:
    band = Axis("band", _BANDS)
    tenths = np.arange(_BANDS)[::-1]
    formulas = [f"{most}*{tenth}/{_BANDS}" for tenth in tenths]
    lowest = calc(_title("from"), (band,), formulas, most.value * tenths / _BANDS, "plain")
    at_least = (totals.array[:, None] >= lowest.array).sum(axis=0)
    counts = calc(_title("students"), (band,), "", np.diff(at_least, prepend=0))
    reaching = f'SUMPRODUCT(({totals}>={lowest})*({totals}<>""))'
    counts.formula = {0: reaching, 1: f"{reaching}-SUM({counts[:band]})"}
    lengths = np.ceil(_LONGEST_BAR * counts.array / max(counts.array.max(), 1)).astype(int)
    formula = f'REPT("█",ROUNDUP({_LONGEST_BAR}*{counts}/MAX({counts[:]},1),0))'
    bars = calc(None, (band,), formula, ["█" * length for length in lengths], "text", width=30)
    return Columns([lowest, counts, bars], heading_rows=1)


def _commonest(book: Book, grades: Sequence[Grade]) -> Item:
    """Adds the sheet that lists every mistake."""
    say = book.language
    made = [(grade, mistake) for grade in grades for mistake in grade.mistakes]
    if not made:
        return Text(say("classroom.report.no_mistakes"))
    row = Axis("row", len(made))
    listed: dict[str, Sequence[object]] = {
        "student": [grade.student for grade, _ in made],
        "step": [mistake.step for _, mistake in made],
        "problem": [mistake.name for _, mistake in made],
        "cells": [len(mistake.cells) for _, mistake in made],
        "first_wrong": [spelled(mistake.cells[0]) for _, mistake in made],
    }
    blocks = {name: _block(row, say(f"classroom.report.{name}"), cells) for name, cells in listed.items()}
    _add_table(book, _add_sheet(book, "mistakes"), [*blocks.values()])

    commonest = Counter((mistake.step, mistake.name) for _, mistake in made).most_common(_MOST_MISTAKES)
    kind = Axis("mistake", len(commonest))
    steps = _block(kind, say("classroom.report.step"), [step for (step, _), _ in commonest], 28)
    names = _block(kind, say("classroom.report.problem"), [name for (_, name), _ in commonest], 52)
    formula = f"SUMPRODUCT(({blocks['step']}={steps})*({blocks['problem']}={names}))"
    counts = calc(_title("students"), (kind,), formula, [count for _, count in commonest])
    return Columns([steps, names, counts], heading_rows=1)


def _to_look_at(grades: Sequence[Grade], say: Language) -> Item:
    noted = [grade for grade in grades if grade.notes and grade.notes != [say("classroom.notes.missing")]]
    if not noted:
        return Text(say("classroom.report.nothing_to_look_at"))
    row = Axis("row", len(noted))
    who = _block(row, say("classroom.report.student"), [grade.student or grade.file for grade in noted], 28)
    notes = _block(row, say("classroom.report.notes"), [" ".join(grade.notes) for grade in noted], 52)
    return Columns([who, notes], heading_rows=1)
