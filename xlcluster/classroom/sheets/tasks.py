"""A step's words in an exercise: what to do, in place of the formula that does it."""

from __future__ import annotations

from xlcluster.grid.items import Line, Printed, Text
from xlcluster.grid.printing import function_names
from xlcluster.workbook.draft import Draft, Step


def set_task(draft: Draft, step: Step, marked_as: str) -> None:
    for block in step.blocks:
        block.step = marked_as
    first = step.items[0]
    task = Text(draft.say(f"classroom.steps.{step.key}.task", **function_names(draft.say)), "label")
    if isinstance(first, Line):
        heading, *rest = first.parts
        step.items[:] = [Line([heading, (task, sum(columns for _, columns in rest))])]
    else:
        step.items[:] = [*(item for item in step.items if not isinstance(item, Printed)), task]


def add_line(step: Step, text: Text) -> None:
    """Under the task's own words."""
    first = step.items[0]
    if isinstance(first, Line):
        (_, indent), (_, columns) = first.parts
        step.items.append(Line([(Text("", "step"), indent), (text, columns)]))
    else:
        step.items.append(text)
