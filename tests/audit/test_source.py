"""`verify --source`."""

import numpy as np
import pytest

import xlcluster
from tests.audit.tampering import first_cell, read
from tests.support import blobs, edit
from xlcluster.cli import main
from xlcluster.notation.addresses import address

HEADINGS = "name;kind;age;income;shoe\n"
ROWS = [
    "Ana;a;20;1000,5;36",
    "Bia;a;22;1100;37",
    "Cid;b;60;5000;41",
    "Dan;b;99;5100;44",
    "Eva;b;64;5200;38",
    "Fay;a;25;900;39",
]


@pytest.fixture
def source(tmp_path):
    def write(rows=ROWS):
        (tmp_path / "t.csv").write_text(HEADINGS + "\n".join(rows))
        return tmp_path / "t.csv"

    return write


@pytest.fixture(params=["steps", "dynamic"])
def book(request, source, tmp_path):
    reading = {"describe_by": "shoe", "class_column": "kind", "name_column": "name", "missing_code": 99}
    room = {"spare_rows": 2, "iterations": 4} if request.param == "dynamic" else {}
    return xlcluster.kmeans(source(), 2, **reading, **room).save(tmp_path / "book.xlsx")


def changes(path, source):
    return [(found.expected, found.found) for found in xlcluster.verify(path, source=source).differences]


def test_the_source_is_read_as_it_was_the_first_time(book, source, capsys):
    assert main(["verify", str(book), "--source", str(source())]) == 0
    assert "The data is that of the source." in capsys.readouterr().out


def test_each_changed_cell_is_named(book, source, capsys):
    edited = edit(book, input_data={(1, 1): 1150}, input_names={(2, 0): "Zed"}, input_variables="years")
    assert sorted(changes(edited, source()), key=str) == [("Cid", "Zed"), ("age", "years"), (1100, 1150)]
    assert main(["verify", str(edited)]) == 0
    assert main(["verify", str(edited), "--source", str(source())]) == 1
    sheet, (top, left) = first_cell(read(book), "input_data")
    assert f"{sheet}!{address(top + 1, left + 1)} (Variables, row 2, variable 2)" in capsys.readouterr().out


def test_a_column_that_is_only_carried_along_is_compared_too(book, source):
    assert changes(book, source([row.replace(";41", ";42") for row in ROWS])) == [("42", "41")]


def test_a_row_that_only_one_side_has_is_named_alone(book, source):
    assert {found for _, found in changes(book, source(ROWS[1:]))} == {"Ana", "a", 20, 1000.5, "36"}
    longer = source(["Gil;b;70;6000;40", *ROWS])
    assert {expected for expected, _ in changes(book, longer)} == {"Gil", "b", 70, 6000, "40"}


def test_sorted_rows_are_said_and_are_no_fault(book, source):
    report = xlcluster.verify(book, source=source(ROWS[::-1]))
    assert (report.ok, report.source_order) == (True, "other")
    assert changes(book, source([row.replace("1100", "1101") for row in ROWS[::-1]])) == [(1101, 1100)]


def test_sorting_one_column_alone_is_a_fault(book, source):
    assert len(changes(edit(book, input_data={(0, 0): 22, (1, 0): 20}), source())) == 2


def test_gaps_and_long_fractions_are_no_change(tmp_path):
    values = blobs(10) / 3
    values[2, 1] = np.nan
    path = xlcluster.kmeans(values, 2, missing="mean", lesson=True).save(tmp_path / "gaps.xlsx")
    assert changes(path, values) == []
    assert changes(edit(path, input_data={(2, 1): 1}), values) == [(None, 1)]


@pytest.mark.parametrize("describe_by", [None, "kind"])
def test_a_lessons_padded_codes_are_no_change(source, tmp_path, describe_by):
    path = source([f"000{number}{row[3:]}" for number, row in enumerate(ROWS, 1)])
    result = xlcluster.kmeans(path, 2, name_column="name", describe_by=describe_by, lesson=True)
    assert changes(result.save(tmp_path / "lesson.xlsx"), path) == []


def test_labels_given_in_python_are_not_sought_in_the_source(tmp_path):
    path = xlcluster.review(blobs(8), [1, 2] * 4, lesson=True).save(tmp_path / "review.xlsx")
    assert changes(path, blobs(8)) == []


def test_a_source_that_cannot_be_read_is_bad_input(book, capsys):
    assert main(["verify", str(book), "--source", "absent.csv"]) == 2 and "absent.csv" in capsys.readouterr().err
