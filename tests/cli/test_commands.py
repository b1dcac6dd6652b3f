"""The commands, run as a user types them."""

import errno
import io
import os
import shutil
import sys

import openpyxl
import pytest

import xlcluster
from tests.support import ROOT, as_saved
from xlcluster import building
from xlcluster.cli import main
from xlcluster.examples.catalogue import EXAMPLES
from xlcluster.examples.template import TEMPLATES

TABLE = "name,age,income\nAna,20,1000\nBia,22,1100\nCid,60,5000\nDan,61,NA\nEva,64,5200\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TABLE)
    (tmp_path / "words.csv").write_text("a,b\nx,y\nz,w\n")
    return tmp_path


def run(line):
    return main(line.split())


def test_the_summary_says_what_was_used_and_where_the_file_went(capsys, folder):
    assert run("kmeans t.csv -k 2 --scale none") == 0
    said = capsys.readouterr().out
    parts = (
        "1000 to 5200",
        "Rows: 4",
        "Scaling: none",
        "Sizes: 2, 2",
        "SSE: 25010",
        "holds 99%",
        "Wrote t-kmeans.xlsx",
    )
    positions = [said.index(words) for words in parts]
    assert positions == sorted(positions)
    assert xlcluster.verify("t-kmeans.xlsx").ok and "t.csv" in as_saved(folder / "t-kmeans.xlsx").words("About")


@pytest.mark.parametrize(("code", "words"), [("en", "z-scores, because"), ("pt", "escore z, porque")])
def test_the_summary_says_which_scaling_was_chosen_and_why(code, words, capsys):
    assert run(f"--lang {code} hierarchical t.csv") == 0 and words in capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    [
        "kmeans t.csv -k 2 --layout dynamic --spare-rows 3 --iterations 4 --start kmeans++ --seed 3 --scale range",
        "kmeans -k2 --columns age,income --name-column name --missing mean --encoding utf-8 --decimal . t.csv",
        "sequential t.csv -k 2 --start rows:1,4 --iterations 3 --range A1:C6 --class-column name --lang=pt-BR",
        "hierarchical t.csv --threshold 1,5 --linkage centroid --exclude income --header-rows 1 --lesson",
        "choose-k t.csv --max-k 2 --missing-code 64 --missing mean",
        "example farms --full",
        "example petals --lesson",
    ],
)
def test_options_reach_the_workbook(line):
    assert run(f"{line} --output out.xlsx") == 0
    report = xlcluster.verify("out.xlsx", source="t.csv" if "t.csv" in line else None)
    assert report.ok and report.settings["lesson"] == ("--lesson" in line)


def test_every_example_is_listed(capsys):
    assert run("example") == 0
    listed = [line.split()[0] for line in capsys.readouterr().out.splitlines()[:-2]]
    assert listed == [*EXAMPLES, *TEMPLATES] and {"xyz", "template"} <= set(listed)


@pytest.mark.parametrize(
    "command", ["kmeans t.csv -k 2", "sequential t.csv -k 2", "hierarchical t.csv", "choose-k t.csv"]
)
def test_the_same_command_gives_the_same_bytes_under_a_free_name(command, folder):
    assert run(command) == run(command) == 0
    first, second = folder.glob("*.xlsx")
    assert first.read_bytes() == second.read_bytes()


