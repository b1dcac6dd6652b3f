"""The `assign` command."""

from __future__ import annotations

from pathlib import Path

from xlcluster.cli.command import FORCE, Argument, Command, Given, arguments_of
from xlcluster.cli.terminal import progress, tell
from xlcluster.files import check_target
from xlcluster.language import Language
from xlcluster.methods.scoring import READING_OPTIONS
from xlcluster.reading import ReadOptions


def _assign(say: Language, given: Given) -> int:
    from xlcluster.assigning import SUFFIXES, assign

    path = Path(given.pop("output"))
    force = given.pop("force")
    check_target(path, force, SUFFIXES, sources=[given["workbook"], given["data"]])
    with progress(say, "assigning"):
        assignment = assign(**given)
    with progress(say, "writing") as advance:
        assignment.save(path, force, advance)
    tell(*assignment.summary(), Language(assignment.lang)("terminal.wrote", path=path))
    return 0


_ASSIGN = [
    Argument("workbook", positional=True, required=True),
    Argument("data", positional=True, required=True),
    Argument("output", required=True),
    *(argument for argument in arguments_of(ReadOptions) if argument.name in READING_OPTIONS),
    FORCE,
]

COMMANDS = [Command("assign", _ASSIGN, _assign)]
