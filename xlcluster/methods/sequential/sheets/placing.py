"""The sheet of one pass."""

from __future__ import annotations

from collections.abc import Sequence

from xlcluster.grid.blocks import Block, constant, echo
from xlcluster.grid.items import Columns, Facts, Gap, Item, Panel, Printed
from xlcluster.methods.sequential.sheets.order import Examined
from xlcluster.methods.sequential.sheets.passes import PassSheet
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.iterating.moves import NARROW_COLUMN, SHORT_TABLE

_STEP_LINE_COLUMNS = (3, 8, 6)  # for a step's heading, formula and sentence, across one screen


def place_pass(draft: Draft, examined: Examined, sheet: PassSheet) -> None:
    page = draft.page("pass", "working", number=sheet.number, note=sheet.moves.verdict)
    page.column_width = NARROW_COLUMN
    page.is_chained = True
    state = sheet.running_sizes.rows
    assert state
    title = "turn" if examined.is_reversible else "row"
    turns = constant(title, (state,), [draft.say("live.start"), *range(1, state.size)], "word")
    headings = [turns, *([echo(examined.names, look="text")] if examined.names else [])]
    choosing = [sheet.moves.before, sheet.distances, sheet.nearest, sheet.stays, sheet.joined, sheet.moves.same]
    by_row = sheet.labels if examined.is_reversible else None
    table = Columns([*headings, sheet.copy, *choosing, sheet.running_sizes, *sheet.paths, by_row])
    if state.size - 1 <= SHORT_TABLE:
        page.frozen_columns = len(headings)
        _place_on_one_screen(draft, page, sheet, table)
    else:
        table.freeze = len(headings)
        _place_beside_table(draft, page, sheet, table)
    sheet.moves.mark(page, sheet.distances, sheet.nearest, sheet.moves.same)


def _place_on_one_screen(draft: Draft, page: Page, sheet: PassSheet, table: Columns) -> None:
    def line(number: int, key: str, *blocks: Block, shown: Sequence[Block] = ()) -> list[Item]:
        return draft.step_line(number, key, *blocks, columns=_STEP_LINE_COLUMNS, shown=shown, is_task=key != "pass_end")

    joining = [sheet.stays, sheet.joined] if sheet.stays else [sheet.joined]
    page.add(
        table,
        Columns([*_ending(sheet), sheet.sse, sheet.converged]),
        line(1, "pass_distances", sheet.distances),
        line(2, "pass_join" if sheet.stays else "first_join", sheet.joined, shown=joining),
        line(3, "pass_update", sheet.running_sizes, *sheet.paths, shown=[sheet.running_sizes, sheet.paths[0]]),
        line(4, "pass_end", sheet.centroids),
        line(5, "pass_converge", sheet.converged),
        Gap(),
        Facts([sheet.moved, sheet.ties], 4),
        _afterword(draft, sheet),
        columns=sum(_STEP_LINE_COLUMNS),
    )


def _place_beside_table(draft: Draft, page: Page, sheet: PassSheet, table: Columns) -> None:
    explanation: list[Item] = [
        draft.step(1, "pass_distances", sheet.distances),
        draft.step(2, "pass_join" if sheet.stays else "first_join", sheet.joined),
        Printed(sheet.stays) if sheet.stays else None,
        draft.step(3, "pass_update", sheet.running_sizes, *sheet.paths, printed=2),
        draft.section("pass_end", sheet.centroids, number=4),
        draft.step(5, "pass_converge", sheet.converged),
        Columns(_ending(sheet)),
        Facts([sheet.sse, sheet.moved, sheet.ties, sheet.converged], 4),
        _afterword(draft, sheet),
    ]
    page.add_band(Panel([table]), Panel(explanation, 10))


def _ending(sheet: PassSheet) -> list[Block]:
    return [*sheet.headings, sheet.centroids, sheet.sizes, sheet.cluster_sse]


def _afterword(draft: Draft, sheet: PassSheet) -> list[Item]:
    return draft.section("tie_names") if sheet.number == 1 else []