def test_standard_input(monkeypatch, folder):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TABLE.encode())))
    assert run("kmeans - -k 2") == 0 and (folder / "kmeans.xlsx").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("kmeans t.csv -k 5", "distinct rows is 4"),
        ("kmeans t.csv -k 0", "from 1 to 50"),
        ("kmeans t.csv -k two", "not “two”"),
        ("kmeans t.csv", "required: -k"),
        ("kmeans t.csv -k", "-k has a missing"),
        ("kmeans t.csv -k 2 --columns height", "height"),
        ("kmeans words.csv -k 2", "No column is numeric"),
        ("kmeans absent.csv -k 2", "absent.csv"),
        ("kmeans t.csv -k 2 -o nowhere/a.xlsx", "no folder"),
        ("kmeans t.csv -k 2 -o t.csv --force", "being read"),
        ("kmeans t.csv -k 2 -o out.csv", ".xlsx"),
        ("kmeans t.csv -k 2 --start rows:1,9", "from 1 to 4"),
        ("kmeans t.csv -k 2 --start rows:1", "gives 1 clusters"),
        ("kmeans t.csv -k 2 --start rows:2,2", "twice"),
        ("kmeans t.csv -k 2 --start nearest", "kmeans++"),
        ("kmeans t.csv -k 2 --scale log", "zscore"),
        ("kmeans t.csv -k 2 --layout steps --spare-rows 5", "dynamic"),
        ("kmeans t.csv -k 2 --lang fr", "pt-PT"),
        ("kmeans t.csv -k 2 --colour", "--colour"),
        ("kmeans t.csv -k 5 --lang pt", "linhas distintas"),
        ("sequential t.csv -k 2 --start partition", "starts from rows"),
        ("hierarchical t.csv -k 2 --threshold 1", "not both"),
        ("hierarchical t.csv --threshold nan", "0 or more"),
        ("choose-k t.csv --max-k 4", "above 3"),
        ("example nothing", "farms"),
        ("grade . t.csv -o marks.csv", "no keys"),
        ("cluster", "kmeans"),
        ("--colour", "--colour"),
        ("kmeans", "DATA"),
        ("kmeans --lang pt", "Falta indicar: -k, DADOS"),
        ("kmeans t.csv u.csv -k 2", "u.csv"),
        ("kmeans t.csv -k 2 --header-rows many", "--header-rows"),
        ("kmeans t.csv -k 2 --force=yes", "--force"),
        ("example xyz --lesson --full", "not both"),
        ("verify t.csv --engine excel", "libreoffice"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(line, cause, capsys, folder):
    assert run(line) == 2
    said = capsys.readouterr()
    assert cause in said.err and said.err.count("\n") == 1 and not said.out
    assert sorted(os.listdir()) == ["t.csv", "words.csv"] and (folder / "t.csv").read_text() == TABLE


def test_nothing_is_overwritten_without_force(folder):
    (folder / "a.xlsx").write_text("mine")
    (folder / "a.xlsx").chmod(0o600)
    assert run("example xyz -o a.xlsx") == 2 and (folder / "a.xlsx").read_text() == "mine"
    assert run("example xyz -o a.xlsx --force") == 0 and xlcluster.verify("a.xlsx").ok
    assert (folder / "a.xlsx").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("failure", "status"),
    [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "No space left on device"), 2), (PermissionError(), 2)],
)
def test_a_failed_write_leaves_no_partial_file_and_harms_none(failure, status, folder, monkeypatch):
    def fail(book, file, progress):
        file.write(b"half")
        raise failure

    monkeypatch.setattr(building, "write_book", fail)
    (folder / "a.xlsx").write_text("mine")
    assert run("example xyz -o a.xlsx --force") == status
    assert sorted(os.listdir()) == ["a.xlsx", "t.csv", "words.csv"] and (folder / "a.xlsx").read_text() == "mine"


@pytest.mark.parametrize("spelling", ["start.xlsx", "./start.xlsx", "link.xlsx"])
def test_force_does_not_replace_the_centroids(spelling, folder, capsys):
    workbook = openpyxl.Workbook()
    for row in (["age", "income"], [20, 1000], [60, 5000]):
        workbook.active.append(row)
    workbook.save("start.xlsx")
    os.link("start.xlsx", "link.xlsx")
    before = (folder / "start.xlsx").read_bytes()
    assert run(f"kmeans t.csv -k 2 --start centroids:start.xlsx -o {spelling} --force") == 2
    assert "being read" in capsys.readouterr().err
    with pytest.raises(xlcluster.InputError, match="being read"):
        xlcluster.kmeans("t.csv", 2, start="centroids:start.xlsx").save(spelling, force=True)
    assert (folder / "start.xlsx").read_bytes() == before


def test_force_does_not_replace_a_key(folder, capsys):
    key = ROOT / "tests" / "formats" / "1" / "keys" / "kmeans-41602d.xlsx"
    shutil.copy(key, "key.xlsx")
    assert run("example xyz -o key.xlsx --force") == 2 and "key of an exercise" in capsys.readouterr().err
    assert (folder / "key.xlsx").read_bytes() == key.read_bytes()
