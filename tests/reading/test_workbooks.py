import datetime
import io
import re
import subprocess
import sys

import pytest
import xlsxwriter

from tests.reading.helpers import ROWS, assert_clean, notes, refused
from tests.reading.workbooks import edited, ods, xls, xlsx
from xlcluster.reading import check_archive

SHEET = "xl/worksheets/sheet1.xml"
every_format = pytest.mark.parametrize("write", [xlsx, xls, ods])


@every_format
def test_table_away_from_a1_under_a_title(read, write):
    rows = [["Survey"], [], *([None, *row] for row in ROWS), [], ["Source: a survey"]]
    table = read(write(data=rows))
    assert_clean(table)
    assert table.source_rows == (4, 5, 6)
    assert read(write(data=rows), range="$C$3:$C$5").values.tolist() == [[1.5], [2.25]]


@every_format
def test_numbers_stored_as_text_and_years_stored_as_numbers(read, write):
    table = read(write(data=[["name", 2019, 2020], ["Ana", "1,5", 1.125], ["Bia", 2.25, " 35 "]]))
    assert table.variables == ("2019", "2020")
    assert table.values.tolist() == [[1.5, 1.125], [2.25, 35]]


@every_format
def test_choosing_a_sheet(read, write):
    table = read(write(about=[["Contents"], ["Year:", 2020]], data=ROWS, blank=[]))
    assert_clean(table)
    assert "“data”" in notes(table)["sheet_chosen"]
    content = write(first=[[5], [7]], second=ROWS)
    with refused("several_sheets", "“first”, “second”", "--sheet"):
        read(content)
    assert_clean(read(content, sheet=" SECOND"))
    with refused("unknown_sheet", "“first”"):
        read(content, sheet="third")


@every_format
def test_truncated_file(read, write):
    content = write(data=ROWS)
    with refused("damaged"):
        read(content[: len(content) // 2])


def test_dates_and_truth_values_are_not_variables(read):
    table = read(xlsx(data=[["day", "ok", "x"], *([datetime.date(2024, 1, d), d > 1, d * 2] for d in (1, 2))]))
    assert table.variables == ("x",)


def test_error_values(read):
    assert read(xlsx(data=[*ROWS, ["Eva", "#N/A", 1]])).dropped[0].source_row == 5
    with refused("not_a_number", "B5", "#DIV/0!"):
        read(xlsx(data=[*ROWS, ["Eva", "#DIV/0!", 1]]))
    as_libreoffice_saves_it = (
        'office:value-type="string" office:string-value="" calcext:value-type="error" '
        'xmlns:calcext="urn:calcext"><text:p>#DIV/0!'
    )
    content = edited(
        ods(data=[*ROWS, ["Eva", "?", 1]]),
        "content.xml",
        lambda xml: xml.replace('office:value-type="string"><text:p>?', as_libreoffice_saves_it),
    )
    with refused("not_a_number", "B5", "#DIV/0!"):
        read(content)


@pytest.mark.parametrize("write", [xlsx, ods])
def test_formula_with_no_saved_value(read, write):
    content = write(data=[[*ROWS[0], "z"], *([*row, "=1+1"] for row in ROWS[1:])])
    with refused("unsaved_formula", "D2", "save"):
        read(content)
    assert_clean(read(content, columns="x,y"))


def formulas_saved_as(*values):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for row, value in enumerate(values):
            sheet.write_formula(row, 0, "=1+1", None, value)
    return stream.getvalue()


def test_placeholder_zeros_are_not_values(read):
    assert read(formulas_saved_as(0, 2)).values.tolist() == [[0], [2]]
    with refused("unsaved_formula", "A1"):
        read(formulas_saved_as(0, 0))


def test_password(read):
    with refused("password"):
        read(b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"))
    with refused("password"):
        read(edited(ods(data=ROWS), "META-INF/manifest.xml", lambda _: "<manifest:encryption-data/>"))


def test_cells_without_addresses(read):
    assert_clean(read(edited(xlsx(data=ROWS), SHEET, lambda xml: re.sub(r' r="\w+"', "", xml))))


def test_a_far_cell_is_refused_unless_it_is_only_formatted(read):
    def with_far(cell):
        row = f'<row r="1048576">{cell}</row></sheetData>'
        return edited(xlsx(data=ROWS), SHEET, lambda xml: xml.replace("</sheetData>", row))

    with refused("sheet_too_large", "XFD1048576"):
        read(with_far('<c r="XFD1048576"><v>1</v></c>'))
    assert_clean(read(with_far('<c r="XFD1048576" s="0"/>')))


def test_repeated_ods_rows_are_refused_unless_blank(read):
    def with_repeated(attributes):
        row = (
            '<table:table-row table:number-rows-repeated="1048000">'
            f'<table:table-cell table:number-columns-repeated="16384" {attributes}/></table:table-row>'
        )
        end = "</table:table>"
        return edited(ods(data=ROWS), "content.xml", lambda xml: xml.replace(end, row + end))

    with refused("sheet_too_large"):
        read(with_repeated('office:value-type="float" office:value="1"'))
    assert_clean(read(with_repeated("")))


def test_long_text_stored_once_and_repeated_is_refused(read):
    text = "a" * 30_000
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        book.add_worksheet().write_column(0, 0, [text] * 6000)
    with refused("too_much_text"):
        read(stream.getvalue())
    row = "<table:table-row"
    repeated = row + ' table:number-rows-repeated="6000"'
    with refused("too_much_text"):
        read(edited(ods(data=[[text]]), "content.xml", lambda xml: xml.replace(row, repeated)))


def test_check_archive(saved):
    path = saved(xlsx(data=ROWS), "book.xlsx")
    check_archive(path)
    with refused("unpacks_too_large", "book.xlsx"):
        check_archive(path, max_unpacked=1000)
    with refused("damaged"):
        check_archive(saved("text"))


def test_heavy_libraries_load_only_when_needed():
    code = "import sys, xlcluster.reading as r; r.read_table([[1], [5]]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"python_calamine", "chardet", "openpyxl", "pandas"} & set(loaded.split())
