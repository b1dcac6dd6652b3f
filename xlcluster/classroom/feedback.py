"""What goes back to a student: their own workbook with the mistakes marked, and a comment."""

from __future__ import annotations

import io
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import openpyxl
from openpyxl.cell import Cell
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
from xlcluster.notation.addresses import address, letters, sheet_prefix

_WRONG = PatternFill("solid", start_color="F8B9B4")
_HEADER = PatternFill("solid", start_color="1F3864")
_WIDTHS = (30, 12, 24, 80)
_LINE_HEIGHT = 16
_MISTAKES_IN_COMMENT = 3


def comment(grade: Grade, say: Language) -> str:
    """It names no other student."""
    if grade.total is None:
        return say("classroom.feedback.no_mark")
    told = [
        say("classroom.feedback.mistake", step=each.step, cell=spelled(each.cells[0]), advice=each.advice)
        for each in grade.mistakes[:_MISTAKES_IN_COMMENT]
    ]
    scores = [f"{step} {score}%" for step, score in grade.steps.items()]
    return (
        " ".join([say("classroom.feedback.scores", scores=scores), *told])
        if told
        else say("classroom.feedback.perfect")
    )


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
    def add(*cells: object, font: Font | None = None, is_header: bool = False) -> int:
        row = sheet.max_row + 1 if sheet["A1"].value else 1
        for column, value in enumerate(cells, 1):
            cell = sheet.cell(row, column)
            cell.value = value  # type: ignore[assignment]
            cell.data_type = "s" if isinstance(value, str) else cell.data_type
            cell.alignment = Alignment(horizontal="left", vertical="top", wrap_text=len(cells) > 1)
            cell.font = Font(name="Calibri", bold=True, color="FFFFFF") if is_header else font or Font(name="Calibri")
            cell.fill = _HEADER if is_header else PatternFill()
        return row

    name = "".join(letter if letter.isprintable() else " " for letter in grade.student)
    add(say("classroom.feedback.title", name=name), font=Font(name="Calibri", bold=True, size=16, color="1F3864"))
    add(
        say("classroom.feedback.mark", mark=grade.out_of(out_of), most=out_of),
        font=Font(name="Calibri", bold=True, size=13),
    )
    add(say("classroom.feedback.how" if grade.mistakes else "classroom.feedback.perfect"))
    add("")
    if grade.mistakes:
        add(*(say(f"classroom.feedback.{key}") for key in ("step", "cells", "first", "advice")), is_header=True)
        for mistake in grade.mistakes:
            title, *cell = mistake.cells[0]
            row = add(mistake.step, len(mistake.cells), spelled(mistake.cells[0]), mistake.advice)
            sheet[f"C{row}"].hyperlink = Hyperlink(ref=f"C{row}", location=sheet_prefix(str(title)) + address(*cell))
            sheet[f"C{row}"].font = Font(name="Calibri", color="0563C1", underline="single")
            sheet.row_dimensions[row].height = _LINE_HEIGHT * (1 + len(mistake.advice) // _WIDTHS[-1])
        add("")
    add(say("classroom.feedback.step"), say("classroom.feedback.score"), is_header=True)
    for step, score in grade.steps.items():
        sheet[f"B{add(step, score / 100)}"].number_format = "0%"
    for column, width in enumerate(_WIDTHS):
        sheet.column_dimensions[letters(column)].width = width
    sheet.sheet_view.showGridLines = False
    sheet.sheet_view.tabSelected = True
