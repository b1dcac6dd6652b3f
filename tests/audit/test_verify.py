import json
import random
import re
import shutil
from zipfile import ZipFile

import openpyxl
import pytest

import xlcluster
from tests.support import ROOT, blobs, calculate, change, edit, needs_libreoffice, save
from xlcluster.audit.engines import resave
from xlcluster.audit.spelling import canonical
from xlcluster.cli import main

EXAMPLES = ["xyz", "shops", "customers", "farms"]


@pytest.fixture
def xyz(tmp_path):
    return save(xlcluster.example("xyz"), tmp_path)


def rewrite(path, part, action):
    """Change the XML of one part, keeping every saved value."""
    target = path.with_stem("rewritten")
    with ZipFile(path) as original, ZipFile(target, "w") as changed:
        for name in original.namelist():
            changed.writestr(
                name, action(original.read(name).decode()) if re.search(part, name) else original.read(name)
            )
    return target


@pytest.mark.parametrize("name", [*EXAMPLES, "choose-k"])
def test_planted_changes_are_found_at_their_address(name, tmp_path):
    """Forty for each method: typed over with the right value, cleared, changed harmlessly, changed, or stale."""
    path = save(xlcluster.choose_k(blobs(9), 3) if name == "choose-k" else xlcluster.example(name), tmp_path)
    stored, chance = calculate(path).stored, random.Random(name)
    sheets = list(stored.values)
    numeric = [(s, cell) for s in sheets for cell in stored.formulas[s] if isinstance(stored.values[s][cell], float)]
    plants = [
        ("typed_over", r"\1\3"),
        ("typed_over", r"\1"),
        ("formula", r"\1<f>\2+0</f>\3"),
        ("formula", r"\1<f>1+\2</f>\3"),
        ("stale", r"\1<f>\2</f><v>-123.5</v>"),
    ]
    for count, (sheet, (row, column)) in enumerate(chance.sample(numeric, 40)):
        (kind, new), address = plants[count % 5], f"{openpyxl.utils.get_column_letter(column + 1)}{row + 1}"
        pattern = re.compile(rf'(<c r="{address}"[^>]*>)<f>([^<]*)</f>(<v>[^<]*</v>)')
        planted = rewrite(path, rf"/sheet{sheets.index(sheet) + 1}\.xml$", lambda xml: pattern.sub(new, xml))  # noqa: B023
        first = xlcluster.verify(planted).differences[0]
        assert (first.kind, first.sheet, first.address) == (kind, sheet, address)


def test_poisoned_values_are_all_stale_and_change_no_result(xyz):
    poisoned = rewrite(xyz, "worksheets/sheet", lambda xml: re.sub(r"(</f><v>)-?[\d.][^<]*", r"\g<1>-7", xml))
    report = xlcluster.verify(poisoned)
    assert {found.kind for found in report.differences} == {"stale"} and len(report.differences) > 1000


def test_an_input_edited_without_recalculation_leaves_stale_values(xyz):
    changed = rewrite(xyz, r"/sheet2\.xml$", lambda xml: re.sub(r'(<c r="C5"[^>]*><v>)2', r"\g<1>2.5", xml))
    assert {found.kind for found in xlcluster.verify(changed).differences} == {"stale"}


def test_own_sheets_notes_and_formulas_in_inputs_are_no_fault(xyz):
    def annotate(workbook):
        mine = workbook.create_sheet("Mine", 0)
        mine["A1"], mine["A2"], mine["A3"] = 2.5, "=NOSUCHFUNCTION(1)", "=[1]Other!A1"
        workbook["Summary"]["T30"] = "my note"
        workbook["Summary"]["A1"] = "My own title"
        workbook["Data"]["C5"] = "=Mine!A1*2"

    assert xlcluster.verify(change(xyz, annotate)).ok


def test_renamed_sheets_and_respelled_references_are_no_fault(xyz):
    def respell(xml):
        xml = xml.replace('name="Data"', 'name="João\'s table"').replace("Data!", "'João''s table'!")
        return re.sub(r"<f>[^<]*</f>", lambda f: f[0].replace("$", "").replace("SUM(", "sum( "), xml)

    assert xlcluster.verify(rewrite(xyz, r"worksheets/sheet\d+\.xml$|workbook\.xml$", respell)).ok


