"""Everything but the cells, through openpyxl: names, charts, highlights, drop-downs and print set-up."""

from __future__ import annotations

from datetime import datetime

from openpyxl import Workbook
from openpyxl.formatting.rule import ColorScaleRule, Rule
from openpyxl.packaging.custom import StringProperty
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from xlcluster.grid.addresses import Area, address, area, letters, reference, resolve, sheet_prefix
from xlcluster.grid.blocks import Selection, quote
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.looks import COLUMN_WIDTH, LINE_HEIGHT
from xlcluster.xlsx.charts import Charts
from xlcluster.xlsx.styles import TAB_COLOURS, cluster_style, highlight_style

# The same command gives the same bytes, so no clock is read.
FIXED_DATE = datetime(2000, 1, 1)
SHEET_NAME_PREFIX = "sheet_"


def skeleton(book: Book, charts: Charts) -> Workbook:
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    workbook.properties.creator = "xlcluster"
    workbook.properties.created = workbook.properties.modified = FIXED_DATE
    for name, value in book.properties.items():
        workbook.custom_doc_props.append(StringProperty(name, value))
    names = {name: reference(book.places, block) for name, block in book.named().items()}
    for sheet in book.sheets:
        worksheet = workbook.create_sheet(sheet.name)
        _set_up(sheet, worksheet)
        _highlight(book, sheet, worksheet)
        _add_drop_downs(book, sheet, worksheet)
        for chart, where in sheet.charts:
            worksheet.add_chart(charts.build(chart, where))
        # These names follow a sheet that is renamed or moved down, which is how `verify` finds it again.
        if extent := book.extent(sheet):
            names[SHEET_NAME_PREFIX + sheet.key] = sheet_prefix(sheet.name) + extent.a1("$")
    for name, cells in names.items():
        workbook.defined_names[name] = DefinedName(name, attr_text=cells)
    return workbook


def _set_up(sheet: Sheet, worksheet: Worksheet) -> None:
    worksheet.sheet_view.showGridLines = False
    worksheet.sheet_properties.tabColor = TAB_COLOURS[sheet.group]
    worksheet.sheet_format.defaultRowHeight = LINE_HEIGHT
    worksheet.sheet_format.customHeight = True
    for column in range(sheet.next_column):
        worksheet.column_dimensions[letters(column)].width = round(sheet.widths.get(column, COLUMN_WIDTH), 1)
    if sheet.frozen:
        worksheet.freeze_panes = address(*sheet.frozen)
    worksheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    worksheet.page_setup.orientation = "landscape"
    worksheet.page_setup.fitToWidth, worksheet.page_setup.fitToHeight = 1, 0


def _highlight(book: Book, sheet: Sheet, worksheet: Worksheet) -> None:
    labels = [area(book.places, place.block).a1() for place in sheet.places if place.block.look == "cluster"]
    for cluster in range(book.colours if labels else 0):
        rule = Rule("cellIs", dxf=cluster_style(cluster), operator="equal", formula=[str(cluster + 1)])
        worksheet.conditional_formatting.add(" ".join(labels), rule)
    for highlight in sheet.highlights:
        first, last = (area(book.places, highlight.blocks[index]) for index in (0, -1))
        if highlight.look == "heat":
            rule = ColorScaleRule(start_type="min", start_color="FFFFFF", end_type="max", end_color="6FA8DC")  # type: ignore[no-untyped-call]
        else:
            pattern = resolve(book.places, highlight.formula, highlight.blocks[0], sheet.name)
            rule = Rule("expression", dxf=highlight_style(highlight.look), formula=list(pattern.formulas(0, 0, 1)))
        worksheet.conditional_formatting.add(Area(first.top, first.left, last.bottom, last.right).a1(), rule)


def _add_drop_downs(book: Book, sheet: Sheet, worksheet: Worksheet) -> None:
    for block, *_ in sheet.places:
        if choices := block.choices:
            source = reference(book.places, choices) if isinstance(choices, Selection) else quote(",".join(choices))
            validation = DataValidation("list", formula1=source, allow_blank=True, showErrorMessage=True)
            validation.add(area(book.places, block).a1())
            worksheet.add_data_validation(validation)
