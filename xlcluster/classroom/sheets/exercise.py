"""A method's working as an exercise: its steps become tasks, under a first sheet that says whose it is."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace

import numpy as np

from xlcluster.classroom import keys
from xlcluster.classroom.parts import exercise_part, sheets_part
from xlcluster.classroom.roster import Student
from xlcluster.classroom.sheets.practice import add_practice
from xlcluster.classroom.sheets.shifting import Shift, shift_sheet
from xlcluster.classroom.sheets.tasks import add_line, set_task
from xlcluster.classroom.sheets.withholding import withhold_answers
from xlcluster.grid.blocks import constant
from xlcluster.grid.book import Book
from xlcluster.grid.items import Facts, Text
from xlcluster.methods.rubric import RESULT_SHARE
from xlcluster.plan import Plan
from xlcluster.workbook.asking import exercise_page, title
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.finishing import finish

_FACT_WIDTH = 36
_STATUS_LINES = 1


@dataclass(frozen=True, kw_only=True)
class Paper:
    """One student's exercise."""

    plan: Plan
    student: Student
    code: str
    shift: Shift
    practice: bool
    setup: str


def exercise_book(paper: Paper, *, is_key: bool) -> Book:
    """The key and the student's workbook have their working in the same cells."""
    role = "key" if is_key else "practice" if paper.practice else "student"
    settings = replace(paper.plan.settings, role=role, variant=paper.code, reading="{}")
    draft = Draft(replace(paper.plan, settings=settings))
    draft.book.repeats_headings = False  # its tables are short
    with np.errstate(invalid="ignore"):
        sheets_part(settings.method).add_exercise(draft, settings)
    _add_front(draft, paper)
    rubric = exercise_part(settings.method).RUBRIC
    for step in draft.steps:
        set_task(draft, step, rubric.marked_as.get(step.key, step.key))

    draft.after_placing.append(lambda: _shift_working(draft, paper.shift))
    if is_key:
        draft.book.properties |= _key_properties(paper)
        for step in draft.steps if paper.practice else ():
            add_line(step, Text("", "verdict", _STATUS_LINES))
    else:
        withhold_answers(draft, add_practice(draft, rubric, _STATUS_LINES) if paper.practice else [])
    return finish(draft)


def _add_front(draft: Draft, paper: Paper) -> None:
    say = draft.say
    for page in draft.pages:
        if page.group in ("data", "settings"):
            page.note = say("classroom.pages.own_inputs")
    student = paper.student
    facts = [
        constant(title("student"), (), student.name, name=keys.STUDENT_NAME, width=_FACT_WIDTH),
        constant(title("email"), (), student.email) if student.email else None,
        constant(title("code"), (), paper.code, name=keys.CODE_NAME),
    ]
    rules = [f"order.{draft.settings.method}", "use_formulas", "marks", "keep_layout"]
    if any(step.key == "statistics" for step in draft.steps):
        rules.insert(0, "order.scaled")
    page = exercise_page(draft, "exercise", "front")
    page.note = say(f"classroom.roles.{draft.settings.role}")
    page.add(
        Facts(facts, 1),
        Text(say("classroom.how"), "heading"),
        *(Text(say(f"classroom.{rule}", share=round(100 * RESULT_SHARE)), "label") for rule in rules),
        columns=6,
    )


def _shift_working(draft: Draft, shift: Shift) -> None:
    book = draft.book
    names = {book.places[block.serial].sheet for step in draft.steps for block in step.blocks}
    for sheet in book.sheets:
        if sheet.name in names:
            shift_sheet(book, sheet, shift)


def _key_properties(paper: Paper) -> dict[str, str]:
    properties = {
        keys.PARTICIPANT: paper.student.participant,
        keys.EMAIL: "".join(filter(str.isprintable, paper.student.email)),
        keys.PRACTICE: "true" * paper.practice,
        keys.SETUP: paper.setup,
        keys.SHIFT: json.dumps(paper.shift),
    }
    return {name: text for name, text in properties.items() if text}
