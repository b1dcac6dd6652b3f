"""The map follows a user's rearranging, and tampering with it hides nothing that matters."""

import re
import subprocess
import sys

import pytest

import xlcluster
from tests.audit import tampering
from tests.audit.tampering import first_cell, places, plant, read, rewrite, with_property
from tests.live import edited_live
from tests.support import blobs, change, needs_libreoffice, slow_but, type_over
from xlcluster.format.document import document_of, map_sheet
from xlcluster.methods.kmeans import sheets
from xlcluster.notation.addresses import address
from xlcluster.workbook.finishing import add_map


def saved_after(path, actions):
    target = path.with_stem("saved-again")
    edited_live(path, [[*actions, ("recalculate_hard",)]], [], saved_as=target)
    return xlcluster.verify(target)


@needs_libreoffice
@pytest.mark.parametrize("lesson", slow_but([True, False], True))
@pytest.mark.parametrize(
    "name", slow_but(["xyz", "shops", "row-order", "farms", "medoids", "choose-k"], "xyz", "farms")
)
def test_it_follows_inserted_rows_renamed_sheets_and_a_save(name, lesson, tmp_path):
    if name == "choose-k":
        result = xlcluster.choose_k(blobs(12) + 1e6, 3, lesson=lesson, lang="pt")
    else:
        result = xlcluster.example(name, "pt", lesson=lesson)
    path = result.save(tmp_path / "book.xlsx")
    actions = []
    for number, sheet in enumerate(read(path).values):
        actions += [("insert_row", sheet, 0)] * (1 + number % 2)
        actions += [("insert_column", sheet, 0)] * (number % 3 == 0 and number != 0)
        actions += [("rename_sheet", sheet, f"d'água {number}")]
    report = saved_after(path, actions)
    assert (report.differences[:3], report.status_ok, report.changed_inputs) == ([], True, [])


