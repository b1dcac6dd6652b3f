"""The data sheet."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xlcluster.grid.blocks import Axis, Block, as_text, calc, constant, echo, numbering
from xlcluster.grid.items import Columns, Gap
from xlcluster.language import Message
from xlcluster.reference.points import Points
from xlcluster.workbook.draft import Draft, Page


class RowInput(NamedTuple):
    """A method's own input for each row. It stands in the table, so that it is sorted with the rows."""

    name: str
    title: str
    look: str


@dataclass(kw_only=True)
class Data:
    page: Page
    table: Columns
    point: Axis
    variable: Axis
    cells: Block
    headings: Block  # as typed
    labels: Block  # the same, with a name made up for a template's variable that has none
    row_numbers: Block
    names: Block | None
    classes: Block | None
    others: list[Block]  # carried along, and not clustered
    row_input: Block | None
    variable_numbers: Block
    row_count: Block
    row_used: Block | None  # flags, where rows or variables may be left empty
    variable_used: Block | None

    def is_complete(self, typed: Block) -> str:
        """Whether a typed row has a number for each variable in use, and nothing else."""
        if not self.variable_used:
            return f"COUNT({typed})=COLUMNS({typed})"
        each = [f"COUNT({typed[..., index]})={self.variable_used[index]}" for index in range(self.variable.size)]
        return f"AND(COUNTA({typed})=COUNT({typed}),{','.join(each)})"

    def row_headings(self) -> list[Block]:
        """Fresh columns that say which row is which."""
        names = [echo(self.names, look="text", width=self.names.width)] if self.names else []
        return [numbering("row", self.point), *names]

    def variable_names(self) -> Block:
        return echo(self.labels, (self.variable,), title="variable", look="text")


def add_data(draft: Draft, points: Points, row_input: RowInput | None) -> Data:
    settings = draft.settings
    point = Axis("point", settings.rows)
    variable = Axis("variable", settings.variables)
    # In the Text format, numbers that were pasted a row or a column off would pass for words.
    words = "text" if settings.template else "name"
    headings = draft.given("input_variables", "variable", (None, variable), "", words, align="center")
    cells = draft.given("input_data", "data", (point, variable), np.nan)
    over = {cells: headings}

    def headed_column(name: str, heading_name: str, usual: str) -> Block:
        heading = draft.given(heading_name, usual, (), draft.say(f"blocks.{usual}"), words, align="center")
        title = Message("blocks.own_words", words=heading.value)
        is_numeric = name in draft.inputs and draft.inputs[name].dtype != object
        look = "plain" if is_numeric else words
        block = draft.given(name, title, (point,), "", look, width=20 if settings.template else None)
        block.digits = next((place.digits for place in draft.plan.order if place.name == name), 0)
        over[block] = heading
        return block

    names = headed_column("input_names", "input_name_heading", "name") if settings.named_rows else None
    classes = headed_column("input_classes", "input_class_heading", "class") if settings.classes else None
    others = [
        headed_column(f"input_other_{number}", f"input_other_heading_{number}", "other_column")
        for number in range(1, settings.others + 1)
    ]
    origins = draft.given("input_source_rows", "source_row", (point,), 0, "count") if settings.source_rows else None
    own = draft.given(row_input.name, row_input.title, (point,), 0, row_input.look) if row_input else None
    # As formulas, the numbers stay in order when the table is sorted.
    row_numbers = calc("row", (point,), f"ROW()-ROW({headings[0]})", np.arange(1, settings.rows + 1))
    point.labels = names or row_numbers

    row_used = None
    row_count = constant("row_count", (), settings.rows)
    if settings.spare_room:
        row_used = calc(
            "row_used", (point,), f"IF(COUNT({cells})>0,1,0)", points.by_row(np.ones(len(points.rows)), 0), "count"
        )
        row_count = calc("row_count", (), f"SUM({row_used})", len(points.rows))
    variable_numbers = numbering("number", variable)
    variable_used = None
    variable.labels = headings
    if settings.template:
        variable_used = calc("variable_used", (variable,), f"IF(COUNT({cells})>0,1,0)", points.wanted)
        variable.labels = _labels(draft, headings, variable_numbers, variable_used)

    note = "template" if settings.template else "spare_room" if settings.spare_room else "note"
    page = draft.page("data", "data", note=draft.say(f"sheets.data.{note}"))
    # Excel sorts only a table that no merged cell touches.
    table = Columns(
        [row_numbers, origins, own, names, classes, cells, *others], heading_rows=1, freeze=1, headings=over
    )
    page.add(Gap(), table)
    return Data(
        page=page,
        table=table,
        point=point,
        variable=variable,
        cells=cells,
        headings=headings,
        labels=variable.labels,
        row_numbers=row_numbers,
        names=names,
        classes=classes,
        others=others,
        row_input=own,
        variable_numbers=variable_numbers,
        row_count=row_count,
        row_used=row_used,
        variable_used=variable_used,
    )


def _labels(draft: Draft, headings: Block, numbers: Block, used: Block) -> Block:
    made_up = draft.words("variable", number=draft.each(numbers)).formula
    typed = as_text(headings.array)
    labels = [name or draft.say("live.variable", number=number) for number, name in enumerate(typed, 1)]
    return calc("variable", numbers.axes, f'IF({headings}="",{made_up},{headings}&"")', labels, when=[used])
