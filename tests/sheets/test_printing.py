"""What is printed, and the headings that its pages repeat."""

import re

import openpyxl
import pytest

import xlcluster
from tests.sheets.methods import METHODS
from tests.support import as_saved, blobs, calculate, edit, save, slow_but
from xlcluster.building import build
from xlcluster.notation.addresses import parse_area
from xlcluster.xlsx.styles import TAB_COLOURS

USERS_TABS = (TAB_COLOURS["answer"], TAB_COLOURS["input"])
ROWS = 45


def print_areas(sheet):
    return [parse_area(cells.replace("$", "")) for cells in re.findall(r"!([$:\w]+)", sheet.print_area)]


@pytest.mark.parametrize("lesson", [False, True])
@pytest.mark.parametrize("variables", slow_but([3, 40], 3))
@pytest.mark.parametrize("method", METHODS)
def test_every_long_table_starts_under_the_rows_that_its_sheet_repeats(method, variables, lesson):
    book = build(METHODS[method](blobs(ROWS, variables), 3, scale="zscore", lesson=lesson).plan)
    lower_parts = {part for block, *_ in book.places.values() for part in block.parts[1:]}
    checked = 0
    for sheet in book.sheets:
        if sheet.one_page or sheet.is_upright:
            continue
        spans = {(top, top + len(block.values)) for block, name, top, _ in book.places.values() if name == sheet.name}
        for block, _, top, _ in sheet.places:
            is_filled = any(cell == cell and cell != "" for cell in block.values[-1].tolist())
            if len(block.values) >= 40 and is_filled and block.kind != "constant" and block not in lower_parts:
                # A shorter block lines up with the last row of its table.
                assert sheet.print_headings, (sheet.name, block.title)
                assert (sheet.print_headings.stop, top + len(block.values)) in spans, (sheet.name, block.title)
                checked += 1
    assert checked > 5


def test_a_second_long_table_stands_where_its_sentence_says_and_follows_an_edit(tmp_path):
    path = save(xlcluster.kmedoids(blobs(ROWS), 3, scale="zscore", lesson=True), tmp_path)
    found = calculate(edit(path, input_data={(0, 0): 0.5})).agrees()
    sheet, points = found.locate("point")
    (pointed,) = re.findall(r"stands to the right, from (\w+)\.", found.words(sheet))
    corner = parse_area(pointed)
    worksheet = openpyxl.load_workbook(path)[sheet]
    assert worksheet.print_title_rows == f"${corner.top + 1}:${points.top}"
    matrix, aside = print_areas(worksheet)
    assert matrix.right < corner.left == aside.left and aside.holds(points.bottom, points.right)


def test_a_table_that_is_set_aside_freezes_no_rows():
    book = build(xlcluster.hierarchical(blobs(ROWS), 3, lesson=True).plan)
    (steps,) = (sheet for sheet in book.sheets if sheet.name == "Steps")
    assert steps.asides and steps.frozen is None


def test_a_table_that_is_set_aside_is_captioned_with_its_column():
    rows = [[*row, "ab"[at % 2], "cd"[at % 3 > 0]] for at, row in enumerate(blobs(ROWS).tolist())]
    result = xlcluster.kmeans([["x", "y", "Region", "Channel"], *rows], 35, describe_by=["Region", "Channel"])
    (described,) = (sheet for sheet in build(result.plan).sheets if sheet.name == "Described by")
    assert [aside.caption for aside in described.asides] == ["Channel"]


def test_a_summary_prints_on_one_page_and_a_very_wide_sheet_on_several(tmp_path):
    workbook = openpyxl.load_workbook(save(xlcluster.kmeans(blobs(ROWS, 40), 3), tmp_path))
    summary = workbook["Summary"]
    assert (summary.page_setup.fitToWidth, summary.page_setup.fitToHeight, summary.print_title_rows) == (1, 1, None)
    assert workbook["Clusters"].page_setup.fitToWidth > 1 == workbook["Checks"].page_setup.fitToWidth
    assert workbook["Results"].print_title_cols == "$A:$A" and not workbook["Row working"].print_title_cols


def test_the_map_repeats_its_headings_except_in_a_short_lesson(tmp_path):
    whole = openpyxl.load_workbook(save(xlcluster.kmeans(blobs(10), 2), tmp_path))
    assert [sheet.title for sheet in whole if sheet.print_title_rows] == ["Map"]
    lesson = openpyxl.load_workbook(xlcluster.example("farms").save(tmp_path / "lesson.xlsx"))
    assert not any(sheet.print_title_rows or sheet.print_area for sheet in lesson)


@pytest.mark.parametrize("method", ["steps", "hierarchical"])
def test_print_areas_leave_out_no_cell_or_chart_and_no_note_beside_an_answer_or_input(method, tmp_path):
    path = save(METHODS[method](blobs(32, 3), 3, scale="zscore"), tmp_path)
    workbook = openpyxl.load_workbook(path)
    found = as_saved(path)
    annotated = [sheet for sheet in workbook if sheet.sheet_properties.tabColor.rgb[2:] in USERS_TABS]
    assert {"Summary", "Data", "Settings", "Results", "Clusters", "New points"} <= {sheet.title for sheet in annotated}
    assert [sheet.title for sheet in annotated if sheet.print_area] == ["Segments"]
    for sheet in (sheet for sheet in workbook if sheet not in annotated):
        areas = print_areas(sheet)
        chart_ends = [(chart.anchor.to.row - 1, chart.anchor.to.col - 1) for chart in sheet._charts]
        for cell in [*found.sheet(sheet.title), *chart_ends]:
            assert any(area.holds(*cell) for area in areas), (sheet.title, cell)


@pytest.mark.slow
def test_a_print_area_of_many_tables_fits_in_a_formula(tmp_path):
    path = save(xlcluster.kmeans(blobs(35), 2, layout="steps", iterations=200, lang="pt"), tmp_path)
    sheet = max(openpyxl.load_workbook(path), key=lambda sheet: len(sheet.print_area))
    assert len(print_areas(sheet)) > 50 and len(sheet.print_area) <= 8192


@pytest.mark.slow
def test_tables_are_set_aside_only_while_the_sheet_has_columns_for_them():
    book = build(xlcluster.kmeans(blobs(40, 120), 32, spare_rows=0, iterations=150, lesson=True).plan)
    assert 7000 < max(sheet.next_column for sheet in book.sheets) <= 16_384
