"""The marks that different work gets."""

import re
from zipfile import ZipFile

import numpy as np
import pytest

import xlcluster
from tests.classroom.students import (
    DO,
    Cells,
    Desk,
    do_hierarchical,
    do_kmeans,
    do_sequential,
    iterations,
    key_of,
    mark,
)
from tests.live import office
from tests.support import ROOT, needs_libreoffice, slow_but
from xlcluster.format.stored import read_stored
from xlcluster.notation.addresses import Area

FORMAT_1 = ROOT / "tests/formats/1/exercises/kmeans/students/Student-A-c660c8.xlsx"


@pytest.fixture(params=["present format", "format 1"])
def paper(request, papers):
    return FORMAT_1 if request.param == "format 1" else papers()


def kinds(grade):
    return {mistake.kind for mistake in grade.mistakes}


def blue_cells(desk):
    """Each with the key's value."""
    key = read_stored(key_of(desk.path), 2**24)
    for sheet in desk.book:
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.fill.fgColor.rgb.endswith("E2F0FB")):
            yield cell, key.values[sheet.title][cell.row - 1, cell.column - 1]


def with_saved_values(path, values):
    """As the student's own spreadsheet would have saved it. `values` are by the sheet's number and the address."""
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for (sheet, cell), value in values.items():
        name = f"xl/worksheets/sheet{sheet}.xml"
        pattern = rf'(<c r="{cell}"[^>]*><f>[^<]*</f>)<v ?(/>|></v>)'.encode()
        parts[name], count = re.subn(pattern, rf"\1<v>{value!r}</v>".encode(), parts[name])
        assert count == 1
    with ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


RIGHT_WORK = [
    ("kmeans", {}),
    ("sequential", {}),
    ("hierarchical", {}),
    ("kmeans", {"k": 4, "rows": 18, "scale": "zscore", "lang": "pt"}),
    ("sequential", {"k": 3, "scale": "zscore", "lang": "pt-PT"}),
    ("hierarchical", {"linkage": "ward", "lang": "pt"}),
    ("hierarchical", {"linkage": "average", "k": 3, "scale": "none"}),
    ("hierarchical", {"linkage": "complete", "rows": 3}),
    ("hierarchical", {"linkage": "single", "rows": 9}),
]


@pytest.mark.parametrize("case", slow_but(RIGHT_WORK, *RIGHT_WORK[:4], RIGHT_WORK[6]), ids=str)
def test_right_work_gets_100_and_none_gets_0(case, papers, tmp_path, no_libreoffice):
    method, options = case
    path = papers(method, **options)
    grade = mark(DO[method](path), tmp_path)
    assert (grade.total, grade.mistakes, grade.notes, grade.first_wrong) == (100, [], [], "")
    (idle,) = xlcluster.grade(path.parent.parent, path)
    assert (idle.total, kinds(idle), idle.notes) == (0, {"empty"}, [])


def test_square_roots_of_the_distances_cost_little(paper, tmp_path):
    grade = mark(do_kmeans(paper, lambda sheet: sheet.measure("SQRT(SUMXMY2({point},{centroid}))")), tmp_path)
    assert 85 <= grade.total <= 99 and kinds(grade) == {"square_root"} and grade.steps["Final result"] == 100


def test_averageif_dragged_without_anchors(paper, tmp_path):
    def redo(sheet):
        formula = f"AVERAGEIF({sheet.before.column(fix='')},{sheet.ids.at()},{sheet.points.column(fix='')})"
        sheet.desk.drag(sheet.centroids, formula)

    grade = mark(do_kmeans(paper, redo), tmp_path)
    assert 40 <= grade.total <= 65 and kinds(grade) == {"missing_anchor"} and grade.notes == []
    assert grade.steps["Squared distances"] == 100


