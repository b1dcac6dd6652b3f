"""From a class list to marks, with students who work in different ways."""

import csv
import re
import shutil
from zipfile import ZipFile

import openpyxl
import pytest

import xlcluster
from tests.excel_rules import check_workbook
from tests.support import FAST_ENGINES, ROOT, blobs, calculate, needs_libreoffice
from xlcluster.audit.engines import resave
from xlcluster.audit.rebuilding import current_inputs
from xlcluster.cli import main
from xlcluster.grid.addresses import formulas
from xlcluster.sheets.exercise import exercise_draft

METHODS = ["kmeans", "sequential", "hierarchical"]
DATA = blobs(60)
CLASS = ["Right", "Slipping", "Typing", "Copying", "Absent", "Idle", "Editing"]


def key_of(path):
    stored = calculate(path.parent.parent / "keys" / path.name).stored
    return exercise_draft(stored.plan(), current_inputs(stored))


def fill(path, target, answer=lambda step, formula, value, index: f"={formula}"):
    """Do an exercise; `answer` gives what is put in each cell of each step."""
    key, workbook, index = key_of(path), openpyxl.load_workbook(path), 0
    for task in key.tasks:
        for block in task.blocks:
            _, sheet, top, left = key.book.places[block.serial]
            for row, column, formula in formulas(key.book.places, block):
                value = block.values[row, column]
                cell = workbook[sheet].cell(top + row + 1, left + column + 1)
                cell.value, index = answer(task.key, formula, value if value == value else None, index), index + 1
    workbook.save(target)
    return target


def set_exercise(folder, method="kmeans", names=CLASS, **options):
    made = xlcluster.exercise(method, DATA, names, folder, **options)
    return {name: folder / "students" / file for file, name in made.files.items()}


@needs_libreoffice
@pytest.mark.parametrize(("method", "lang"), list(zip(METHODS, ["en", "pt", "pt-PT"], strict=True)))
def test_a_whole_class(method, lang, tmp_path):
    files, inbox = set_exercise(tmp_path, method, lang=lang), tmp_path / "inbox"
    inbox.mkdir()
    fill(files["Right"], inbox / "my work.xlsx", lambda step, formula, *_: f'=IFERROR(2*({formula})/2,"")')
    fill(
        files["Slipping"], inbox / "b.xlsx", lambda step, formula, value, index: f"={formula}" + "+0.01" * (index == 0)
    )
    fill(
        files["Typing"],
        inbox / "c.xlsx",
        lambda step, formula, value, index: value and (f"={value}" if index % 2 else value),
    )
    shutil.copy(fill(files["Copying"], inbox / "d.xlsx"), inbox / "friend.xlsx")
    shutil.copy(files["Idle"], inbox / "e.xlsx")
    workbook = openpyxl.load_workbook(fill(files["Editing"], inbox / "f.xlsx"))
    workbook.worksheets[1]["B5"] = 99
    workbook.save(inbox / "f.xlsx")
    saved = resave(sorted(inbox.iterdir()), tmp_path / "saved")
    (tmp_path / "broken.xlsx").write_text("not a workbook")

    grades = xlcluster.grade(tmp_path, [*saved, tmp_path / "broken.xlsx", ROOT / "templates" / "kmeans-en.xlsx"], "en")
    by_name = {grade.student: grade for grade in grades}
    assert [by_name[name].total for name in ("Right", "Typing", "Idle", "Absent", "Editing")] == [100, 0, 0, None, 100]
    slip = by_name["Slipping"]
    assert sorted(slip.steps.values())[1] == 100 > slip.total > 80 and slip.found == pytest.approx(slip.expected + 0.01)
    assert by_name["Typing"].typed_cells > 20 and by_name["Right"].notes == [] and by_name["Right"].first_wrong == ""
    notes = [" ".join(grade.notes) for grade in grades]
    assert [sum(note.startswith(word) for note in notes) for word in ("Dup", "Miss", "Changed", "Unread")] == [
        2,
        1,
        1,
        2,
    ]


