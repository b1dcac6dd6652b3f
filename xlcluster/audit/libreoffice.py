"""Finding LibreOffice and running it, so that it never outlives the program."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from xlcluster.language import InputError

_MOST_SECONDS = 1800
_MAC_BUNDLE = "Applications/LibreOffice.app/Contents/MacOS"
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMW6432", "PROGRAMFILES(X86)")

# It stands between this program and LibreOffice. Its input closes when this program ends in any way, even by
# SIGKILL, and it then ends its whole process group: LibreOffice's launcher starts further processes.
_WATCHER = 'exec 3<&0; (read -r line <&3; kill -s KILL 0) & "$@"'


def libreoffice_program() -> str | None:
    """On the PATH, or else where the installers for macOS and Windows put it."""
    folders = [Path("/", _MAC_BUNDLE), Path(os.path.expanduser("~"), _MAC_BUNDLE)]
    folders += [Path(os.environ[root], "LibreOffice", "program") for root in _WINDOWS_ROOTS if root in os.environ]
    installed = os.pathsep.join(map(str, folders))
    return shutil.which("soffice") or shutil.which("libreoffice") or shutil.which("soffice", path=installed)


def resave(paths: Sequence[Path], folder: Path, *, seconds: float = _MOST_SECONDS) -> list[Path]:
    """Open and save files in LibreOffice, which calculates the formulas that have no saved value.

    Raises `subprocess.SubprocessError` when it fails or takes too long.
    """
    program = libreoffice_program()
    if program is None:
        raise InputError("audit.no_libreoffice")
    # A profile of its own keeps this apart from any LibreOffice that is already open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = [f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}", "--headless", "--convert-to", "xlsx"]
        command = [program, *options, "--outdir", str(folder), *(str(path.resolve()) for path in paths)]
        _run(command, scratch, seconds)
    return [folder / f"{path.stem}.xlsx" for path in paths]


def _run(command: list[str], scratch: str, seconds: float) -> None:
    watched = command if sys.platform == "win32" else ["/bin/sh", "-c", _WATCHER, "sh", *command]
    with subprocess.Popen(
        watched,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"TMPDIR": scratch},
        start_new_session=True,
    ) as process:
        try:
            status = process.wait(seconds)
        finally:
            _end(process)
    if status:
        raise subprocess.CalledProcessError(status, command[0])


def _end(process: subprocess.Popen[bytes]) -> None:
    """With every process that it started."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
