"""Taking the answers out of a student's workbook: their formulas, their values, and all that follows from them."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

import numpy as np

from xlcluster.grid.blocks import EMPTY, MENTION, Block, Selection
from xlcluster.grid.book import Book
from xlcluster.grid.items import blocks_in
from xlcluster.grid.printing import print_formulas
from xlcluster.workbook.draft import Draft


def withhold_answers(draft: Draft, self_checks: Collection[Block]) -> None:
    """`self_checks` are the blocks of a practice workbook that must see the empty cells."""
    draft.book.saves_values = False
    for step in draft.steps:
        for block in step.blocks:
            block.kind = "task"
    # A chart's helpers must give numbers, and have their own way to wait.
    helpers = [block for page in draft.pages if page.kind == "chart_data" for block in blocks_in(page.items())]
    exempt = {*self_checks, *helpers}
    draft.after_placing.append(lambda: _hide_what_follows(draft.book, exempt))


def _hide_what_follows(book: Book, exempt: set[Block]) -> None:
    # The formulas are printed as they stand, before they are made to wait.
    print_formulas(book)
    book.printed = []
    following = _following_tasks(book)
    numeric = {block for block in following if block.values.dtype != object}
    worked_on = {book.places[block.serial].sheet for block in following if block.kind == "task"}
    for block in following - exempt:
        if block.kind == "formula" and block.name != "checks_ok":
            is_in_view = book.places[block.serial].sheet in worked_on
            block.rewrite(partial(_waiting, book, numeric if is_in_view else set()))
    # A chart keeps a copy of the values that it plots.
    for chart, _ in (placed for sheet in book.sheets for placed in sheet.charts):
        for cells in (cells for series in chart.series for cells in (series.x, series.y)):
            block = cells.block if isinstance(cells, Selection) else cells
            if block in following:
                block.values = np.full_like(block.values, np.nan)


def _following_tasks(book: Book) -> set[Block]:
    blocks = [place.block for place in book.places.values()]
    sources = {block: {*block.mentions(), *(part.serial for part in block.parts)} for block in blocks}
    following = {block for block in blocks if block.kind == "task"}
    while True:
        serials = {block.serial for block in following}
        further = {block for block in blocks if sources[block] & serials} - following
        if not further:
            return following
        following |= further


def _waiting(book: Book, awaited: set[Block], template: str) -> str:
    """A given formula stays blank until the cells that it reads are there, instead of showing errors or zeros."""
    counts: dict[str, None] = {}
    for mention in MENTION.finditer(template):
        block = book.places[int(mention[1])].block
        if block in awaited:
            # A student may answer TRUE, and a given cell that waits holds empty text.
            counts[f"{'COUNTA' if block.kind == 'task' else 'COUNT'}({mention[0]})"] = None
    if counts:
        template = f"IF({'*'.join(counts)}=0,{EMPTY},{template})"
    return f"IFERROR({template},{EMPTY})"
