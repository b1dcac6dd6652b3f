"""The program among signals, closed streams and odd terminals."""

import io
import os
import subprocess
import sys
import threading

import pytest

from xlcluster.cli import terminal
from xlcluster.language import Language

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")


def shell(line, folder):
    done = subprocess.run(["sh", "-c", f'"$0" -m xlcluster {line}', sys.executable], cwd=folder, capture_output=True)
    return done.returncode, done.stderr.decode().splitlines()


@posix_only
def test_a_closed_standard_input_gets_one_message(tmp_path):
    status, complaints = shell("kmeans - -k 2 <&-", tmp_path)
    assert status == 2 and "Standard input" in complaints[-1] and "Traceback" not in str(complaints)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no full device")
@pytest.mark.parametrize("line", ["example", "--help", "example xyz"])
def test_a_full_standard_output_gets_one_message(line, tmp_path):
    status, complaints = shell(f"{line} >/dev/full", tmp_path)
    assert status == 2 and "cannot be printed" in complaints[-1] and "Traceback" not in str(complaints)


@posix_only
def test_closed_outputs_do_not_stop_the_work(tmp_path):
    assert shell("example xyz >&- 2>&-", tmp_path) == (0, []) and (tmp_path / "xyz.xlsx").exists()


@posix_only
def test_a_reader_that_has_stopped_gets_no_complaint():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([sys.executable, "-m", "xlcluster", "example"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


INTERRUPTED_AT_IMPORT = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
module = sys.argv.pop()
sys.addaudithook(lambda event, details: event == "import" and details[0] == module and signal.raise_signal(2))
runpy.run_module("xlcluster", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["tomllib", "numpy", "argparse", "xlcluster.building"])
def test_ctrl_c_during_start_up_gives_no_traceback(module, tmp_path):
    command = [sys.executable, "-c", INTERRUPTED_AT_IMPORT, "example", "xyz", module]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 130 and "Traceback" not in done.stderr and not os.listdir(tmp_path)


def test_portuguese_help_survives_an_ascii_terminal():
    command = [sys.executable, "-m", "xlcluster", "kmeans", "--lang", "pt", "-h"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True)
    assert done.returncode == 0 and done.stdout.startswith(b"uso: xlcluster kmeans")


def test_control_characters_do_not_reach_the_terminal(capsys):
    terminal.tell("a\x1b[2Jb")
    assert capsys.readouterr().out == "a [2Jb\n"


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
