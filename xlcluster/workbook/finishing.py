"""Placing a draft's pages on sheets."""

from __future__ import annotations

from typing import get_args

from xlcluster.grid import layout
from xlcluster.grid.blocks import Block
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.items import Gap, Item, Panel, Text
from xlcluster.grid.long_tables import LONG_TABLE
from xlcluster.grid.printing import print_formulas
from xlcluster.workbook.draft import Draft, Group, Page
from xlcluster.workbook.map_sheet import add_map

_TAB_COLOURS = {
    "front": "answer",
    "data": "input",
    "settings": "input",
    "preparing": "working",
    "working": "working",
    "answer": "answer",
    "tool": "input",
    "machinery": "reference",
    "reference": "reference",
}
_TITLE_COLUMNS = 9
_ROWS_ON_UPRIGHT_PAGE = 90
_ANNOTATED_GROUPS = ("front", "data", "settings", "answer", "tool")


def finish(draft: Draft) -> Book:
    if draft.settings.lesson and draft.settings.rows <= LONG_TABLE:
        draft.book.repeats_headings = False
    draft.checks.finish()
    _place_pages(draft)
    for add_more in draft.after_placing:
        add_more()
        _place_pages(draft)
    add_map(draft)
    _place_pages(draft)
    print_formulas(draft.book)
    layout.make_room_for_printed(draft.book)
    return draft.book


def _place_pages(draft: Draft) -> None:
    """Place the pages that are waiting."""
    homes: dict[object, list[Page]] = {}
    for page in sorted(draft.pages, key=_order):
        homes.setdefault(_home(draft, page), []).append(page)
    draft.pages = []
    for home, pages in homes.items():
        # The page that gives the sheet its name stands above its guests.
        pages.sort(key=lambda page: page.kind != home)
        first = pages[0]
        sheet = Sheet(first.tab, _TAB_COLOURS[first.group], column_width=min(page.column_width for page in pages))
        draft.book.sheets.append(sheet)
        if isinstance(home, str) and home != first.kind:
            sheet.name = draft.say(f"sheets.{home}.tab")
            _place_title(draft, sheet, draft.say(f"sheets.{home}.title"), draft.say(f"sheets.{home}.note"))
        for page in pages:
            if not page.is_bare:
                _place_title(draft, sheet, page.title, page.note)
            for band in page.bands:
                layout.add_band(draft.book, sheet, *band)
                if page.prints_first_band_only and not sheet.one_page:
                    sheet.one_page = sheet.used
            sheet.highlights += page.highlights
            sheet.is_chained |= page.is_chained
            sheet.is_open_ended |= page.group in _ANNOTATED_GROUPS
        if len(pages) > 1:
            # Headings that were frozen half-way down would fill the screen.
            sheet.frozen = None
        elif first.frozen_columns:
            sheet.frozen = (0, first.frozen_columns)
        if not first.is_bare:
            layout.keep_text_in_view(sheet)
            layout.sign(draft.book, sheet)
        layout.place_asides(draft.book, sheet)
        if first.kind == "summary" and sheet.next_row <= _ROWS_ON_UPRIGHT_PAGE and not sheet.asides:
            # A page break, or repeated headings, would cut through its charts.
            sheet.is_upright = True
            sheet.print_headings = None


def _order(page: Page) -> tuple[int, bool, bool]:
    """The machinery begins with the checks, and ends with the charts' helpers."""
    return get_args(Group).index(page.group), page.kind != "checks", page.kind == "chart_data"


def _home(draft: Draft, page: Page) -> object:
    """Pages with the same home share a sheet. It is a kind of sheet, or else the page itself."""
    if not draft.settings.lesson:
        return page
    if page.group == "machinery":
        return "machinery"
    is_host = page.kind in draft.lesson_homes.values()
    return draft.lesson_homes.get(page.kind, page.kind if is_host else page)


def _place_title(draft: Draft, sheet: Sheet, title: str, note: str | Block) -> None:
    under = Text(note, "verdict", 1) if isinstance(note, Block) else Text(note) if note else None
    items: list[Item] = [Gap() if sheet.next_row else None, Text(title, "title"), under]
    columns = round(_TITLE_COLUMNS * 12 / sheet.column_width)
    layout.add_band(draft.book, sheet, Panel(items, columns))
