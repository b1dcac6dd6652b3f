"""Everything but the cells, through openpyxl: names, charts, highlights, drop-downs and print set-up."""

from __future__ import annotations

from datetime import datetime

from openpyxl import Workbook
from openpyxl.formatting.rule import ColorScaleRule, Rule
from openpyxl.packaging.custom import StringProperty
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from xlcluster.grid.blocks import Selection
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.looks import LINE_HEIGHT
from xlcluster.grid.resolving import locate, resolve
from xlcluster.notation.addresses import Range, address, around, letters
from xlcluster.notation.formulas import quote
from xlcluster.xlsx.charts import Charts
from xlcluster.xlsx.page_setup import set_up_pages
from xlcluster.xlsx.styles import TAB_COLOURS, cluster_style, highlight_style

# The same command gives the same bytes, so no clock is read.
FIXED_DATE = datetime(2000, 1, 1)


def skeleton(book: Book, charts: Charts) -> Workbook:
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    workbook.properties.creator = "xlcluster"
    workbook.properties.created = workbook.properties.modified = FIXED_DATE
    for name, value in book.properties.items():
        workbook.custom_doc_props.append(StringProperty(name, value))
    for sheet in book.sheets:
        worksheet = workbook.create_sheet(sheet.name)
        _set_up(sheet, worksheet)
        _highlight(book, sheet, worksheet)
        _add_drop_downs(book, sheet, worksheet)
        for chart, where in sheet.charts:
            worksheet.add_chart(charts.build(chart, where))
    for name, block in book.named().items():
        workbook.defined_names[name] = DefinedName(name, attr_text=str(locate(book.places, block)))
    set_up_pages(book, workbook)
    return workbook


def _set_up(sheet: Sheet, worksheet: Worksheet) -> None:
    worksheet.sheet_view.showGridLines = False
    worksheet.sheet_properties.tabColor = TAB_COLOURS[sheet.colour]
    worksheet.sheet_format.defaultRowHeight = LINE_HEIGHT
    worksheet.sheet_format.customHeight = True
    for column in range(sheet.next_column):
        worksheet.column_dimensions[letters(column)].width = round(sheet.widths.get(column, sheet.column_width), 1)
    if sheet.frozen:
        worksheet.freeze_panes = address(*sheet.frozen)
    if sheet.filtered:
        # LibreOffice shows the filter's buttons only with this name.
        cells = str(Range(sheet.name, sheet.filtered))
        worksheet.defined_names.add(DefinedName("_xlnm._FilterDatabase", hidden=True, attr_text=cells))


def _highlight(book: Book, sheet: Sheet, worksheet: Worksheet) -> None:
    labels = [locate(book.places, place.block).area.a1() for place in sheet.places if place.block.look == "cluster"]
    for cluster in range(book.colours if labels else 0):
        rule = Rule("cellIs", dxf=cluster_style(cluster), operator="equal", formula=[str(cluster + 1)])
        worksheet.conditional_formatting.add(" ".join(labels), rule)
    for highlight in sheet.highlights:
        cells = around(locate(book.places, block).area for block in highlight.blocks)
        if highlight.look == "heat":
            rule = ColorScaleRule(start_type="min", start_color="FFFFFF", end_type="max", end_color="6FA8DC")  # type: ignore[no-untyped-call]
        else:
            pattern = resolve(book.places, highlight.formula, highlight.blocks[0], anchored=True)
            rule = Rule("expression", dxf=highlight_style(highlight.look), formula=[pattern.at(0, 0)])
        worksheet.conditional_formatting.add(cells.a1(), rule)


def _add_drop_downs(book: Book, sheet: Sheet, worksheet: Worksheet) -> None:
    for block, *_ in sheet.places:
        if choices := block.choices:
            if isinstance(choices, Selection):
                source = str(locate(book.places, choices))
            else:
                source = quote(",".join(choices.values()))
            validation = DataValidation("list", formula1=source, allow_blank=True, showErrorMessage=True)
            validation.add(locate(book.places, block).area.a1())
            worksheet.add_data_validation(validation)
