"""Choosing, finding and ending the engines."""

import os
import select
import signal
import subprocess
import sys
import time

import pytest

import xlcluster
from tests.audit.tampering import read, rewrite
from tests.support import AGAIN_IN_BOTH, blobs, edit, needs_libreoffice, poisoned
from xlcluster.audit.engines import libreoffice_program, recalculate
from xlcluster.audit.verify import compare
from xlcluster.xlsx import cells

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it stands in for LibreOffice with a shell script")


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
def test_each_engine_calculates_shared_formulas_afresh(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "_SHARED_FROM", 2)
    result = xlcluster.kmeans(blobs(6, centres=2), 2, iterations=3, lesson=True)
    path = result.save(tmp_path / "shared.xlsx")
    rewrite(path, "worksheets", lambda xml: xml.replace('t="shared"', ""))  # fails unless there are some
    stored = read(poisoned(path))
    calculated = recalculate(stored, engine)
    assert stored.cells(stored.locate("result_cluster"), calculated) == result.labels.tolist()
    assert compare(read(path), calculated, engine).ok


@needs_libreoffice
def test_an_edited_workbook_verifies_in_libreoffice(xyz):
    report = xlcluster.verify(edit(xyz, input_data={(0, 0): 9.5}), "libreoffice")
    assert (report.ok, report.engine) == (True, "libreoffice")


@needs_libreoffice
def test_a_gap_filled_with_the_mean_verifies_in_libreoffice(tmp_path):
    rows = abs(blobs(10, 4, seed=1))
    rows[[1, 4, 6, 8], [0, 1, 2, 3]] = float("nan")
    result = xlcluster.kmeans(rows, 2, missing="mean", scale="zscore", log="1", lesson=True)
    path = result.save(tmp_path / "gaps.xlsx")
    assert xlcluster.verify(path, "libreoffice").differences == []


def test_a_saved_text_that_lost_its_last_space_is_not_stale(tmp_path):
    table = {"name": ["a", "b", "c", "d"], "x": [1, 2, 8, 9.5]}
    path = edit(xlcluster.kmeans(table, 2, lesson=True).save(tmp_path / "t.xlsx"), input_names={(0, 0): "a "})
    stored = read(tmp_path / "t.xlsx")
    assert compare(stored, recalculate(read(path), "formualizer"), "formualizer").differences == []


def test_a_large_tree_is_not_given_to_formualizer_unasked(tmp_path, monkeypatch):
    monkeypatch.setattr("xlcluster.audit.verify.MAX_MERGED_IN_FORMUALIZER", 7)
    monkeypatch.setattr("xlcluster.audit.verify.libreoffice_program", lambda: None)
    farms = xlcluster.example("farms").save(tmp_path / "farms.xlsx")
    assert xlcluster.verify(farms).engine == "formualizer"
    monkeypatch.setattr("xlcluster.audit.verify._MOST_BYTES_UNASKED", 1000)
    with pytest.raises(xlcluster.InputError, match="--engine formualizer"):
        xlcluster.verify(farms)
    assert xlcluster.verify(farms, "formualizer").ok
    sampled = xlcluster.hierarchical(blobs(12), 2, sample=6).save(tmp_path / "sampled.xlsx")
    assert xlcluster.verify(sampled).engine == "formualizer"


def script(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@posix_only
@pytest.mark.parametrize(
    ("variable", "folder"),
    [("PROGRAMFILES", "LibreOffice/program"), ("HOME", "Applications/LibreOffice.app/Contents/MacOS")],
)
def test_libreoffice_is_found_where_it_is_installed(variable, folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv(variable, str(tmp_path))
    if libreoffice_program():
        pytest.skip("it is installed in one of those places")
    installed = script(tmp_path / folder / "soffice")
    assert libreoffice_program() == str(installed)


@posix_only
def test_a_libreoffice_that_fails_is_reported(xyz, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(script(tmp_path / "bin" / "soffice", "exit 3").parent))
    with pytest.raises(xlcluster.InputError, match="libreoffice could not calculate"):
        xlcluster.verify(xyz, "libreoffice")


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_no_libreoffice_outlives_a_signal(name, xyz, tmp_path):
    # Like the real launcher it starts a second process. That one holds a pipe open for as long as it lives.
    pipe = tmp_path / "alive"
    os.mkfifo(pipe)
    launcher = script(tmp_path / "bin" / "soffice", f"sleep 300 > '{pipe}' &\nwait")
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    environment = os.environ | {"PATH": f"{launcher.parent}:{os.environ['PATH']}", "TMPDIR": str(scratch)}
    program = "import signal, sys; from xlcluster.__main__ import run\n"
    program += "for stop in signal.SIGINT, signal.SIGHUP: signal.signal(stop, signal.SIG_DFL)\nsys.exit(run())"
    command = [sys.executable, "-c", program, "verify", xyz, "--engine", "libreoffice"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process, pipe.open() as alive:
        time.sleep(0.1)
        process.send_signal(getattr(signal, name))
        complaint = process.communicate(timeout=60)[1]
        assert select.select([alive], [], [], 60)[0] and alive.read() == ""
    if name != "SIGKILL":
        assert process.returncode == 130 and "Traceback" not in complaint and not os.listdir(scratch)
