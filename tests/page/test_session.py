"""What the page asks of Python, without a browser."""

import json
import shlex
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

import xlcluster
from tests.page.cases import assert_same_workbook, required_values, table_text
from xlcluster.cli import main
from xlcluster.examples.catalogue import EXAMPLES
from xlcluster.methods.registry import METHODS
from xlcluster.page.session import Session


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """Returns the answer together with the news that came before it."""
    monkeypatch.chdir(tmp_path)
    Path("shops.csv").write_text(table_text())
    news = []
    session = Session(str(tmp_path / "outputs"), news.append)

    def ask(task, **request):
        news.clear()
        usual = {"lang": "en", "method": "kmeans", "data": "shops.csv"}
        answer = json.loads(session.answer(task, json.dumps(usual | request)))
        return {name: value for each in news for name, value in json.loads(each).items()} | answer

    return ask


def roles(answer):
    return {column["heading"]: column["role"] for column in answer["table"]["columns"]}


@pytest.mark.parametrize("method", METHODS)
def test_the_command_shown_writes_the_same_workbook(method, ask):
    Path("few shops.csv").write_text(table_text(9))
    values = required_values(method) | {"exclude": "Floor area", "lesson": True, "seed": " 4 "}
    request = {"method": method, "data": "few shops.csv", "values": values, "lang": "pt"}
    seen = ask("look", **request)
    assert sum(map(int, seen["outcome"]["clusters"]["sizes"][1:])) == 9
    assert len(seen["outcome"]["chart"]["points"]) == 9
    assert len(set(seen["outcome"]["chart"]["axes"])) == 2
    written = ask("workbook", **request)
    assert written["share"] == 1
    assert main(shlex.split(seen["command"])[1:]) == 0
    assert_same_workbook(written["files"][0], Path(written["files"][0]).name)


def test_the_table_is_shown_before_k_is_given(ask):
    seen = ask("look")
    assert seen["wanted"]["field"] == "k"
    assert seen["table"]["rows"][0][:2] == ["Shop 1", "1001"]
    assert list(roles(seen).values()) == ["names", "left_out", *["variable"] * 4, "left_out"]


def test_any_run_of_clicks_gives_each_column_the_role_clicked(ask):
    values = {}
    clicks = ["ID variable", "Sales left_out", "Kind classes", "ID names", "Sales variable", "Staff classes"]
    for click in [*clicks, "ID left_out", "Staff variable", "Shop left_out", "ID variable", "Shop names"]:
        column, role = click.split()
        before = roles(ask("look", values=values))
        values |= ask("role", values=values, column=column, role=role)["values"]
        after = roles(ask("look", values=values))
        assert after[column] == role, click
        assert all(after[other] == "variable" for other in before if other != column and before[other] == "variable")


def test_a_column_that_is_refused_can_be_left_out_with_a_click(ask):
    Path("typo.csv").write_text("a,b,c\n1.5,2,3\n4,5x,6\n7,8.5,2\n3,1,9\n")
    seen = ask("look", data="typo.csv", values={"k": "2"})
    assert "B3" in seen["refusal"]["text"]
    assert seen["table"]["rows"][1] == ["4", "5x", "6"]
    values = ask("role", data="typo.csv", values={"k": "2"}, column="b", role="left_out")["values"]
    assert "outcome" in ask("look", data="typo.csv", values={"k": "2"} | values)


@pytest.mark.parametrize("lang", ["en", "pt"])
@pytest.mark.parametrize(
    ("values", "field"),
    [
        ({"k": "two"}, "k"),
        ({"k": "-1"}, "k"),
        ({"k": "30"}, "k"),
        ({"start": "rows:1"}, "start"),
        ({"export": "list"}, "export"),
        ({"sheet": "2"}, "sheet"),
        ({"header_rows": "x"}, "header_rows"),
        ({"range": "--help"}, "range"),
    ],
)
def test_a_refusal_goes_to_the_control_that_mends_it(values, field, lang, ask):
    assert ask("look", values={"k": "3"} | values, lang=lang)["refusal"]["field"] == field


