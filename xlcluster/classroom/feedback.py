"""What goes back to a student: their own workbook with the mistakes marked, and a comment."""

from __future__ import annotations

import io
import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.comments import Comment
from openpyxl.formatting.formatting import ConditionalFormattingList
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.worksheet.worksheet import Worksheet

from xlcluster.classroom.grades import Grade, Mistake
from xlcluster.classroom.model import spelled
from xlcluster.classroom.moodle import zipped_name
from xlcluster.classroom.roster import Student, plain_words
from xlcluster.language import Language
from xlcluster.methods.rubric import RESULT_SHARE
from xlcluster.notation.addresses import address, letters, sheet_prefix

_WRONG = PatternFill("solid", start_color="F8B9B4")
_HEADER = PatternFill("solid", start_color="1F3864")
_PLAIN = Font(name="Calibri", size=11)
_TITLE = Font(name="Calibri", size=16, bold=True, color="1F3864")
_MARK = Font(name="Calibri", size=13, bold=True)
_HEADING = Font(name="Calibri", size=11, bold=True, color="FFFFFF")
_LINK = Font(name="Calibri", size=11, underline="single", color="0563C1")
_WIDTHS = (30, 12, 24, 80)
_LINE_HEIGHT = 16
_TITLE_HEIGHT = 26
_MISTAKES_IN_COMMENT = 3


def comment(grade: Grade, say: Language) -> str:
    """It names no other student."""
    if grade.total is None:
        return say("classroom.feedback.no_mark")
    if not grade.mistakes:
        return say("classroom.feedback.perfect")
    scores = say("classroom.feedback.scores", scores=[f"{step} {score}%" for step, score in grade.steps.items()])
    told = [
        say("classroom.feedback.mistake", step=each.step, cell=spelled(each.cells[0]), advice=each.advice)
        for each in grade.mistakes[:_MISTAKES_IN_COMMENT]
    ]
    return " ".join([scores, *told])


def write_feedback(hand_ins: Sequence[tuple[Grade, Path]], file: IO[bytes], out_of: float, say: Language) -> None:
    """A zip with a workbook for each hand-in that has a mark."""
    used = Counter[str]()
    with ZipFile(file, "w") as archive:
        for grade, path in hand_ins:
            if grade.total is None:
                continue
            name = "-".join([say("classroom.feedback.file"), *plain_words(grade.student)])[:80]
            if grade.participant:
                name = zipped_name(Student(grade.student, grade.participant), name)
            used[name.lower()] += 1
            name += f"-{used[name.lower()]}" if used[name.lower()] > 1 else ""
            archive.writestr(ZipInfo(f"{name}.xlsx"), _returned(grade, path, out_of, say), ZIP_DEFLATED)


def _returned(grade: Grade, path: Path, out_of: float, say: Language) -> bytes:
    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as source:
            return _with_feedback(openpyxl.load_workbook(source, keep_links=False), grade, out_of, say)
    except Exception:  # openpyxl is stricter than the reader that marked it, and fails in many ways
        grade.notes.append(say("classroom.notes.plain_feedback"))
        empty = openpyxl.Workbook()
        empty.remove(empty.worksheets[0])
        return _with_feedback(empty, grade, out_of, say)


def _with_feedback(workbook: openpyxl.Workbook, grade: Grade, out_of: float, say: Language) -> bytes:
    for mistake in grade.mistakes:
        _colour(workbook, mistake)
    for sheet in workbook.worksheets:
        sheet.sheet_view.tabSelected = False
    _fill_front(workbook.create_sheet(say("classroom.feedback.tab"), 0), grade, out_of, say)
    workbook.active = 0
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def _colour(workbook: openpyxl.Workbook, mistake: Mistake) -> None:
    for title, row, column in mistake.cells:
        if title not in workbook:
            continue
        sheet = workbook[title]
        # The clusters' own colours would cover ours.
        sheet.conditional_formatting = ConditionalFormattingList()
        cell = sheet.cell(row + 1, column + 1)
        cell.fill = _WRONG
        if isinstance(cell, Cell) and mistake.kind != "empty":
            cell.comment = Comment(mistake.advice, "xlcluster", height=110, width=320)


def _fill_front(sheet: Worksheet, grade: Grade, out_of: float, say: Language) -> None:
    def words(key: str, **fields: object) -> str:
        return say(f"classroom.feedback.{key}", **fields)

    rows = count(1)

    def add(*values: str | float, font: Font = _PLAIN) -> list[Cell]:
        row = next(rows)
        cells = [sheet[f"{letters(column)}{row}"] for column in range(len(values))]
        for cell, value in zip(cells, values, strict=True):
            _write(cell, value, font, wraps=len(values) > 1)
        return cells

    add(words("title", name=grade.student), font=_TITLE)
    add(words("mark", mark=grade.out_of(out_of), most=out_of), font=_MARK)
    add(words("how" if grade.mistakes else "perfect"))
    add()
    if grade.mistakes:
        add(*map(words, ("step", "cells", "first", "advice")), font=_HEADING)
        for mistake in grade.mistakes:
            title, row, column = mistake.cells[0]
            link = add(mistake.step, len(mistake.cells), spelled(mistake.cells[0]), mistake.advice)[2]
            link.hyperlink = Hyperlink(ref=link.coordinate, location=sheet_prefix(title) + address(row, column))
            link.font = _LINK
            sheet.row_dimensions[link.row].height = _LINE_HEIGHT * (1 + len(mistake.advice) // _WIDTHS[-1])
        add()
    add(words("step"), words("score"), font=_HEADING)
    for step, score in grade.steps.items():
        add(step, score / 100)[1].number_format = "0%"
    add()
    add(say("classroom.marks", share=round(100 * RESULT_SHARE)))

    sheet.row_dimensions[1].height = _TITLE_HEIGHT
    for column, width in enumerate(_WIDTHS):
        sheet.column_dimensions[letters(column)].width = width
    sheet.sheet_view.showGridLines = False
    sheet.sheet_view.tabSelected = True


def _write(cell: Cell, value: str | float, font: Font, *, wraps: bool) -> None:
    if isinstance(value, str):
        # A student may name a sheet =1+1.
        cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
        cell.data_type = "s"
    else:
        cell.value = value
    cell.font = font
    cell.alignment = Alignment(horizontal="left", vertical="top", wrap_text=wraps)
    if font is _HEADING:
        cell.fill = _HEADER
