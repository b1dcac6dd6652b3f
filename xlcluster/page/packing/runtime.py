"""From the fetched files to those that the page embeds, and their notices."""

from __future__ import annotations

import io
import json
import re
import shutil
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from xlcluster.page.packing.fetching import PYODIDE, run

_HERE = Path(__file__).parent
_PACKAGE = _HERE.parents[1]
_NEVER_RUN = re.compile(
    r"""(^|/)(tests|testing|f2py|_examples|__pycache__)/ | \.(pyi|pxd|h|a)$  # half of NumPy's wheel
    | \.dist-info/  # its licences are among the notices
    | ^xlcluster/page/(web|packing)/""",
    re.VERBOSE,
)
_LICENCE = re.compile("LICEN[CS]E|COPYING")


def precompile(folder: Path) -> None:
    """Add this package, and compile what the page imports. Otherwise the browser would, at every opening.

    Bytecode belongs to one version of Python, so Pyodide itself does the compiling, under Node.js.
    """
    shutil.copytree(_PACKAGE, folder / "packages" / _PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__"))
    run("node", [str(_HERE / "compiling.mjs"), str(folder)], "page.build.node_failed")


def embedded_files(folder: Path) -> dict[str, bytes]:
    """By the names under which web/worker.js asks for them."""
    files = {path.name: path.read_bytes() for path in sorted((folder / "pyodide").iterdir())}
    # The lock file lists hundreds of packages to download, and the page downloads none.
    lock = json.loads(files["pyodide-lock.json"]) | {"packages": {}}
    return files | {
        "pyodide-lock.json": json.dumps(lock).encode(),
        "python_stdlib.zip": _zipped(folder / "stdlib"),
        "packages.zip": _zipped(folder / "packages"),
    }


def notices(folder: Path) -> str:
    """Each wheel carries its own licences. Pyodide's package has none, so those are kept here."""
    texts = [(_HERE / "notices.txt").read_text(encoding="utf-8").replace("{version}", PYODIDE)]
    for path in sorted((folder / "packages").glob("*.dist-info/**/*")):
        if path.is_file() and _LICENCE.search(path.name):
            title = path.relative_to(folder / "packages").as_posix().replace(".dist-info", "")
            texts.append(f"===== {title} =====\n\n{path.read_text(encoding='utf-8', errors='replace')}")
    return "\n\n".join(texts)


def _zipped(folder: Path) -> bytes:
    """Not compressed: the browser unpacks the whole file far faster than Python would each part."""
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            if path.is_file() and not _NEVER_RUN.search(name):
                archive.writestr(ZipInfo(name), path.read_bytes())
    return content.getvalue()
