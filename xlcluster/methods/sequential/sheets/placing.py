"""The sheet of one pass."""

from __future__ import annotations

from xlcluster.grid.blocks import constant, echo
from xlcluster.grid.items import Columns, Facts, Item, Panel, Printed
from xlcluster.methods.sequential.sheets.order import Examined
from xlcluster.methods.sequential.sheets.passes import PassSheet
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.iterating.moves import NARROW_COLUMN, SHORT_TABLE, STEP_LINE_COLUMNS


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
    ending: list[Item] = [
        Columns([*sheet.headings, sheet.centroids, sheet.sizes, sheet.cluster_sse]),
        Facts([sheet.sse, sheet.moved, sheet.ties, sheet.converged], 4),
    ]
    if state.size - 1 <= SHORT_TABLE:
        page.frozen_columns = len(headings)
        page.add(table, _steps(draft, sheet), ending, columns=sum(STEP_LINE_COLUMNS))
    else:
        table.freeze = len(headings)
        page.add_band(Panel([table]), Panel([*_steps(draft, sheet), *ending], 10))
    sheet.moves.mark(page, sheet.distances, sheet.nearest, sheet.moves.same)


def _steps(draft: Draft, sheet: PassSheet) -> list[Item]:
    return [
        draft.step(1, "pass_distances", sheet.distances),
        draft.step(2, "pass_join" if sheet.stays else "first_join", sheet.joined),
        Printed(sheet.stays) if sheet.stays else None,
        draft.step(3, "pass_update", sheet.running_sizes, *sheet.paths, printed=2),
        draft.section("pass_end", sheet.centroids, number=4),
        draft.step(5, "pass_converge", sheet.converged),
    ]
