"""A matrix of distances as the data: one triangle is typed, and formulas complete it."""

from __future__ import annotations

from xlcluster.grid.blocks import Block, calc, define
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Printed
from xlcluster.reference.pairs import Pairs
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.data import Data


def add_whole_matrix(draft: Draft, data: Data, pairs: Pairs) -> Block:
    cells = data.cells
    point = data.point
    other = point.twin()
    data.page.note = draft.say("sheets.data.matrix")
    _head_by_names(data)
    both = f"{cells[point, other]},{cells[other, point]}"
    formula = f'IF(COUNT({both})>0,MAX({both}),"")'
    whole = calc("distance_to_row", (point, other), formula, pairs.matrix, "plain", meaning="whole_matrix")
    own = calc("to_itself", (point,), f"{whole[point, point]}", 0.0, "plain")

    checks = draft.checks
    checks.require("inputs", "no_text", f"COUNTA({cells})=COUNT({cells})")
    checks.require("inputs", "every_pair", f"COUNT({whole})=ROWS({whole})^2")
    checks.require("inputs", "true_distances", f"AND(MIN({cells})>=0,MAX({own})=0)")
    checks.require("inputs", "symmetric", f'SUMPRODUCT(({cells}<>"")*({cells}<>{whole}))=0')
    _highlight_faults(data)

    headings = data.row_headings()
    page = draft.page("whole_matrix", "preparing")
    page.add(Printed(whole), Columns([*headings, whole, own], freeze=len(headings)))
    page.highlights.append(Highlight([whole], "", "heat"))
    return whole


def _head_by_names(data: Data) -> None:
    """The columns are the rows again, so a name is typed only once."""
    if data.names:
        data.headings.kind = "formula"
        data.headings.name = ""
        data.headings.look = "header"
        define(data.headings, f'{data.names[data.variable]}&""')


def _highlight_faults(data: Data) -> None:
    cells = data.cells
    column = f"COLUMN({cells})-COLUMN({cells[0, 0]})+1"
    mirror = f"INDEX({cells.whole},{column},{data.row_numbers})"
    faults = [
        f"NOT(ISNUMBER({cells}))",
        f"{cells}<0",
        f'AND({mirror}<>"",{mirror}<>{cells})',
        f"AND({column}={data.row_numbers},{cells}<>0)",
    ]
    condition = f'IF({cells}="",AND({column}<={data.row_numbers},{mirror}=""),OR({",".join(faults)}))'
    data.page.highlights.append(Highlight([cells], condition, "bad"))
