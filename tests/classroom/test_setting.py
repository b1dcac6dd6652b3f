"""The files that `exercise` writes."""

import re
from zipfile import ZipFile

import numpy as np
import pytest

import xlcluster
from tests.classroom.students import DATA, DO, Desk, do_hierarchical, do_kmeans, iterations, key_of, mark, set_exercise
from tests.excel_rules import check_workbook
from tests.support import AGAIN_IN_LIBREOFFICE, ROOT, calculate
from xlcluster.classroom.keys import read_key
from xlcluster.cli import main
from xlcluster.format.stored import CellError

METHODS = list(DO)
HAN_AND_KAMBER = [(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)]


def contents(folder):
    return {path: path.read_bytes() for path in folder.glob("*/*.xlsx")}


def rows_of(path):
    return frozenset(map(tuple, read_key(key_of(path)).document.inputs().numbers("input_data").tolist()))


@pytest.mark.parametrize("practice", [False, True], ids=["graded", "practice"])
@pytest.mark.parametrize("method", METHODS)
def test_a_students_file_gives_nothing_away(method, practice, papers):
    path = papers(method, practice=True) if practice else papers(method)
    key = read_key(key_of(path))
    with ZipFile(path) as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
    answers = [key.document.stored.values[task.where[0]][task.where[1:]] for task in key.tasks]
    telling = [repr(value)[:8] for value in answers if len(repr(value)) > 9]
    assert len(telling) > 20 and [digits for digits in telling if digits in text] == []
    formulas = {key.document.stored.formulas[task.where[0]][task.where[1:]] for task in key.tasks}
    long_ones = [formula.replace("<", "&lt;") for formula in formulas if len(formula) > 20]
    assert long_ones and [formula for formula in long_ones if formula in text] == []
    assert "</f><v>" not in text and 'state="hidden"' not in text
    for checked in (path, key.path):
        check_workbook(checked)
        assert xlcluster.verify(checked).differences == []


@pytest.mark.parametrize(("options", "is_shown"), [({}, False), ({"name_column": "species"}, True)])
def test_a_column_of_classes_reaches_the_students_only_when_asked_for(options, is_shown, tmp_path):
    iris = ROOT / "xlcluster" / "examples" / "iris.csv"
    path = set_exercise(tmp_path, data=iris, columns=["petal_length", "petal_width"], **options)["Ana"]
    with ZipFile(path) as archive:
        text = "".join(archive.read(name).decode() for name in archive.namelist())
    assert bool(re.search("setosa|versicolor|virginica", text)) == is_shown
    assert "sepal" not in text


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize("method", METHODS)
def test_a_key_calculates_what_it_saved_and_an_untouched_file_shows_no_error(method, engine, papers):
    assert xlcluster.verify(key_of(papers(method)), engine).ok
    untouched = calculate(papers(method), engine)
    sheets = {
        sheet
        for sheet, cells in untouched.values.items()
        if any(isinstance(each, CellError) for each in cells.values())
    }
    assert sheets <= {"Chart data"}


def test_the_hierarchical_exercise_is_short_and_its_dendrogram_grows(papers, tmp_path):
    wide = set_exercise(tmp_path, "hierarchical", data=ROOT / "xlcluster/examples/iris.csv")["Ana"]
    assert len(read_key(key_of(wide)).tasks) < 80

    def branches(desk):
        found = calculate(desk.save(tmp_path / "drawn.xlsx"))
        return [height for height in found.column("Chart data", "Y", 1) if isinstance(height, float)]

    desk = do_hierarchical(papers("hierarchical"))
    heights = calculate(key_of(desk.path))["result_heights"]
    assert sorted(set(branches(desk))) == pytest.approx([0, *heights])
    for cells in desk.all("pairs"):
        desk.drag(cells.part(range(2, 5)), None)
    assert sorted(set(branches(desk))) == pytest.approx([0, *heights[:2]])
    untouched = calculate(desk.path)
    assert untouched.column("Chart data", "X")[:6] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("method", METHODS)
def test_variants_differ_and_are_equally_hard_whoever_else_is_in_the_class(method, papers, tmp_path):
    files = set_exercise(tmp_path, method, ["Zoe", "Ana", "Bo"])
    assert len({rows_of(path) for path in files.values()}) == 3
    assert len({len(read_key(key_of(path)).tasks) for path in files.values()}) == 1
    assert rows_of(files["Ana"]) == rows_of(papers(method))


def test_a_friends_formulas_do_not_work_at_the_same_addresses(tmp_path):
    files = set_exercise(tmp_path, names=["Ana", "Bo"], data=HAN_AND_KAMBER, same_data=True)
    friend = do_kmeans(files["Ana"])
    copier = Desk(files["Bo"])
    for own, copied in zip(iterations(copier), iterations(friend), strict=True):
        for step in ("centroids", "distances", "nearest", "after"):
            for (row, column), formula in np.ndenumerate(friend.values(getattr(copied, step))):
                copier.put(getattr(own, step), row, column, formula[1:])
    assert rows_of(files["Ana"]) == rows_of(files["Bo"])
    assert mark(friend, tmp_path).total == 100 and mark(copier, tmp_path).total < 10