@pytest.mark.parametrize("method", METHODS)
def test_keys_grade_as_100_and_the_exercises_as_0(method, tmp_path):
    files = set_exercise(tmp_path, method, CLASS[:3], scale="zscore", linkage="average")
    assert [grade.total for grade in xlcluster.grade(tmp_path, [tmp_path / "keys"])] == [100] * 3
    assert [grade.total for grade in xlcluster.grade(tmp_path, files.values())] == [0] * 3
    for path in (files["Right"], tmp_path / "keys" / files["Right"].name):
        check_workbook(path)
        assert xlcluster.verify(path).differences == []


@pytest.mark.parametrize(
    "disguise",
    ["={value}+0*Data!B5", "=Rough!A{index}", "=SUM({value},0)"],
    ids=["times zero", "scratch cell", "function"],
)
def test_disguised_numbers_are_still_typed(disguise, tmp_path):
    values = []

    def answer(step, formula, value, index):
        values.append(value)
        return disguise.format(value=value, index=index + 1)

    path = fill(set_exercise(tmp_path, names=["Ana"])["Ana"], tmp_path / "in.xlsx", answer)
    workbook = openpyxl.load_workbook(path)
    rough = workbook.create_sheet("Rough")
    for value in values:
        rough.append([value])
    workbook.save(path)
    (grade,) = xlcluster.grade(tmp_path, [path])
    assert grade.total <= (10 if "Data" in disguise else 0) and grade.problem.startswith("typed")


def test_a_slip_that_breaks_later_formulas_costs_only_its_own_step(tmp_path):
    def answer(step, formula, value, index):
        plain = re.sub(r"^IF\(COUNTIF.*(AVERAGEIF.*)\)$", r"\1", formula)
        return f'="Cluster "&{formula}' if step == "assign" else f"={plain}"

    (grade,) = xlcluster.grade(
        tmp_path, [fill(set_exercise(tmp_path, names=["Ana"])["Ana"], tmp_path / "in.xlsx", answer)]
    )
    assert list(grade.steps.values()) == [100, 100, 100, 0, 100] and grade.typed_cells == 0 and "text" in grade.problem


def test_an_untouched_exercise_shows_no_merge_and_no_move(tmp_path):
    tree, steps = (calculate(set_exercise(tmp_path / m, m, ["Ana"])["Ana"]) for m in ("hierarchical", "kmeans"))
    assert (
        set(tree.column("Merges", "Merge distance"))
        == set(tree.column("Merges", "Older group"))
        == set(steps.column("Iteration 1", "Same cluster?"))
        == {""}
    )


def test_formulas_after_a_typed_step_keep_their_credit(tmp_path):
    def answer(step, formula, value, index):
        return round(value, 2) if step == "centroids" else f"={formula}"

    (grade,) = xlcluster.grade(
        tmp_path, [fill(set_exercise(tmp_path, names=["Ana"])["Ana"], tmp_path / "in.xlsx", answer)]
    )
    assert list(grade.steps.values()) == [0, 100, 100, 100, 100] and grade.total == 80


@pytest.mark.parametrize("method", METHODS)
def test_a_students_file_gives_nothing_away(method, tmp_path):
    path = set_exercise(tmp_path, method, ["Ana"])["Ana"]
    with ZipFile(path) as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
        assert not [name for name in archive.namelist() if "chart" in name]
    assert "</f><v>" not in text and 'hidden="1"' not in text
    answers = [value for task in key_of(path).tasks for block in task.blocks for value in block.values.ravel().tolist()]
    telling = [repr(value)[:8] for value in answers if len(repr(value)) > 9 and value not in DATA]
    assert telling and not [digits for digits in telling if digits in text]
    assert not re.search("#[A-Z]", " ".join(calculate(path).words(sheet) for sheet in calculate(path).values))


