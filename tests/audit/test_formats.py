"""Workbooks that were stored earlier still verify, whatever has happened to the builders since."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import xlcluster
from tests.audit import tampering
from tests.audit.tampering import first_cell, places, plant, read
from tests.support import ROOT, change, edit
from xlcluster.format.document import document_of
from xlcluster.notation.addresses import address

FORMATS = ROOT / "tests" / "formats"


@pytest.mark.parametrize("path", sorted(FORMATS.rglob("*.xlsx")), ids=lambda path: str(path.relative_to(FORMATS)))
def test_workbooks_of_every_released_format_verify(path):
    report = xlcluster.verify(path)
    assert (report.differences[:3], report.ok) == ([], True)
    assert report.format == int(path.relative_to(FORMATS).parts[0])
    assert report.values_compared == (report.settings["role"] in ("", "key"))


@pytest.fixture
def old(tmp_path):
    return tmp_path / shutil.copy(FORMATS / "1" / "steps-18-rows-en.xlsx", tmp_path)


@pytest.mark.parametrize(
    ("kind", "new"),
    [("typed_over", tampering.TYPED_OVER), ("formula", tampering.HARMLESS), ("stale", tampering.STALE)],
)
def test_format_1_is_checked_against_its_neighbours(kind, new, old):
    stored = read(old)
    sheet = "Iteration 2"
    distances = [cell for cell, formula in stored.formulas[sheet].items() if formula.startswith("SUMXMY2")]
    cell = distances[len(distances) // 2]
    assert places(xlcluster.verify(plant(stored, sheet, cell, new)))[0] == (kind, sheet, address(*cell))


@pytest.mark.parametrize(("kind", "new"), [("typed_over", tampering.TYPED_OVER), ("value", tampering.HARMFUL)])
def test_format_1_results_are_checked_by_name(kind, new, old):
    stored = read(old)
    sheet, cell = first_cell(stored, "result_sse")
    assert places(xlcluster.verify(plant(stored, sheet, cell, new)))[0] == (kind, sheet, address(*cell))


def test_format_1_may_be_edited_and_compared_with_its_source(old):
    values = document_of(read(old)).inputs().numbers("input_data")
    edited = edit(old, input_data={(3, 1): 0.125})
    assert xlcluster.verify(edited).ok and xlcluster.verify(edited).changed_inputs is None
    assert xlcluster.verify(old, source=values).ok
    (found,) = xlcluster.verify(edited, source=values).differences
    assert (found.kind, found.expected, found.found) == ("source", values[3, 1], 0.125)


def test_format_1_damage_is_named(tmp_path):
    old = tmp_path / shutil.copy(FORMATS / "1" / "row-order-en.xlsx", tmp_path)
    lost = xlcluster.verify(change(old, lambda workbook: workbook.remove(workbook["Trace"])))
    assert [(found.kind, found.sheet) for found in lost.differences] == [("structure", "Trace")]
    for name in ("input_start", "input_data", "result_cluster"):
        nameless = xlcluster.verify(change(old, lambda workbook: workbook.defined_names.pop(name)))  # noqa: B023
        assert (nameless.differences[0].kind, nameless.differences[0].meaning) == ("name", name)


def replace_once(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), encoding="utf-8")


def a_later_release(folder):
    """A copy of the package with every phrase reworded, every block moved and one more setting."""
    package = shutil.copytree(ROOT / "xlcluster", folder / "xlcluster")
    for path in package.glob("locales/**/*.toml"):
        if path.stem not in ("formulas", "reading", "examples"):
            phrase = re.compile(r'^((?!tab\b)[\w.-]+ = ".*)"$', re.MULTILINE)
            path.write_text(phrase.sub(r'\1 too"', path.read_text(encoding="utf-8")), encoding="utf-8")
    replace_once(package / "grid" / "layout.py", "    top = sheet.next_row\n", "    top = sheet.next_row + 2\n")
    replace_once(package / "format" / "settings.py", "    rows: int = 0", "    novelty: int = 7\n    rows: int = 0")


LATER_RUN = """
import json, sys, xlcluster
xlcluster.example("xyz").save("later.xlsx")
reports = {path: xlcluster.verify(path) for path in sys.argv[1:]}
print(json.dumps({path: [report.ok, report.settings["novelty"]] for path, report in reports.items()}))
"""


def test_rewording_moving_and_a_new_setting_break_no_stored_file(tmp_path):
    names = ("xyz", "unscaled", "shops", "row-order", "farms")
    paths = [xlcluster.example(name, "pt").save(tmp_path / f"{name}.xlsx") for name in names]
    paths += [FORMATS / "1" / "shops-pt.xlsx", FORMATS / "1" / "row-order-en.xlsx"]
    a_later_release(tmp_path)
    done = subprocess.run([sys.executable, "-c", LATER_RUN, *paths], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {str(path): [True, 7] for path in paths}

    earlier, later = read(paths[0]), read(tmp_path / "later.xlsx")
    assert first_cell(later, "input_data")[1] != first_cell(earlier, "input_data")[1]
    report = xlcluster.verify(later.path)
    assert report.ok and report.status.endswith(" too")
