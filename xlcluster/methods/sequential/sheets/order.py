"""The rows in the order in which a pass examines them."""

from __future__ import annotations

from dataclasses import dataclass, field

from xlcluster.grid.blocks import Block, as_text, calc, numbering
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.methods.sequential import ORDERS, SequentialSettings, reference
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class Examined:
    rows: Block  # each turn's row. Reversing is its own inverse, so this is also each row's turn.
    points: Block
    names: Block | None
    is_reversible: bool = False
    items: list[Item] = field(default_factory=list)  # for the settings sheet


def examined_rows(draft: Draft, settings: SequentialSettings, space: Space) -> Examined:
    data = space.data
    if not settings.reversible:
        return Examined(rows=data.row_numbers, points=space.points, names=data.names)

    labels = {code: draft.say(f"live.{code}") for code in ORDERS}
    menu = draft.menu("input_order", "order", labels, draft.inputs.choice("input_order", ORDERS, ORDERS[0]))
    is_listed = ",".join(f"{menu}={draft.text(code)}" for code in ORDERS)
    draft.checks.require("inputs", "order", f"OR({is_listed})")
    indices = reference.turns(draft.inputs, space.reference)
    turns = numbering("turn", data.point)
    formula = f"IF({menu}={draft.text('backwards')},ROWS({turns[:]})+1-{turns},{turns})"
    rows = calc("row", (data.point,), formula, indices + 1)
    source = space.points
    points = calc(source.title, source.axes, f"INDEX({source[:, ...]},{rows})", source.values[indices], source.look)
    names = None
    if data.names:
        formula = f'INDEX({data.names[:]},{rows})&""'
        names = calc(data.names.title, (data.point,), formula, as_text(data.names.array[indices]))
    items: list[Item] = [*draft.section("order"), Facts([menu], 2), Columns([turns, rows, names, points])]
    return Examined(rows=rows, points=points, names=names, is_reversible=True, items=items)