@pytest.mark.parametrize("engine", FAST_ENGINES)
@pytest.mark.parametrize("method", METHODS)
def test_practice_gives_live_feedback(method, engine, tmp_path):
    path = set_exercise(tmp_path, method, ["Ana"], practice=True)["Ana"]
    check_workbook(path)

    def verdicts(book, engine):
        words = [value for cells in calculate(book, engine).values.values() for value in cells.values()]
        return {str(word)[:11] for word in words} & {"Not done", "Not done ye", "Right", "Check again"}

    slip = fill(
        path, tmp_path / "slip.xlsx", lambda step, formula, value, index: f"={formula}" + "+0.01" * (index == 0)
    )
    assert verdicts(fill(path, tmp_path / "right.xlsx"), engine) == {"Right"}
    assert verdicts(path, "formualizer") == {"Not done"} and "Check again" in verdicts(slip, "formualizer")


@pytest.mark.parametrize("method", METHODS)
def test_variants_differ_are_equally_hard_and_ignore_the_rest_of_the_class(method, tmp_path):
    few, more = (
        set_exercise(tmp_path / "a", method, CLASS[:3]),
        set_exercise(tmp_path / "b", method, ["New", *CLASS[:3]]),
    )
    assert all(few[name].read_bytes() == more[name].read_bytes() for name in few)
    plans = [key_of(path).plan for path in more.values()]
    assert len({plan.variant for plan in plans}) == 4 and len({plan.iterations for plan in plans}) == 1


def test_a_late_student_takes_nobodys_variant_even_when_few_are_left(tmp_path):
    data, names = blobs(7), list("ABCD")
    xlcluster.exercise("hierarchical", data, names, tmp_path, rows=6)
    before = {path: path.read_bytes() for path in tmp_path.glob("*/*.xlsx")}
    assert xlcluster.exercise("hierarchical", data, ["X", "Y", "Z", *names], tmp_path, rows=6).written == 3
    assert all(path.read_bytes() == content for path, content in before.items())
    with pytest.raises(xlcluster.InputError, match="only about 7 different"):
        xlcluster.exercise("hierarchical", data, list("ABCDEFGH"), tmp_path / "more", rows=6)
    with pytest.raises(xlcluster.InputError, match="--force"):
        xlcluster.exercise("hierarchical", data, names, tmp_path, rows=6)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_awkward_names_through_the_command_line(suffix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["José", "Jose", "jose", "José", "../a/b", "=1+1", "CON"]
    (tmp_path / "class.txt").write_text("\n".join(names), encoding="utf-8")
    (tmp_path / "data.csv").write_text("a,b\n" + "\n".join(f"{a:.4f},{b:.4f}" for a, b in DATA))
    assert main(["exercise", "kmeans", "data.csv", "--students", "class.txt", "-o", "out"]) == 0
    files = [path.name for path in (tmp_path / "out" / "students").iterdir()]
    assert len({name.lower() for name in files}) == 7 and all(re.fullmatch(r"[\w-]+\.xlsx", name) for name in files)
    assert main(["grade", "out", "out/keys/*.xlsx", "-o", f"marks{suffix}"]) == 0
    if suffix == ".csv":
        rows = list(csv.DictReader((tmp_path / "marks.csv").read_text(encoding="utf-8-sig").splitlines()))
        assert [row["total"] for row in rows] == ["100"] * 7 and "'=1+1" in [row["student"] for row in rows]
    else:
        sheet = openpyxl.load_workbook(tmp_path / "marks.xlsx").active
        assert [cell.value for cell in sheet["C"]] == ["total", *[100] * 7]
        assert {cell.data_type for cell in sheet["A"]} == {"s"} and "=1+1" in [cell.value for cell in sheet["A"]]


def test_an_external_link_is_not_followed_and_stops_nothing(tmp_path):
    def answer(step, formula, value, index):
        return "=[1]Key!A1" if step == "converge" else f"={formula}"

    (grade,) = xlcluster.grade(
        tmp_path, [fill(set_exercise(tmp_path, names=["Ana"])["Ana"], tmp_path / "in.xlsx", answer)]
    )
    assert grade.total == 80


def test_keys_of_every_released_format_still_grade():
    for folder in sorted((ROOT / "tests" / "formats").iterdir()):
        assert [grade.total for grade in xlcluster.grade(folder, [folder / "keys"])] == [100] * 3
