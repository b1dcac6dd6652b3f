"""An exercise and its key: a method's working, with the method's own steps left empty for the student."""

from __future__ import annotations

from xlcluster.grid.blocks import EMPTY, MENTION, ByColumn, constant
from xlcluster.grid.book import Book
from xlcluster.grid.items import Facts, Text
from xlcluster.grid.printing import print_formulas
from xlcluster.sheets.build import method_draft
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.feedback import feedback_sheet
from xlcluster.sheets.plan import Inputs, Plan


def exercise_draft(plan: Plan, inputs: Inputs) -> Draft:
    draft = method_draft(plan, inputs)
    say, family = draft.say, "kmeans" if plan.method == "steps" else plan.method
    if plan.method == "hierarchical":
        # Its steps refer to each other, so they are not built in the order that they are done.
        draft.tasks.sort(key=lambda task: task.number)
    student = draft.given("input_student", "student", (), "", "text", width=36)
    draft.add(
        draft.sheet("exercise", subtitle=say(f"classroom.roles.{plan.role}")),
        Facts([student, constant("variant", (), plan.variant)], 1),
        Text(say("classroom.how"), "heading"),
        *(Text(say(f"classroom.{key}"), "label") for key in (f"order.{family}", "use_formulas", "keep_layout")),
        columns=7,
    )
    if plan.role != "key":
        _withhold_answers(draft)
    if plan.role == "practice":
        feedback_sheet(draft)
    return draft.finish()


def _withhold_answers(draft: Draft) -> None:
    book = draft.book
    book.saves_values = False
    for task in draft.tasks:
        for block in task.blocks:
            block.role = "task"
    for cell, block in book.printed:
        if block.role == "task":
            cell.look = "label"
    book.printed = [(cell, block) for cell, block in book.printed if block.role != "task"]
    print_formulas(book)
    book.printed = []
    for block in book.blocks():
        if block.role == "formula" and block.name != "checks_ok":
            formula = block.formula
            if isinstance(formula, str):
                block.formula = _waiting(book, formula)
            elif isinstance(formula, ByColumn):
                block.formula = ByColumn([_waiting(book, template) for template in formula.templates])
            else:
                block.formula = {row: template and _waiting(book, template) for row, template in formula.items()}


def _waiting(book: Book, template: str) -> str:
    """A given formula stays blank until the steps before it are done, instead of showing errors or zeros."""
    awaited = {}
    for mention in MENTION.finditer(template):
        block = book.places[int(mention[1])].block
        if all(part.role == "task" for part in block.parts or [block]):
            awaited[mention[0]] = f"COUNT({mention[0]})"
    if awaited:
        template = f"IF({'*'.join(awaited.values())}=0,{EMPTY},{template})"
    return f"IFERROR({template},{EMPTY})"
