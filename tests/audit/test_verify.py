"""What `verify` finds, and what it lets pass."""

import hashlib
import json
import random
import re
from dataclasses import replace

import openpyxl
import pytest

import xlcluster
from tests.audit import tampering
from tests.audit.tampering import first_cell, places, plant, read, rewrite, with_property
from tests.support import blobs, change, edit, save, slow_but, type_over
from xlcluster.cli import main
from xlcluster.examples.template import template
from xlcluster.format.document import document_of, map_sheet
from xlcluster.language import Language
from xlcluster.notation.addresses import address

KINDS = ["xyz", "dynamic", "customers", "farms", "choose-k", "medoids"]
PLANTS = [
    ("typed_over", tampering.TYPED_OVER),
    ("typed_over", tampering.CLEARED),
    ("formula", tampering.HARMLESS),
    ("formula", tampering.HARMFUL),
    ("stale", tampering.STALE),
]


def small(name):
    if name == "dynamic":
        return xlcluster.kmeans(blobs(9), 2, spare_rows=2, iterations=4)
    return xlcluster.choose_k(blobs(9), 3) if name == "choose-k" else xlcluster.example(name, lesson=False)


@pytest.mark.parametrize("count", slow_but([5, 40], 5))
@pytest.mark.parametrize("name", KINDS)
def test_planted_changes_are_found_at_their_address(name, count, tmp_path):
    stored = read(small(name).save(tmp_path / "book.xlsx"))
    numeric = [
        (sheet, cell)
        for sheet, cells in stored.formulas.items()
        for cell in cells
        if isinstance(stored.values[sheet][cell], float)
    ]
    for turn, (sheet, cell) in enumerate(random.Random(name).sample(numeric, count)):
        kind, new = PLANTS[turn % len(PLANTS)]
        assert places(xlcluster.verify(plant(stored, sheet, cell, new)))[:1] == [(kind, sheet, address(*cell))]


@pytest.mark.parametrize("name", KINDS)
def test_every_formula_is_checked(name, tmp_path):
    path = small(name).save(tmp_path / "book.xlsx")
    stored = read(path)
    altered = rewrite(path, "worksheets/sheet", lambda xml: xml.replace("</f>", '&amp;""</f>'))
    changed = {(sheet, cell) for _, sheet, cell in places(xlcluster.verify(altered), "formula")}
    sheets = stored.formulas.keys() - {map_sheet(stored)}
    assert changed == {(sheet, address(*cell)) for sheet in sheets for cell in stored.formulas[sheet]}


def test_a_wrong_formula_is_followed_by_the_values_that_it_spoils(xyz):
    document = document_of(read(xyz))
    sheet, area = next(cells for entry, cells in document.map.now.items() if entry.meaning == "centroid(1)")
    first, *rest = xlcluster.verify(plant(document.stored, sheet, area[:2], tampering.HARMFUL)).differences
    assert (first.kind, first.meaning) == ("formula", "Centroid, cluster 1, variable 1")
    assert rest[0].kind == "value" and rest[0].sheet == sheet and rest[0].expected != rest[0].found


def test_a_row_number_that_is_typed_over_is_found(xyz):
    document = document_of(read(xyz))
    sheet, area = next(c for e, c in document.map.now.items() if e.kind == "constant" and e.content == "1 to 10")
    found = xlcluster.verify(type_over(xyz, sheet, (area.top + 2, area.left), 7)).differences[0]
    assert (found.kind, found.expected, found.found) == ("typed_over", 3, 7)


def test_a_change_within_a_shared_formula_is_found(tmp_path):
    path = xlcluster.kmeans(blobs(210), 2, layout="steps", lesson=True).save(tmp_path / "long.xlsx")
    stored = read(path)
    assert xlcluster.verify(path).ok
    sheet, (top, left) = first_cell(stored, "result_cluster")
    cell = address(top + 100, left)
    pattern = re.compile(rf'(<c r="{cell}"[^>]*>)<f t="shared" si="\d+"/>')
    typed = rewrite(path, stored.parts[sheet], lambda xml: pattern.sub(r"\1", xml))
    assert places(xlcluster.verify(typed), "typed_over") == [("typed_over", sheet, cell)]


