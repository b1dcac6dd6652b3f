"""How each sheet prints: its pages, the headings that they repeat, and its print area."""

from __future__ import annotations

import math

from openpyxl import Workbook
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.properties import PageSetupProperties

from xlcluster.grid.book import Book, Sheet
from xlcluster.notation.addresses import Area, Range, around, letters

_WIDEST_ON_ONE_PAGE = 400  # in the units of a column's width
_PAGE_WIDTH = 240  # the same, at about half size
_MOST_PARTS = 100  # of a print area, which is a formula and so has at most 8,192 characters


def set_up_pages(book: Book, workbook: Workbook) -> None:
    repeats_headings = any(sheet.print_headings for sheet in book.sheets)
    areas = {}
    for index, (sheet, worksheet) in enumerate(zip(book.sheets, workbook.worksheets, strict=True)):
        worksheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        worksheet.page_setup.orientation = "portrait" if sheet.is_upright else "landscape"
        is_on_one_page = sheet.is_upright or sheet.one_page
        worksheet.page_setup.fitToWidth = 1 if is_on_one_page else _pages_across(sheet)
        worksheet.page_setup.fitToHeight = 1 if is_on_one_page else 0
        if rows := sheet.print_headings:
            worksheet.print_title_rows = f"{rows.start + 1}:{rows.stop}"
            names = sheet.frozen[1] if sheet.frozen else 0
            if names and worksheet.page_setup.fitToWidth > 1 and not sheet.asides:
                worksheet.print_title_cols = f"A:{letters(names - 1)}"
        if parts := _print_area(sheet, repeats_headings):
            cells = ",".join(str(Range(sheet.name, part)) for part in parts)
            areas[f"area {index}"] = DefinedName("_xlnm.Print_Area", localSheetId=index, attr_text=cells)
    # The areas must come before all the headings in the file, and openpyxl writes the workbook's own names first.
    workbook.defined_names.update(areas)


def _pages_across(sheet: Sheet) -> int:
    """One, unless nobody could then read it."""
    widths = [sheet.width(part.left, part.width) for part in sheet.print_parts]
    widest = max(widths, default=sheet.width(0, sheet.next_column))
    return 1 if widest <= _WIDEST_ON_ONE_PAGE else math.ceil(widest / _PAGE_WIDTH)


def _print_area(sheet: Sheet, repeats_headings: bool) -> list[Area]:
    """As it reads any sheet's headings, LibreOffice lays out a million rows of every sheet that has no area."""
    if sheet.one_page:
        return [sheet.one_page]
    if parts := sheet.print_parts:
        together = math.ceil(len(parts) / _MOST_PARTS)
        return [around(parts[at : at + together]) for at in range(0, len(parts), together)]
    if repeats_headings and not sheet.is_open_ended:
        return [sheet.used]
    return []