def test_same_data_sets_a_books_example_from_its_own_start(tmp_path):
    made = xlcluster.exercise("kmeans", HAN_AND_KAMBER, ["Ana"], tmp_path, k=3, same_data=True, start="rows:1,4,7")
    (path,) = (tmp_path / "students").iterdir()
    key = calculate(key_of(path))
    assert key["centroid(2)"].tolist() == [[2, 10], [6, 6], [1.5, 3.5]]
    assert key[f"centroid({made.steps})"] == pytest.approx(np.array([[11 / 3, 9], [7, 13 / 3], [1.5, 3.5]]))
    assert mark(do_kmeans(path), tmp_path).total == 100
    with ZipFile(path) as archive:
        assert not any(b"AVERAGEIF(" in archive.read(name) for name in archive.namelist())


def test_an_example_with_tied_pairs_is_set_with_a_warning(tmp_path):
    made = xlcluster.exercise(
        "hierarchical", HAN_AND_KAMBER, ["Ana"], tmp_path, same_data=True, linkage="single", scale="none"
    )
    (path,) = (tmp_path / "students").iterdir()
    assert [note.key for note in made.notes] == ["classroom.example_has_ties"]
    assert xlcluster.verify(key_of(path)).ok and mark(do_hierarchical(path), tmp_path).total == 100


def test_a_practice_variant_is_never_a_graded_one_even_when_few_exist(tmp_path):
    options = {"method": "hierarchical", "data": DATA[:8], "rows": 6, "names": list("ABCDEF")}
    graded = set_exercise(tmp_path / "graded", **options)
    practice = set_exercise(tmp_path / "practice", practice=True, **options)
    assert len(set(map(rows_of, graded.values()))) == 6
    assert set(map(rows_of, graded.values())).isdisjoint(map(rows_of, practice.values()))
    grade = xlcluster.grade(tmp_path / "graded", practice["A"])[0]
    assert grade.total is None and "practice file" in grade.notes[0]


def test_a_late_student_changes_no_file_and_takes_nobodys_variant(tmp_path):
    options = {"method": "hierarchical", "data": DATA[:6], "rows": 4}
    set_exercise(tmp_path, names=list("ABC"), **options)
    before = contents(tmp_path)
    files = set_exercise(tmp_path, names=list("XYZABC"), **options)
    assert len(set(map(rows_of, files.values()))) == 6 and before.items() < contents(tmp_path).items()
    before = contents(tmp_path)
    set_exercise(tmp_path, names=list("XYZABC"), force=True, **options)
    assert contents(tmp_path) == before and not (tmp_path / "replaced").exists()
    with pytest.raises(xlcluster.InputError, match="already has a key"):
        set_exercise(tmp_path, names=list("ABC"), **options)
    with pytest.raises(xlcluster.InputError, match=r"only about \d+ different"):
        set_exercise(tmp_path, names=list("ABCDEFGHIJKLMNOP"), **options)
    assert contents(tmp_path) == before


def test_setting_another_exercise_needs_force_and_loses_no_key(tmp_path):
    first = set_exercise(tmp_path)["Ana"]
    done = do_kmeans(first).save(tmp_path / "done.xlsx")
    with pytest.raises(xlcluster.InputError, match="holds another exercise"):
        set_exercise(tmp_path, names=["Ana", "Bo"], seed=1)
    set_exercise(tmp_path, seed=1, force=True)
    assert xlcluster.grade(tmp_path, done)[-1].total is None
    assert xlcluster.grade(tmp_path / "replaced", done)[0].total == 100


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"method": "choose-k"}, "METHOD"),
        ({"k": 6}, "-k"),
        ({"rows": 31}, "--rows"),
        ({"names": []}, "0 names"),
        ({"data": np.tile(DATA, 6) + np.arange(12)}, "up to 10 variables"),
        ({"data": DATA[:3]}, "no exercise of 4 distinct rows"),
        ({"same_data": True}, "up to 30 rows"),
        ({"start": "rows:1,2"}, "needs --same-data"),
        ({"method": "hierarchical", "linkage": "median"}, "--linkage"),
        ({"method": "hierarchical", "data": DATA[:6], "same_data": True, "start": "rows:1,2"}, "does not apply"),
        ({"method": "sequential", "data": DATA[:6], "same_data": True, "start": "partition"}, "partition"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_bad_options_are_refused_before_anything_is_written(options, words, tmp_path):
    with pytest.raises(xlcluster.InputError, match=words):
        set_exercise(tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_awkward_names_get_safe_files_of_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["Student A", "José", "Jose", "jose", "José", "../a/b", "=1+1", "CON"]
    (tmp_path / "class.txt").write_text("\n".join(names), encoding="utf-8")
    np.savetxt("data.csv", DATA, "%.2f", ",", header="a,b", comments="")
    assert main(["exercise", "hierarchical", "data.csv", "--rows", "3", "--students", "class.txt", "-o", "out"]) == 0
    files = [path.name for path in (tmp_path / "out" / "students").iterdir()]
    assert len({name.lower() for name in files}) == 8 and all(re.fullmatch(r"[\w-]+\.xlsx", name) for name in files)
    assert sorted(grade.student for grade in xlcluster.grade("out", [])) == sorted(names)