def test_distances_without_anchors(paper, tmp_path):
    grade = mark(do_kmeans(paper, lambda sheet: sheet.measure(fix="")), tmp_path)
    assert 40 <= grade.total <= 65 and kinds(grade) == {"missing_anchor"} and grade.notes == []
    assert grade.problem == "a missing $" and grade.steps["Final result"] == 0


@pytest.mark.parametrize("filler", [None, 7, "{point}*2"], ids=["blank", "a number", "nonsense"])
def test_only_the_easy_steps(filler, paper, tmp_path):
    def redo(sheet):
        for cells in (sheet.centroids, sheet.distances):
            sheet.desk.drag(cells, filler.format(point=sheet.points.at()) if isinstance(filler, str) else filler)

    grade = mark(do_kmeans(paper, redo), tmp_path)
    assert 15 <= grade.total <= 30 and grade.steps["New cluster"] == 100


DISGUISES = ["={value}*{cell}/{its_value}", "={value}+0*{cell}", "=SUM({value},0)", "=Rough!A{row}", "{value}"]


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("method", slow_but(["kmeans", "sequential", "hierarchical", "format 1"], "kmeans"))
def test_typed_numbers_earn_nothing_in_any_disguise(disguise, method, papers, tmp_path):
    desk = Desk(FORMAT_1 if method == "format 1" else papers(method))
    data = desk.named("input_data")
    rough = desk.book.create_sheet("Rough")
    for row, (cell, value) in enumerate(list(blue_cells(desk)), 1):
        rough.append([value])
        words = {"cell": data.prefix + data.at(0, 1, "cr"), "its_value": desk.values(data)[0, 1]}
        cell.value = disguise.format(value=value, row=row, **words) if disguise[0] == "=" else value
    grade = mark(desk, tmp_path)
    assert grade.total == 0 and grade.problem.startswith("typed") and grade.typed_cells > 20


def with_power(sheet):
    sheet.measure("SUMPRODUCT(POWER({point}-{centroid},2))")


def with_mmult(sheet):
    for row in range(sheet.distances.area.height):
        for cluster in range(2):
            gap = f"{sheet.points.line(row)}-{sheet.centroids.line(cluster)}"
            sheet.desk.array(sheet.distances.part(range(row, row + 1), cluster), f"MMULT({gap},TRANSPOSE({gap}))")


def with_spills(sheet):
    for cluster in range(2):
        terms = (f"({sheet.points.column(at)}-{sheet.centroids.at(cluster, at)})^2" for at in range(2))
        sheet.desk.array(sheet.distances.part(column=cluster), "+".join(terms))
    first, second = (f"_xlfn.ANCHORARRAY({sheet.distances.at(0, cluster)})" for cluster in range(2))
    sheet.desk.array(sheet.after, f"IF({first}<={second},1,2)")


def with_rough_work(sheet):
    rough = Cells(sheet.points.sheet, Area(70, 30, 71, 31))
    sheet.desk.drag(rough, f"SUMIF({sheet.before.column()},{sheet.ids.at(fix='c')},{sheet.points.column(fix='r')})")
    sheet.desk.drag(sheet.centroids, f"{rough.at()}/COUNTIF({sheet.before.column()},{sheet.ids.at(fix='c')})")
    sheet.desk.drag(sheet.converged, f"SUM({sheet.same.column()})=10")


@pytest.mark.parametrize("redo", [with_power, with_mmult, with_spills, with_rough_work])
def test_other_right_formulas_need_no_libreoffice(redo, paper, tmp_path, no_libreoffice):
    grade = mark(do_kmeans(paper, redo), tmp_path)
    assert (grade.total, grade.notes) == (100, [])


