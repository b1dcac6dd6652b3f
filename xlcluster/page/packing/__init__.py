"""Building the page: fetch the runtime, compile it with this package, and embed both in one document."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from xlcluster.files import check_target, replacing
from xlcluster.page.packing.document import document
from xlcluster.page.packing.fetching import fetch
from xlcluster.page.packing.runtime import embedded_files, notices, precompile


def build_page(path: Path, *, force: bool, progress: Callable[[float], None]) -> None:
    check_target(path, force, (".html", ".htm"))
    with TemporaryDirectory() as name:
        folder = Path(name)
        fetch(folder)
        progress(0.3)
        precompile(folder)
        progress(0.8)
        html = document(embedded_files(folder), notices(folder))
    with replacing(path, force) as file:
        file.write(html.encode())