def test_poisoned_values_are_all_stale_and_change_no_result(xyz):
    poisoned = rewrite(xyz, "worksheets/sheet", lambda xml: re.sub(r"(</f><v>)-?[\d.][^<]*", r"\g<1>-7", xml))
    report = xlcluster.verify(poisoned)
    assert {found.kind for found in report.differences} == {"stale"} and len(report.differences) > 1000


def test_an_input_edited_without_recalculation_leaves_stale_values(xyz):
    stored = read(xyz)
    sheet, cell = first_cell(stored, "input_data")
    pattern = re.compile(rf'(<c r="{address(*cell)}"[^>]*><v>)2')
    changed = rewrite(xyz, stored.parts[sheet], lambda xml: pattern.sub(r"\g<1>2.5", xml))
    assert {found.kind for found in xlcluster.verify(changed).differences} == {"stale"}


@pytest.mark.parametrize("scale", ["none", "zscore"])
@pytest.mark.parametrize("values", [blobs(9) * 1e-7, blobs(9) * 1e60, blobs(9) + 1e6, [*blobs(9).tolist(), [1e9, 1e9]]])
def test_extreme_numbers_raise_no_alarm_and_hide_no_error(values, scale, tmp_path):
    path = xlcluster.kmeans(values, 3, scale=scale, lesson=True).save(tmp_path / "book.xlsx")
    assert xlcluster.verify(path).differences[:3] == []
    stored = read(path)
    sheet, cell = first_cell(stored, "result_centroids")
    spoilt = plant(stored, sheet, cell, rf"\1<f>\2</f><v>{stored.values[sheet][cell] * 1.001}</v>")
    assert places(xlcluster.verify(spoilt)) == [("stale", sheet, address(*cell))]


def test_own_sheets_notes_and_formulas_in_inputs_are_no_fault(xyz):
    def annotate(workbook):
        mine = workbook.create_sheet("Mine", 0)
        mine["A1"], mine["A2"], mine["A3"] = 2.5, "=NOSUCHFUNCTION(1)", "=[1]Other!A1"
        workbook["Summary"]["AT30"] = "my note"
        workbook["Summary"]["A1"] = "My own title"

    assert xlcluster.verify(edit(change(xyz, annotate), input_data="=Mine!A1*2")).ok


def test_renamed_sheets_and_respelled_references_are_no_fault(xyz):
    def respell(found):
        renamed = found[0].replace("Data!", "'João''s table'!")
        return renamed.replace("$", "").replace("SUM(", "sum( ") if renamed.startswith("<f>") else renamed

    def rename(xml):
        xml = xml.replace('name="Data"', 'name="João\'s table"')
        return re.sub(r"<f>[^<]*</f>|>[^<]*</definedName>", respell, xml)

    assert xlcluster.verify(rewrite(xyz, r"worksheets/sheet\d+\.xml$|workbook\.xml$", rename)).ok


def test_an_unusable_input_is_named(xyz):
    sheet, (top, left) = first_cell(read(xyz), "input_data")
    (found,) = xlcluster.verify(edit(xyz, input_data={(1, 2): "nine"})).differences
    assert (found.kind, found.sheet, found.address, found.found) == ("input", sheet, address(top + 1, left + 2), "nine")
    assert found.meaning == "Variables, row 2, variable 3"


def test_cells_are_described_in_the_language_asked_for(xyz):
    broken = edit(xyz, input_data={(1, 2): "nine"})
    assert xlcluster.verify(broken, lang="pt").differences[0].meaning == "Variáveis, observação 2, variável 3"


def test_a_redirected_name_is_named(xyz):
    def redirect(workbook):
        workbook.defined_names["result_sse"].attr_text = "Data!$D$5"

    (found,) = xlcluster.verify(change(xyz, redirect)).differences
    assert (found.kind, found.meaning, found.found) == ("name", "result_sse", "Data!$D$5")


