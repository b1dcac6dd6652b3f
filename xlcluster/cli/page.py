"""The `page` command."""

from __future__ import annotations

from pathlib import Path

from xlcluster.cli.command import FORCE, OUTPUT, Command, Given
from xlcluster.cli.terminal import progress, tell
from xlcluster.language import Language


def _page(say: Language, given: Given) -> int:
    from xlcluster.page.packing import build_page

    path = Path(given.get("output", "xlcluster.html"))
    with progress(say, "packing") as advance:
        build_page(path, force=given["force"], progress=advance)
    tell(say("terminal.wrote", path=path))
    return 0


COMMANDS = [Command("page", [OUTPUT, FORCE], _page)]