@needs_libreoffice
@pytest.mark.parametrize("slip", slow_but([False, True], False), ids=["right", "one slip"])
def test_inserted_lines_and_a_renamed_sheet_change_nothing(slip, paper, tmp_path):
    desk = do_kmeans(paper)
    first, second, _ = iterations(desk)
    if slip:
        desk.put(second.nearest, 9, 0, f"MAX({second.distances.line(9)})")
    unmoved = mark(desk, tmp_path)
    table = first.distances.area
    do = office()
    do("open", tmp_path / "hand-in.xlsx")
    do("insert_row", "Iteration 1", table.bottom + 1)
    do("insert_row", "Iteration 2", 0)
    do("insert_column", "Iteration 2", table.left)
    do("insert_row", "Data", 1)
    do("rename_sheet", "Iteration 2", "My second go")
    do("save_as", tmp_path / "moved.xlsx")
    grade = xlcluster.grade(paper.parent.parent, tmp_path / "moved.xlsx")[0]
    assert (grade.total, grade.steps, grade.notes) == (unmoved.total, unmoved.steps, [])
    assert (grade.total == 100) != slip
    assert grade.first_wrong == (f"My second go!{second.nearest.at(10, 1)}" if slip else "")


def test_a_deleted_sheet_is_marked_as_empty_and_noted(papers, tmp_path):
    desk = do_kmeans(papers())
    del desk.book["Questions"], desk.book["Map"]
    grade = mark(desk, tmp_path)
    assert grade.total == 90 and "Questions" in grade.notes[0]


def test_cells_shifted_out_of_line_are_flagged(papers, tmp_path, no_libreoffice):
    desk = do_kmeans(papers())
    first = next(iterations(desk))
    table = first.distances.area
    desk.book[first.distances.sheet].move_range(table._replace(top=table.top - 2, right=table.right + 2).a1(), rows=40)
    grade = mark(desk, tmp_path)
    assert grade.total < 100 and "cells were moved" in grade.notes[0] and "Iteration 1" in grade.notes[0]


def test_a_file_that_lost_its_properties_and_its_map_is_still_marked(papers, tmp_path):
    desk = do_kmeans(papers())
    desk.book.custom_doc_props.props = []
    del desk.book["Map"]
    grade = mark(desk, tmp_path)
    assert (grade.student, grade.total, grade.notes) == ("Ana", 100, [])


def test_changed_data_and_given_cells_are_put_back(papers, tmp_path):
    desk = do_kmeans(papers(), lambda sheet: sheet.desk.drag(sheet.before, 1))
    desk.put(desk.named("input_data"), 0, 0, 99)
    grade = mark(desk, tmp_path)
    assert grade.total == 100 and grade.notes[0].startswith("Changed data")


MISTAKES = {
    "range": lambda sheet: (sheet.sse, f"SUM({sheet.nearest.part(range(9)).column()})"),
    "extra_anchor": lambda sheet: (
        sheet.distances.part(column=0),
        f"SUMXMY2({sheet.points.line(0, 'cr')},{sheet.centroids.line(0, 'cr')})",
    ),
    "text": lambda sheet: (sheet.after, f'"Cluster "&IF({sheet.distances.at()}={sheet.nearest.at()},1,2)'),
    "error": lambda sheet: (sheet.sse, f"{sheet.nearest.at()}/0"),
    "value": lambda sheet: (sheet.sse, f"AVERAGE({sheet.nearest.column()})"),
    "link": lambda sheet: (sheet.sse, "[1]Key!A1"),
    "circular": lambda sheet: (sheet.nearest, f"INDEX({sheet.distances.line()},{sheet.after.at()})"),
}


@pytest.mark.parametrize("kind", MISTAKES)
def test_a_mistake_is_named_and_costs_only_its_own_step(kind, papers, tmp_path, no_libreoffice):
    desk = do_kmeans(papers())
    last = list(iterations(desk))[-1]
    desk.drag(*MISTAKES[kind](last))
    grade = mark(desk, tmp_path)
    assert kinds(grade) == {kind} and grade.notes == []
    hurt = [step for step, score in grade.steps.items() if score < 100 and step != "Final result"]
    assert len(hurt) == 1


