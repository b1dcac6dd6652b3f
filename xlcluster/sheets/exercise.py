"""An exercise and its key: a method's working, with the method's own steps left empty for the student."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import EMPTY, MENTION, Axis, Block, ByColumn, calc, constant
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.items import Facts, Table, Text
from xlcluster.grid.printing import print_formulas
from xlcluster.sheets.build import method_draft
from xlcluster.sheets.checks import traffic_light
from xlcluster.sheets.draft import Draft, Task
from xlcluster.sheets.plan import Inputs, Plan

_CLOSE_ENOUGH = 1e-7


def exercise_draft(plan: Plan, inputs: Inputs) -> Draft:
    draft = method_draft(plan, inputs)
    say, family = draft.say, "kmeans" if plan.method == "steps" else plan.method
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
        sheet = draft.sheet("feedback")
        for number, task in enumerate(draft.tasks):
            _give_feedback(draft, sheet, task, number)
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


def _give_feedback(draft: Draft, sheet: Sheet, task: Task, seed: int) -> None:
    """Compare one weighted sum of the step's cells, which tells right from wrong and gives no cell away."""
    random, tables, terms, total, size, count = np.random.default_rng(seed), [], [], 0.0, 0.0, 0
    for block in task.blocks:
        wanted = scored_cells(block)
        scale = np.abs(block.values[wanted]).max(initial=0) or 1
        weights = (1000 + np.floor(9000 * random.random(wanted.shape))) * wanted / 10 ** np.ceil(np.log10(scale))
        axes = (Axis("row", wanted.shape[0]), Axis("column", wanted.shape[1]))
        factors = constant("weights", axes, weights, "plain")
        tables.append(Table([factors]))
        terms.append(f"SUMPRODUCT({block.whole},{factors})")
        products = np.nan_to_num(block.values) * weights
        total, size, count = total + products.sum(), size + np.abs(products).sum(), count + int(wanted.sum())
    needed, target = constant("cells_to_fill", (), count), constant("weighted_target", (), float(total))
    margin = constant("weighted_margin", (), float(f"{_CLOSE_ENOUGH * max(size, 1):.1g}"), "plain")
    filled = calc("cells_filled", (), "COUNTA(" + ",".join(f"{block.whole}" for block in task.blocks) + ")", 0)
    weighted = calc("weighted_sum", (), f"IFERROR({'+'.join(terms)},{EMPTY})", 0.0)
    place = draft.book.places[task.blocks[0].serial]
    heading = Text(f"{place.sheet}: {draft.say(f'steps.{task.key}.heading')}", "heading")
    draft.add(sheet, heading, Facts([needed, filled, target, weighted, margin]), *tables)

    hint = draft.text("check_again", hint=draft.say(f"steps.{task.key}.hint"))
    verdict = f"IF(IFERROR(ABS({weighted}-{target})<={margin},0),{draft.text('right')},{hint})"
    cell = task.feedback
    assert cell
    cell.role, cell.formula = "formula", f"IF({filled}<{needed},{draft.text('not_done')},{verdict})"
    owner = next(other for other in draft.book.sheets if other.name == draft.book.places[cell.serial].sheet)
    owner.highlights += traffic_light([cell], f"{cell}={draft.text('right')}", f"{cell}={hint}")


def scored_cells(block: Block) -> np.ndarray:
    """The cells of a step that hold a number in the key."""
    exists = np.arange(len(block.values))[:, None] >= np.array(
        [block.first_row(column) for column in range(block.values.shape[1])]
    )
    return np.asarray(exists & ~np.isnan(block.values))
