"""The pinned runtime, from whichever registries the user's own npm and pip are set to."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

from xlcluster.language import InputError

# These four go together: a Pyodide release runs one Python, and only the wheels of its own platform.
PYODIDE = "314.0.8"
_PYTHON = "3.14"
_PLATFORM = "pyemscripten_2026_0_wasm32"
WHEELS = {
    "chardet": "7.8.0",
    "et-xmlfile": "2.0.0",
    "numpy": "2.6.0",
    "openpyxl": "3.1.5",
    "python-calamine": "0.12.0",
}

_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip")
_MOST_SECONDS = 600
_LINES_QUOTED = 3


def fetch(folder: Path) -> None:
    """Within `folder`, the interpreter goes in pyodide/, its library in stdlib/ and the wheels in packages/."""
    if not (shutil.which("node") and shutil.which("npm")):
        raise InputError("page.build.needs_node")
    if find_spec("pip") is None:
        raise InputError("page.build.needs_pip")
    _fetch_pyodide(folder)
    _fetch_wheels(folder)


def run(program: str, arguments: Sequence[str], failure: str, folder: Path | None = None) -> None:
    """If the program fails, refuse with the phrase `failure`, which quotes its last words."""
    try:
        subprocess.run(
            [shutil.which(program) or program, *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_MOST_SECONDS,
            check=True,
        )
    except subprocess.CalledProcessError as error:
        lines = [line.strip()[:200] for line in error.stderr.splitlines() if line.strip()]
        raise InputError(failure, reason=" / ".join(lines[-_LINES_QUOTED:])) from None
    except (subprocess.TimeoutExpired, OSError) as error:
        raise InputError(failure, reason=error) from None


def _fetch_pyodide(folder: Path) -> None:
    run("npm", ["pack", "--loglevel=error", f"pyodide@{PYODIDE}"], "page.build.npm_failed", folder)
    (folder / "pyodide").mkdir()
    with tarfile.open(folder / f"pyodide-{PYODIDE}.tgz") as archive:
        for name in _PYODIDE_FILES:
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            (folder / "pyodide" / name).write_bytes(member.read())
    _unzip(folder / "pyodide" / "python_stdlib.zip", folder / "stdlib")


def _fetch_wheels(folder: Path) -> None:
    target = ["--only-binary=:all:", f"--platform={_PLATFORM}", f"--python-version={_PYTHON}"]
    pins = [f"{name}=={version}" for name, version in WHEELS.items()]
    download = ["download", "--quiet", "--disable-pip-version-check", "--no-deps", f"--dest={folder / 'wheels'}"]
    run(sys.executable, ["-m", "pip", *download, *target, *pins], "page.build.pip_failed")
    for wheel in (folder / "wheels").iterdir():
        _unzip(wheel, folder / "packages")


def _unzip(path: Path, folder: Path) -> None:
    with ZipFile(path) as archive:
        archive.extractall(folder)