def test_rows_picked_by_hand_are_right_for_this_data_only(papers, tmp_path):
    desk = do_kmeans(papers())
    second = list(iterations(desk))[1]
    key = read_stored(key_of(desk.path), 2**24).values[second.before.sheet]
    members = [row for row, cell in enumerate(second.before.area.cells()) if key[cell] == 1]
    desk.drag(second.centroids.part(range(1)), f"AVERAGE({','.join(second.points.at(row) for row in members)})")
    assert kinds(mark(desk, tmp_path)) == {"particular"}


def test_near_misses_in_the_other_steps(papers, tmp_path):
    sample = mark(do_kmeans(papers(scale="zscore"), deviation="STDEV"), tmp_path)
    squared = mark(do_sequential(papers("sequential"), root=""), tmp_path)
    assert (kinds(sample), kinds(squared)) == ({"sample"}, {"no_square_root"})
    assert 85 <= squared.total < sample.total < 100


def test_a_wrong_pair_costs_the_result_but_not_the_work_that_follows(papers, tmp_path):
    path = papers("hierarchical", linkage="complete")
    points = Desk(path).points()
    farthest = np.unravel_index(np.square(points[:, None] - points).sum(axis=2).argmax(), (len(points),) * 2)
    grade = mark(do_hierarchical(path, first_pair=tuple(sorted(int(row) + 1 for row in farthest))), tmp_path)
    assert grade.problem == "the wrong pair" and grade.steps["Final result"] == 0
    assert grade.steps["Distances from the new group"] == grade.steps["The cut"] == 100 and 65 <= grade.total < 75


def beyond_the_engine(path, function, tmp_path, error=0):
    """The first SSE is wrapped in a function, and saved as the student's spreadsheet gave it."""
    desk = do_kmeans(path)
    first = next(iterations(desk))
    desk.drag(first.sse, function.format(first.nearest.column()))
    value = read_stored(key_of(path), 2**24).values[first.sse.sheet][first.sse.area[:2]]
    saved = desk.save(tmp_path / "hand-in.xlsx")
    with_saved_values(saved, {(desk.book.sheetnames.index(first.sse.sheet) + 1, first.sse.at()): value + error})
    return xlcluster.grade(path.parent.parent, saved)[0]


# formualizer cannot take the logarithm of a range, and neither engine has REDUCE.
KNOWN_TO_LIBREOFFICE = "SUMPRODUCT(EXP(LN({})))"
KNOWN_TO_NEITHER = "_xlfn.REDUCE(0,{},_xlfn.LAMBDA(_xlpm.a,_xlpm.b,_xlpm.a+_xlpm.b))"


@pytest.mark.parametrize("function", [KNOWN_TO_LIBREOFFICE, KNOWN_TO_NEITHER])
def test_without_libreoffice_the_saved_value_is_trusted_and_flagged(function, papers, tmp_path, no_libreoffice):
    right = beyond_the_engine(papers(), function, tmp_path)
    wrong = beyond_the_engine(papers(), function, tmp_path, error=1)
    assert right.total == 100 > wrong.total and kinds(wrong) == {"unchecked"}
    assert "saved values were trusted" in right.notes[0] and right.notes == wrong.notes


@needs_libreoffice
def test_libreoffice_calculates_what_our_engine_cannot(papers, tmp_path):
    grade = beyond_the_engine(papers(), KNOWN_TO_LIBREOFFICE, tmp_path, error=1)
    assert (grade.total, grade.notes) == (100, [])


@needs_libreoffice
@pytest.mark.slow
def test_libreoffice_finds_a_mistake_there_or_gives_way_to_the_saved_value(papers, tmp_path):
    wrong = beyond_the_engine(papers(), f"2*{KNOWN_TO_LIBREOFFICE}", tmp_path)
    unknown = beyond_the_engine(papers(), KNOWN_TO_NEITHER, tmp_path)
    assert (kinds(wrong), wrong.notes) == ({"value"}, [])
    assert unknown.total == 100 and "trusted" in unknown.notes[0]