def test_a_deleted_sheet_is_named(xyz):
    (found,) = xlcluster.verify(change(xyz, lambda workbook: workbook.remove(workbook["Trace"]))).differences
    assert (found.kind, found.sheet, found.meaning) == ("structure", "Trace", "the whole sheet")


def test_a_typed_over_cell_turns_the_reported_status_red(xyz):
    stored = read(xyz)
    report = xlcluster.verify(plant(stored, *first_cell(stored, "result_sse"), tampering.TYPED_OVER))
    assert not report.status_ok and report.status != xlcluster.verify(xyz).status


def test_a_red_status_fails_though_every_cell_agrees(tmp_path, capsys):
    path = xlcluster.kmeans(blobs(12), 3, start="partition", iterations=1).save(tmp_path / "short.xlsx")
    report = xlcluster.verify(path)
    assert (report.differences, report.status_ok, report.ok) == ([], False, False)
    assert main(["verify", str(path)]) == 1 and report.status in capsys.readouterr().out


def test_a_template_passes_while_empty_and_fails_when_pasted_wrongly(tmp_path):
    plan = template(Language("en"))
    plan.inputs["input_data"] = plan.inputs["input_data"][:15]
    path = save(replace(plan, settings=replace(plan.settings, rows=15, iterations=5)), tmp_path)
    assert xlcluster.verify(path).ok
    table = {"input_data": blobs(12).tolist(), "input_clusters": ["a", "b"]}
    assert xlcluster.verify(edit(path, **table)).ok
    assert not xlcluster.verify(edit(path, **table, input_variables=[[1.5, 2.5]])).status_ok


def test_changed_inputs_are_said_and_are_no_fault(xyz, capsys):
    assert xlcluster.verify(xyz).changed_inputs == []
    edited = edit(xyz, input_data={(0, 0): 2.25}, input_clusters="Mine")
    assert {changed.name for changed in xlcluster.verify(edited).changed_inputs} == {"input_data", "input_clusters"}
    assert main(["verify", str(edited)]) == 0 and "Inputs changed" in capsys.readouterr().out


def test_exit_status_and_json(xyz, capsys):
    assert main(["verify", str(xyz)]) == 0 and "All agree" in capsys.readouterr().out
    sheet, cell = first_cell(read(xyz), "result_cluster")
    typed = type_over(xyz, sheet, cell, 2)
    assert main(["verify", str(typed), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    first = report["differences"][0]
    assert list(first) == ["kind", "sheet", "address", "meaning", "expected", "found"]
    assert (first["sheet"], first["address"], first["found"]) == (sheet, address(*cell), 2)
    assert first["meaning"] == "Cluster, row 1"
    assert report.keys() >= {"ok", "workbook", "engine", "cells_checked", "status"}
    assert report["sha256"] == hashlib.sha256(typed.read_bytes()).hexdigest()
    assert (report["version"], report["format"]) == (xlcluster.__version__, 2)
    assert report["settings"].items() >= {"method": "kmeans", "rows": 10, "clusters": 2, "scale": "none"}.items()


def test_what_is_not_ours_gets_status_2(xyz, tmp_path, capsys):
    def refusal(path):
        assert main(["verify", str(path)]) == 2
        return capsys.readouterr().err

    openpyxl.Workbook().save(tmp_path / "other.xlsx")
    (tmp_path / "cut.xlsx").write_bytes(xyz.read_bytes()[:5000])
    assert "not written by" in refusal(tmp_path / "other.xlsx")
    assert "cut.xlsx" in refusal(tmp_path / "cut.xlsx")
    assert "no file" in refusal(tmp_path / "absent.xlsx")
    assert "newer" in refusal(with_property(xyz, "format", 99))
    assert "“spectral”" in refusal(with_property(xyz, "method", "spectral"))
    for name, value in (("rows", 999999999), ("iterations", 999999999), ("clusters", "many"), ("language", "fr")):
        assert "not written by" in refusal(with_property(xyz, name, value))