def test_medoids_are_shown_by_name_and_in_their_own_words(ask):
    Path("pets.csv").write_text(
        "Name,Age,Pet\nAna,20,cat\nRui,22,cat\nEva,25,cat\nIvo,60,dog\nLia,62,dog\nGil,69,dog\n"
    )
    outcome = ask("look", method="kmedoids", data="pets.csv", values={"k": "2", "distance": "gower"})["outcome"]
    assert outcome["clusters"]["title"] == "Medoids"
    assert outcome["clusters"]["centres"] == [["Name", "Rui", "Lia"], ["Age", "22", "62"], ["Pet", "cat", "dog"]]
    assert outcome["chart"]["bars"] == [3, 3]


@pytest.mark.parametrize("method", ["kmeans", "hierarchical"])
def test_each_centre_is_drawn_amid_its_rows_on_the_principal_components(method, ask):
    chart = ask("look", method=method, values={"k": "3", "log": "Sales", "sample": "12"})["outcome"]["chart"]
    assert chart["axes"][0].startswith("Component 1")
    points = np.array(chart["points"])
    assert np.allclose(chart["centres"], [points[points[:, 2] == cluster].mean(axis=0) for cluster in (1, 2, 3)])


def test_a_run_that_has_not_converged_shows_no_clusters(ask):
    outcome = ask("look", values={"k": "3", "start": "rows:1,4,7", "iterations": "1"})["outcome"]
    assert "clusters" not in outcome
    assert any("NOT CONVERGED" in line for line in outcome["warnings"])


@pytest.mark.parametrize("lang", ["en", "pt"])
@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_as_a_file_gives_the_examples_clusters(name, lang, ask):
    filled = ask("example", example=name, lang=lang)
    Path(filled["files"][0]).rename(f"{name}.csv")
    request = {"method": filled["method"], "values": filled["values"], "data": f"{name}.csv", "lang": lang}
    untouched = ask("look", example=name, **request)
    assert untouched["command"].startswith(f"xlcluster example {name}")
    as_file = ask("look", **request)
    assert as_file["command"].startswith(f"xlcluster {filled['method']} {name}.csv")
    for part in ("sizes", "centres"):
        assert as_file["outcome"]["clusters"][part] == untouched["outcome"]["clusters"][part]


def test_a_new_file_of_the_same_name_is_read_again(ask):
    ask("look", values={"k": "3"})
    Path("shops.csv").write_text(table_text(12))
    assert ask("look", values={"k": "3"}, revision=1)["outcome"]["clusters"]["sizes"][1:] == ["4", "4", "4"]


@pytest.mark.parametrize("name", ["-", "-k.csv", "it's $5 & more.csv"])
def test_any_file_name_survives_the_command(name, ask):
    Path(name).write_text(table_text())
    seen = ask("look", data=name, values={"k": "3"})
    assert "outcome" in seen
    assert Path(shlex.split(seen["command"])[2]) == Path(name)


def test_an_export_is_a_second_download(ask):
    files = ask("workbook", values={"k": "3", "lesson": True, "export": "../list.csv"})["files"]
    assert [Path(file).relative_to(Path("outputs").absolute()).name for file in files] == [
        "shops-kmeans.xlsx",
        "list.csv",
    ]


@pytest.mark.parametrize("limit", ["MAX_PAGE_CELLS", "MAX_PAGE_FILE_BYTES"])
def test_past_the_browsers_limits_it_refuses_and_shows_the_command(limit, ask, monkeypatch):
    monkeypatch.setattr(f"xlcluster.page.source.{limit}", 100)
    seen = ask("look", values={"k": "3"})
    assert "Use the command" in seen["refusal"]["text"]
    assert seen["command"] == "xlcluster kmeans shops.csv -k 3"


def test_the_unpacked_keys_mark_the_exercises(ask):
    assert ask("exercises")["refusal"]["field"] == "students"
    Path("class.txt").write_text("Ana Lima\nRui Costa\n")
    typed = {"students": "class.txt", "linkage": "single"}  # left over from another method
    made = ask("exercises", values={"columns": "Sales,Rent"}, exercise_values=typed)
    assert (
        made["command"] == "xlcluster exercise kmeans shops.csv --students class.txt --columns Sales,Rent -o exercise"
    )
    exercises, keys = map(ZipFile, made["files"])
    assert len([name for name in exercises.namelist() if name.endswith(".xlsx")]) == 2
    assert not any("keys" in name for name in exercises.namelist())
    keys.extractall()
    exercises.extractall("handed-in")
    assert [grade.total for grade in xlcluster.grade("exercise", ["handed-in/exercise/students"])] == [0, 0]
