"""Exercises that were set earlier still grade, whatever has changed since."""

import shutil
from dataclasses import dataclass

import pytest

import xlcluster
from tests.classroom.students import DO, key_of, set_exercise
from tests.classroom.write_format import OPTIONS
from tests.support import ROOT
from xlcluster.classroom.keys import read_key
from xlcluster.format.stored import read_stored
from xlcluster.grid.items import Gap
from xlcluster.language import Language
from xlcluster.methods.kmeans import KMeansSettings, exercise
from xlcluster.workbook.draft import Page

FORMATS = ROOT / "tests" / "formats"


@pytest.mark.parametrize("stored", [f"1/exercises/{name}" for name in DO] + [f"2/exercises/{name}" for name in OPTIONS])
def test_stored_folders_grade_from_their_keys_alone(stored, tmp_path):
    folder = FORMATS / stored
    shutil.copytree(folder / "keys", tmp_path / "keys")
    right, slip = xlcluster.grade(tmp_path, folder / "hand-ins")
    assert (right.total, right.notes, slip.notes) == (100, [], [])
    assert 95 <= slip.total <= 99 and [len(mistake.cells) for mistake in slip.mistakes] == [1]


@pytest.mark.parametrize("method", DO)
def test_the_tasks_of_a_format_1_key_are_the_formulas_that_its_twin_lacks(method):
    for path in (FORMATS / "1" / "exercises" / method / "students").iterdir():
        key = read_key(key_of(path))
        given = read_stored(path, 2**24).formulas
        formulas = key.document.stored.formulas
        withheld = {(sheet, *cell) for sheet in formulas for cell in formulas[sheet].keys() - given[sheet].keys()}
        assert {task.where for task in key.tasks} == withheld


def test_format_1_keys_with_no_twin_grade():
    assert [grade.total for grade in xlcluster.grade(FORMATS / "1", FORMATS / "1" / "keys")] == [100] * 3


def test_a_late_student_joins_a_format_1_folder(tmp_path):
    folder = shutil.copytree(FORMATS / "1" / "exercises" / "kmeans", tmp_path / "week")
    before = {path: path.read_bytes() for path in folder.glob("*/*")}
    files = set_exercise(folder, names=["Late", "Student A", "Student B"])
    DO["kmeans"](files["Late"]).save(folder / "hand-ins" / "late.xlsx")
    assert all(path.read_bytes() == content for path, content in before.items())
    assert [grade.total for grade in xlcluster.grade(folder, folder / "hand-ins")] == [100, 100, 98]


def test_rewording_moving_and_a_new_setting_break_no_file_written_before(papers, tmp_path, monkeypatch):
    earlier = papers()
    done = DO["kmeans"](earlier).save(tmp_path / "earlier.xlsx")

    @dataclass(frozen=True, kw_only=True)
    class LaterSettings(KMeansSettings):
        novelty: int = 7

    def reworded(language, key, template=Language.template):
        return template(language, key) + " One more sentence." * (20 * key.endswith((".note", ".task")))

    def lower(page, *panels, add_band=Page.add_band):
        page.add(Gap(), Gap(), Gap())
        add_band(page, *panels)

    monkeypatch.setattr(Language, "template", reworded)
    monkeypatch.setattr(Page, "add_band", lower)
    monkeypatch.setattr(exercise, "KMeansSettings", LaterSettings)
    later = set_exercise(tmp_path / "later")["Ana"]
    old_key, new_key = read_key(key_of(earlier)), read_key(key_of(later))
    assert "xlcluster.novelty" in new_key.document.properties
    assert old_key.tasks[0].where != new_key.tasks[0].where and old_key.tasks[-1].where != new_key.tasks[-1].where

    assert [(grade.total, grade.notes) for grade in xlcluster.grade(earlier.parent.parent, done)] == [(100, [])]
    assert xlcluster.verify(key_of(earlier)).ok
    done = DO["kmeans"](later).save(tmp_path / "later.xlsx")
    monkeypatch.undo()
    assert xlcluster.grade(tmp_path / "later", done)[0].total == 100
