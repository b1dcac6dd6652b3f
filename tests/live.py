"""Working in an open LibreOffice, as a user does: its saved values stand until an edit reaches them."""

import atexit
import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

SYSTEM_PYTHON = "/usr/bin/python3"


class Office:
    """Calling it does one of the actions in office_server.py, as in `office("read", "checks_ok")`."""

    def __init__(self):
        command = [SYSTEM_PYTHON, "-B", Path(__file__).with_name("office_server.py")]
        self._server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __call__(self, action, *arguments):
        print(json.dumps([action, *arguments], default=_plain), file=self._server.stdin, flush=True)
        reply = json.loads(self._server.stdout.readline())
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["result"]

    def quit(self):
        self._server.communicate()


def _plain(argument):
    return str(argument.absolute()) if isinstance(argument, Path) else argument.tolist()


@cache
def is_installed():
    if not (shutil.which("soffice") and Path(SYSTEM_PYTHON).exists()):
        return False
    return subprocess.run([SYSTEM_PYTHON, "-c", "import uno"], capture_output=True).returncode == 0


@cache
def office():
    """One LibreOffice for all the tests of a process, since starting it takes seconds."""
    if not is_installed() and not os.environ.get("CI"):
        pytest.skip("LibreOffice or its Python bridge (python3-uno) is not installed")
    started = Office()
    atexit.register(started.quit)
    return started


def edited_live(path, scripts, names, saved_as=None):
    """For each list of actions, open the workbook afresh, apply them, and read the named cells."""
    do = office()
    found = []
    for actions in scripts:
        do("open", path)
        for action in actions:
            do(*action)
        found.append([do("read", name) for name in names])
    if saved_as:
        do("save_as", saved_as)
    do("close")
    return found