@needs_libreoffice
@pytest.mark.parametrize("name", slow_but(["xyz", "customers", "farms"], "farms"))
def test_rows_may_be_inserted_wherever_they_split_no_block(name, tmp_path):
    path = xlcluster.example(name).save(tmp_path / "book.xlsx")
    document = document_of(read(path))
    actions = []
    for sheet in sorted(document.stored.values.keys() - {"Data", map_sheet(document.stored)}):
        extents = {}
        for entry in (entry for entry in document.map.entries if entry.sheet == sheet):
            extents.setdefault(entry.number, []).extend((entry.area.top, entry.area.bottom))
        rows = range(max(row for row, _ in document.stored.values[sheet]), 0, -1)
        free = [row for row in rows if not any(min(ends) < row <= max(ends) for ends in extents.values())]
        actions += [("insert_row", sheet, row) for row in free if (row, 0) not in document.stored.formulas[sheet]]
    assert len(actions) > 20
    assert saved_after(path, actions[:: len(actions) // 12]).differences[:3] == []


@needs_libreoffice
@pytest.mark.parametrize("action", ["insert_row", "delete_row"])
def test_a_row_inserted_or_deleted_within_a_block_is_named(action, xyz):
    sheet, (top, _) = first_cell(read(xyz), "input_data")
    (found,) = saved_after(xyz, [(action, sheet, top + 3)]).differences
    assert (found.kind, found.sheet) == ("structure", sheet)


def row_keys(path):
    return next(cells for entry, cells in document_of(read(path)).map.now.items() if entry.kind == "keys")


@needs_libreoffice
def test_the_results_may_be_sorted(xyz):
    sheet, area = row_keys(xyz)
    table = area._replace(right=max(column for row, column in read(xyz).formulas[sheet] if row == area.top))
    assert saved_after(xyz, [("sort", f"{sheet}.{table.a1()}", 0, False)]).ok
    assert read(xyz.with_stem("saved-again")).values[sheet][area[:2]] == 10


def test_a_row_of_the_results_that_is_listed_twice_is_named(xyz):
    sheet, area = row_keys(xyz)
    found = xlcluster.verify(type_over(xyz, sheet, (area.top + 4, area.left), 2)).differences[0]
    assert (found.kind, found.expected, found.found) == ("typed_over", 5, 2)


@pytest.fixture
def wrong_sse(xyz):
    stored = read(xyz)
    return plant(stored, *first_cell(stored, "result_sse"), tampering.HARMFUL)


def wrong_values(path):
    sheet, cell = first_cell(read(path), "result_sse")
    return ("value", sheet, address(*cell)) in places(xlcluster.verify(path))


def test_a_deleted_map_hides_no_wrong_result(wrong_sse):
    mapless = change(wrong_sse, lambda workbook: workbook.remove(workbook["Map"]))
    assert xlcluster.verify(mapless).differences[0].kind == "structure" and wrong_values(mapless)


def test_a_map_that_is_edited_to_match_hides_no_wrong_result(xyz, wrong_sse):
    stored = read(xyz)
    sheet, cell = first_cell(stored, "result_sse")
    formula = stored.formulas[sheet][cell]
    doctored = rewrite(wrong_sse, stored.parts["Map"], lambda xml: xml.replace(f">={formula}<", f">=1+{formula}<"))
    assert places(xlcluster.verify(doctored))[0] == ("structure", "Map", "") and wrong_values(doctored)


def forged(tmp_path, monkeypatch, forge):
    """A workbook whose map and digest are consistent with whatever `forge` does to its blocks."""

    def add_forged_map(draft):
        forge({place.block.name: place.block for place in draft.book.places.values()})
        add_map(draft)

    monkeypatch.setattr("xlcluster.workbook.finishing.add_map", add_forged_map)
    return xlcluster.example("xyz").save(tmp_path / "forged.xlsx")


def test_a_map_that_is_forged_whole_hides_no_wrong_result(tmp_path, monkeypatch):
    path = forged(tmp_path, monkeypatch, lambda named: named["result_sse"].rewrite(lambda formula: f"1+{formula}"))
    assert wrong_values(path)


@pytest.mark.parametrize("name", ["result_sse", "result_cluster", "result_centroids", "result_converged", "checks_ok"])
def test_a_core_result_cannot_be_dropped(name, tmp_path, monkeypatch):
    path = forged(tmp_path, monkeypatch, lambda named: setattr(named[name], "name", ""))
    assert [(found.kind, found.meaning) for found in xlcluster.verify(path).differences] == [("name", name)]


def test_the_working_is_compared_by_meaning_even_where_no_result_changes(tmp_path, monkeypatch):
    add_working = sheets.add_working

    def add_spoilt_working(draft, settings):
        working = add_working(draft, settings)
        blocks = (block for step in draft.steps for block in step.blocks)
        next(block for block in blocks if block.meaning == "centroid(1)").rewrite(lambda formula: f"1E-4+{formula}")
        return working

    monkeypatch.setattr(sheets, "add_working", add_spoilt_working)
    report = xlcluster.verify(xlcluster.example("xyz").save(tmp_path / "spoilt.xlsx"))
    assert (report.differences[0].kind, report.differences[0].meaning) == ("value", "Centroid, cluster 1, variable 1")


def test_calling_a_workbook_an_exercise_hides_nothing(wrong_sse):
    renamed = rewrite(wrong_sse, "custom", lambda xml: xml.replace("xlcluster.example", "xlcluster.role"))
    report = xlcluster.verify(with_property(renamed, "role", "student"))
    assert report.values_compared and not report.ok


@pytest.mark.parametrize("method", ["kmeans", "sequential", "hierarchical"])
def test_a_students_file_gives_no_answer_whatever_its_properties_say(method, tmp_path):
    table = xlcluster.example("iris").table.values
    xlcluster.exercise(method, table, students=["Student A"], folder=tmp_path / "set", k=2)
    (key,) = (tmp_path / "set" / "keys").glob("*.xlsx")
    (student,) = (tmp_path / "set" / "students").glob("*.xlsx")
    assert xlcluster.verify(key).ok and xlcluster.verify(key).values_compared
    for path in (student, with_property(student, "role", "key")):
        report = xlcluster.verify(path)
        assert (report.ok, report.values_compared) == (True, False) and report.cells_checked > 50


def test_verifying_loads_no_sheet_builder(xyz):
    script = "import sys; from xlcluster.cli import main; status = main(sys.argv[1:]); print(status, *sys.modules)"
    done = subprocess.run([sys.executable, "-c", script, "verify", xyz], capture_output=True, text=True, check=True)
    status, *modules = done.stdout.splitlines()[-1].split()
    assert status == "0" and "xlcluster.audit.verify" in modules
    builder = re.compile(r"xlcluster\.(building|workbook|grid|xlsx|.*sheets\b(?<!spreadsheets)|.*planning)")
    assert list(filter(builder.match, modules)) == []
