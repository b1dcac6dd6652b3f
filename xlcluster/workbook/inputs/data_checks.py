"""The checks that what stands on the data sheet can be clustered."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, constant
from xlcluster.grid.book import Highlight
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.data import Data

_ROWS_WATCHED_BELOW = 1000


def check_data(draft: Draft, data: Data) -> None:
    _check_size(draft, data)
    _check_cells(draft, data)
    _check_surroundings(draft, data)
    if draft.settings.template and data.names:
        _check_paste(draft, data.headings, data.names)
    _highlight_faults(draft, data)


def check_outline(draft: Draft, data: Data) -> None:
    """Only what holds for any cells, words included."""
    _check_size(draft, data)
    _check_surroundings(draft, data)


def _check_size(draft: Draft, data: Data) -> None:
    cells = data.cells
    built_for = constant("cells_built_for", (), draft.settings.rows * draft.settings.variables)
    draft.checks.figures += [built_for, data.row_count]
    is_kept = f"AND(ROWS({cells})*COLUMNS({cells})={built_for},{data.row_numbers[0]}=1)"
    draft.checks.require("inputs", "rows_kept", is_kept)


def _check_cells(draft: Draft, data: Data) -> None:
    settings, checks, cells = draft.settings, draft.checks, data.cells
    width = f"SUM({data.variable_used})" if data.variable_used else f"COLUMNS({cells})"
    gap_count = int(draft.inputs.number("input_gaps", 0))
    gaps = calc("gaps", (), f"{data.row_count}*{width}-COUNT({cells})", gap_count)
    allowed = draft.given("input_gaps", "gaps_allowed", (), 0, "count") if settings.fills_gaps else None
    checks.figures += filter(None, (gaps, allowed))

    if settings.spare_room:
        checks.require("inputs", "has_data", f"COUNTA({cells})>0", data.row_count.value > 0)
    checks.require("inputs", "no_text", f"COUNTA({cells})=COUNT({cells})")
    checks.require("inputs", "no_gaps", f"{gaps}<={allowed or 0}")


def _check_surroundings(draft: Draft, data: Data) -> None:
    """A number typed or inserted next to the table would be ignored. One range spans it and the cells around it."""
    columns = [block for block in data.table.blocks if block]
    width = data.table.columns
    beside = 5 if draft.settings.spare_room else 1
    around = _watched("outside_data", 1 + data.point.size + _ROWS_WATCHED_BELOW, width + beside)
    under = _watched("outside_under", 2, data.variable.size)
    own = ",".join(f"{block}" for block in (*columns, *data.table.headings.values()))
    draft.checks.require("inputs", "fits", f"AND(COUNT({around})=COUNT({own}),COUNTA({under})=0)")

    def place() -> None:
        _, name, top, left = draft.book.places[data.cells.serial]
        sheet = next(sheet for sheet in draft.book.sheets if sheet.name == name)
        draft.book.put(sheet, around, top - 1, 0)
        draft.book.put(sheet, under, top + data.point.size, left)

    draft.after_placing.append(place)


def watch(draft: Draft, name: str, corner: Block, *, height: int, width: int, down: int = 0) -> Block:
    """A named range that starts so many rows down from a block's first cell."""
    block = _watched(name, height, width)

    def place() -> None:
        _, tab, top, left = draft.book.places[corner.serial]
        draft.book.put(next(sheet for sheet in draft.book.sheets if sheet.name == tab), block, top + down, left)

    draft.after_placing.append(place)
    return block


def _watched(name: str, height: int, width: int) -> Block:
    """Formulas say its name, so that deleting its empty rows or columns changes none of them."""
    axes = (Axis("row", height), Axis("column", width))
    block = constant("outside", axes, np.broadcast_to(np.nan, (height, width)), name=name, by_name=True)
    block.kind = "watched"
    return block


def _check_paste(draft: Draft, headings: Block, names: Block) -> None:
    """A table pasted with no headings, or with no names, would silently lose its first row or variable."""
    draft.checks.require("inputs", "has_headings", f"COUNT({headings})=0")
    # Whole numbers that only go up are identifiers.
    rising = f"SUMPRODUCT(({names[1:]}>{names[:-1]})*1)>=COUNT({names})-1"
    whole = ",".join(f"{figure}=INT({figure})" for figure in (f"SUM({names})", f"SUMSQ({names})"))
    draft.checks.require("inputs", "has_names", f"OR(COUNT({names})<COUNTA({names}),AND({rising},{whole}))")


def _highlight_faults(draft: Draft, data: Data) -> None:
    cells = data.cells
    conditions = [f"NOT(ISNUMBER({cells}))"]
    if draft.settings.fills_gaps:
        conditions.append(f'{cells}<>""')
    elif draft.settings.spare_room:
        in_table = f"COUNT({cells[..., :]})*COUNT({cells[:, ...]})>0"
        conditions.append(f'OR({cells}<>"",{in_table})')
    data.page.highlights.append(Highlight([cells], f"AND({','.join(conditions)})", "bad"))
