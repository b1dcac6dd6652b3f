"""The data sheet, and the checks that what stands on it can be clustered."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlcluster.grid.blocks import Axis, Block, as_text, calc, constant, echo, numbering
from xlcluster.grid.book import Highlight, Sheet
from xlcluster.grid.items import Table
from xlcluster.sheets.checks import Checks
from xlcluster.sheets.draft import Draft, filled, numbers

_ROWS_WATCHED_BELOW = 1000


@dataclass
class Data:
    point: Axis
    variable: Axis
    cells: Block
    row_numbers: Block
    names: Block | None
    classes: Block | None
    variable_numbers: Block
    row_count: Block
    row_used: Block | None  # flags, where rows or variables may be left empty
    variable_used: Block | None

    @property
    def used(self) -> NDArray[np.bool_]:
        return self.row_used.array == 1 if self.row_used else np.ones(self.point.size, dtype=bool)

    @property
    def wanted(self) -> NDArray[np.bool_]:
        """The variables in use."""
        return self.variable_used.array == 1 if self.variable_used else np.ones(self.variable.size, dtype=bool)

    def complete(self, typed: Block) -> tuple[str, NDArray[np.bool_]]:
        """Whether a typed row has a number for each variable in use and nothing else: condition and values."""
        values = ((~np.isnan(numbers(typed)) == self.wanted) & (filled(typed) == self.wanted)).all(axis=1)
        if not self.variable_used:
            return f"COUNT({typed})=COLUMNS({typed})", values
        each = [f"COUNT({typed[..., index]})={self.variable_used[index]}" for index in range(self.variable.size)]
        return f"AND(COUNTA({typed})=COUNT({typed}),{','.join(each)})", values

    def row_headings(self) -> list[Block]:
        """Fresh columns that say which row is which."""
        return [numbering("row", self.point), *([echo(self.names, width=self.names.width)] if self.names else [])]

    def variable_names(self) -> Block:
        assert self.variable.labels
        return echo(self.variable.labels, (self.variable,), title="variable", look="text")


def data_sheet(draft: Draft, checks: Checks) -> Data:
    plan = draft.plan
    point, variable = Axis("point", plan.rows), Axis("variable", plan.variables)
    headings = variable.labels = draft.given(
        "input_variables", "variable", (None, variable), "", "text", align="center"
    )
    cells = draft.given("input_data", "data", (point, variable), np.nan)
    name_width = 20 if plan.template else None
    names = draft.given("input_names", "name", (point,), "", "text", width=name_width) if plan.named_rows else None
    classes = draft.given("input_classes", "class", (point,), "", "text") if plan.classes else None
    origins = draft.given("input_source_rows", "source_row", (point,), np.nan, "count") if plan.source_rows else None
    # As formulas, the numbers stay in order when the table is sorted.
    row_numbers = calc("row", (point,), f"ROW()-ROW({headings[0]})", np.arange(1, plan.rows + 1))
    variable_numbers = numbering("number", variable)
    point.labels = names or row_numbers
    is_number = ~np.isnan(numbers(cells))

    row_used = variable_used = None
    if plan.elastic:
        row_used = calc("row_used", (point,), f"IF(COUNT({cells})>0,1,0)", is_number.any(axis=1))
        row_count = calc("row_count", (), f"SUM({row_used})", int(row_used.values.sum()))
    else:
        row_count = constant("row_count", (), plan.rows)
    if plan.template:
        variable_used = calc("variable_used", (variable,), f"IF(COUNT({cells})>0,1,0)", is_number.any(axis=0))
        typed = as_text(headings.array)
        variable.labels = calc(
            "variable",
            (variable,),
            f'IF({headings}="",{draft.text("variable")}&{variable_numbers},{headings}&"")',
            [name or f"{draft.say('live.variable')}{number}" for number, name in enumerate(typed, 1)],
            when=[variable_used],
        )
    data = Data(
        point, variable, cells, row_numbers, names, classes, variable_numbers, row_count, row_used, variable_used
    )

    note = "template" if plan.template else "elastic" if plan.elastic else "exercise" if plan.role else "note"
    sheet = draft.sheet("data", subtitle=draft.say(f"sheets.data.{note}"))
    columns = [row_numbers, origins, names, classes, cells]
    over = {cells: headings}
    if names and plan.template:
        # A pasted table brings its own heading for the names.
        over[names] = draft.given("input_name_heading", "name", (), "", "text")
    draft.add(sheet, Table(columns, freeze=1, headings=over))
    checks.watch(sheet, row_numbers)
    _check(draft, checks, sheet, data)
    _check_surroundings(draft, checks, sheet, data, [block for block in (*columns, *over.values()) if block])
    if names and plan.template:
        _check_paste(checks, headings, names)
    return data


def _check(draft: Draft, checks: Checks, sheet: Sheet, data: Data) -> None:
    plan, cells, rows = draft.plan, data.cells, data.row_count
    is_number = ~np.isnan(numbers(cells))
    is_text = filled(cells) & ~is_number
    in_use = data.wanted
    is_gap = ~filled(cells) & data.used[:, None] & in_use

    built_for = constant("cells_built_for", (), plan.rows * plan.variables)
    width = f"SUM({data.variable_used})" if data.variable_used else f"COLUMNS({cells})"
    gaps = calc("gaps", (), f"{rows}*{width}-COUNT({cells})", int(rows.value * in_use.sum() - is_number.sum()))
    allowed = draft.given("input_gaps", "gaps_allowed", (), 0, "count") if plan.fills_gaps else None
    checks.counts += [block for block in (built_for, rows, gaps, allowed) if block]
    few_gaps = gaps.value <= (np.nan_to_num(numbers(allowed)).item() if allowed else 0)
    draft.faults.append((cells, is_text if few_gaps else is_text | is_gap))

    checks.require("rows_kept", f"AND(ROWS({cells})*COLUMNS({cells})={built_for},{data.row_numbers[0]}=1)", True)
    if plan.elastic:
        checks.require("has_data", f"COUNTA({cells})>0", filled(cells).any())
    checks.require("no_text", f"COUNTA({cells})=COUNT({cells})", not is_text.any())
    checks.require("no_gaps", f"{gaps}<={allowed or 0}", few_gaps)

    expected = [f"NOT(ISNUMBER({cells}))"]
    if plan.fills_gaps:
        expected.append(f'{cells}<>""')
    elif plan.elastic:
        in_table = f"COUNT({cells[..., :]})*COUNT({cells[:, ...]})>0"
        expected.append(f'OR({cells}<>"",{in_table})')
    sheet.highlights.append(Highlight([cells], f"AND({','.join(expected)})", "bad"))


def _check_paste(checks: Checks, headings: Block, names: Block) -> None:
    """A table pasted with no headings, or with no names, would silently lose its first row or variable."""
    checks.require("has_headings", f"COUNT({headings})=0", np.isnan(numbers(headings)).all())
    typed = numbers(names)[:, 0]
    count = (~np.isnan(typed)).sum()
    # Numbers that only go up are identifiers.
    rising = f"SUMPRODUCT(({names[1:]}>{names[:-1]})*1)>=COUNT({names})-1"
    passed = count < filled(names).sum() or (np.diff(np.nan_to_num(typed)) > 0).sum() >= count - 1
    checks.require("has_names", f"OR(COUNT({names})<COUNTA({names}),{rising})", passed)


def _check_surroundings(draft: Draft, checks: Checks, sheet: Sheet, data: Data, table: list[Block]) -> None:
    """A number typed or inserted next to the table would be ignored. One range spans it and the cells around it."""
    _, _, top, left = draft.book.places[data.cells.serial]
    rows, right = data.point.size, left + data.variable.size
    usual = np.full((1 + rows + _ROWS_WATCHED_BELOW, right + (5 if draft.plan.elastic else 1)), np.nan)
    # Deleting empty rows or columns shrinks the range, and is no fault.
    height, width = draft.inputs.get("outside_data", usual).shape
    around = draft.given("outside_data", "outside", (Axis("row", height), Axis("column", width)), np.nan, "unseen")
    draft.book.put(sheet, around, top - 1, 0)
    is_number = ~np.isnan(numbers(around))
    is_clear = not (
        is_number[rows + 1 :].any()
        or is_number[:, right:].any()
        or filled(around)[rows + 1 : rows + 2, left:right].any()
    )
    own = ",".join(f"{block}" for block in table)
    checks.require("fits", f"AND(COUNT({around})=COUNT({own}),COUNTA({around[rows + 1, left:right]})=0)", is_clear)