def test_an_unusable_input_is_named(xyz):
    (found, *_) = xlcluster.verify(edit(xyz, input_data={(1, 2): "nine"})).differences
    assert (found.kind, found.sheet, found.address, found.found) == ("input", "Data", "E6", "nine")
    assert found.meaning == "Variables, row 2, variable 3"


def test_a_redirected_name_is_named(xyz):
    def redirect(workbook):
        workbook.defined_names["result_sse"].attr_text = "Data!$D$5"

    (found,) = xlcluster.verify(change(xyz, redirect)).differences
    assert (found.kind, found.meaning, found.found) == ("name", "result_sse", "Data!$D$5")


def test_a_deleted_sheet_is_named(xyz):
    (found,) = xlcluster.verify(change(xyz, lambda workbook: workbook.remove(workbook["Trace"]))).differences
    assert (found.kind, found.sheet) == ("structure", "Trace")


@needs_libreoffice
def test_workbooks_saved_again_by_libreoffice_raise_no_alarm(tmp_path):
    paths = [
        save(xlcluster.example(name, "pt"), tmp_path, f"{name}.xlsx") for name in [*EXAMPLES, "petals", "row-order"]
    ]
    paths.append(save(xlcluster.choose_k(blobs(12) + 1e6, 3), tmp_path))
    template = shutil.copy(ROOT / "templates" / "kmeans-pt.xlsx", tmp_path)
    paths.append(edit(tmp_path / template, input_data=blobs(20, 3).tolist(), input_clusters=["a", 2]))
    for path in resave(paths, tmp_path / "again"):
        assert xlcluster.verify(path).differences[:3] == []


@pytest.mark.parametrize("path", sorted((ROOT / "tests" / "formats").glob("*/*.xlsx")), ids=lambda path: path.stem)
def test_workbooks_of_every_released_format_still_verify(path):
    assert xlcluster.verify(path).differences[:3] == []


def test_a_large_tree_is_not_given_to_formualizer_unasked(tmp_path, monkeypatch):
    monkeypatch.setattr("xlcluster.audit.verify.MAX_MERGED_IN_FORMUALIZER", 7)
    monkeypatch.setattr("xlcluster.audit.verify.libreoffice_program", lambda: None)
    farms = save(xlcluster.example("farms"), tmp_path)
    with pytest.raises(xlcluster.InputError, match="--engine formualizer"):
        xlcluster.verify(farms)
    assert xlcluster.verify(farms, "formualizer").ok


def test_exit_status_and_json(xyz, tmp_path, capsys):
    assert main(["verify", str(xyz)]) == 0 and "All agree" in capsys.readouterr().out
    typed = change(xyz, lambda workbook: workbook["Results"].__setitem__("C5", 2))
    assert main(["verify", str(typed), "--json"]) == 1
    first = json.loads(capsys.readouterr().out)["differences"][0]
    assert (first["sheet"], first["address"], first["meaning"], first["found"]) == (
        "Results",
        "C5",
        "Cluster, row 1",
        2,
    )

    openpyxl.Workbook().save(tmp_path / "other.xlsx")
    (tmp_path / "cut.xlsx").write_bytes(xyz.read_bytes()[:5000])
    newer = rewrite(xyz, "custom", lambda xml: re.sub(r'(name="xlcluster.format".*?>)1<', r"\g<1>99<", xml, count=1))
    for path, cause in (
        (tmp_path / "other.xlsx", "not written by"),
        (tmp_path / "cut.xlsx", "cut.xlsx"),
        (newer, "newer"),
    ):
        assert main(["verify", str(path)]) == 2 and cause in capsys.readouterr().err


def test_a_plan_that_no_version_wrote_is_refused_at_once(xyz, tmp_path):
    huge = rewrite(
        xyz, "custom", lambda xml: re.sub(r'(name="xlcluster.rows".*?>)10<', r"\g<1>999999999<", xml, count=1)
    )
    with pytest.raises(xlcluster.InputError, match="not written by"):
        xlcluster.verify(huge)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("SUM($A$1:B2)*1E+300", "sum('My 1'!A1:'My 1'!$B2) * 1e300", True),
        ("_xlfn.MINIFS(A1:A1,B1,1)", "MINIFS(A1,B1,1.0)", True),
        ("SUMXMY2(A1,B1)", "SUMXMY2(A1,B2)", False),
        ('IF(A1,"a b")', 'IF(A1,"ab")', False),
        ("A1", "Other!A1", False),
    ],
)
def test_spelling(one, other, same):
    assert (canonical(one, "My 1") == canonical(other, "My 1")) == same
