"""The distances sheet."""

from __future__ import annotations

from xlcluster.grid.blocks import Block
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Item, Printed
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.pairs.cells import PairCells

_SHORT_TABLE = 30  # rows
_NARROW_COLUMN = 8
_TEXT_COLUMNS = 14


def add_distance_page(draft: Draft, pairs: PairCells) -> tuple[Block, list[Item]]:
    """Returns the whole matrix, and a slot for the working of one pair. A given matrix has its sheet already."""
    space = pairs.space
    slot: list[Item] = []
    if pairs.is_given:
        return space.points, slot
    headings = space.data.row_headings()
    matrix = pairs.matrix()
    is_short = space.data.point.size <= _SHORT_TABLE or draft.settings.lesson
    page = draft.page("matrix", "preparing", note="" if is_short else draft.say(f"steps.{pairs.step_key}.note"))
    page.column_width = _NARROW_COLUMN
    page.highlights.append(Highlight([matrix], "", "heat"))
    if is_short:
        page.add(draft.step(None, pairs.step_key, matrix), Columns([*headings, matrix]), slot, columns=_TEXT_COLUMNS)
    else:
        page.add(Printed(matrix), Columns([*headings, matrix], freeze=len(headings)), columns=_TEXT_COLUMNS)
        draft.page("one_pair", "preparing", note=draft.say(f"steps.{pairs.step_key}.note")).add(slot)
    return matrix, slot
