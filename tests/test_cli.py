import errno
import io
import os
import subprocess
import sys
import threading

import pytest

import xlcluster
from tests.support import blobs, calculate
from xlcluster import result
from xlcluster.cli import main, terminal
from xlcluster.language import Language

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
    assert run("kmeans t.csv -k 2") == 0
    said = capsys.readouterr().out
    for words in ("age, income", "Sizes: 2, 2", "SSE: 25010", "Wrote t-kmeans.xlsx", "income holds 99%", "--scale"):
        assert words in said
    found = calculate(folder / "t-kmeans.xlsx").agrees()
    assert found.column("About", "Row in the file") == [5] and "t.csv" in found.words("About")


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
        ("kmeans words.csv -k 2", "No rows of numbers"),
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

    monkeypatch.setattr(result, "write_book", fail)
    (folder / "a.xlsx").write_text("mine")
    assert run("example xyz -o a.xlsx --force") == status
    assert sorted(os.listdir()) == ["a.xlsx", "t.csv", "words.csv"] and (folder / "a.xlsx").read_text() == "mine"


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: xlcluster.hierarchical(blobs(401)), "kmeans"),
        (lambda: xlcluster.kmeans(blobs(50_000), 40, layout="steps"), "--layout dynamic"),
        (lambda: xlcluster.sequential(blobs(50_000, 10), 10), "rows would fit"),
    ],
)
def test_past_a_limit_the_refusal_says_what_would_fit(call, advice):
    with pytest.raises(xlcluster.InputError, match=advice):
        call()


def test_long_work_shows_progress(monkeypatch):
    class Log(io.StringIO):
        written = threading.Event()

        def flush(self):
            if "%" in self.getvalue():
                self.written.set()

    monkeypatch.setattr(sys, "stderr", Log())
    monkeypatch.setattr(terminal, "_QUIET_SECONDS", 0.05)
    with terminal.progress(Language("pt"), "writing") as advance:
        advance(0.5)
        assert Log.written.wait(20)
    assert "Gravando… 50%" in sys.stderr.getvalue()


def test_portuguese_help_survives_an_ascii_terminal():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        [sys.executable, "-m", "xlcluster", "kmeans", "--lang", "pt", "-h"], env=environment, capture_output=True
    )
    assert done.returncode == 0 and done.stdout.startswith(b"uso: xlcluster kmeans")
