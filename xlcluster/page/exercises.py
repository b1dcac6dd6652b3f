"""A class's exercises and keys, as two zip files."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from pathlib import Path

from xlcluster.cli.command import Given
from xlcluster.language import Language


def write_exercises(
    keywords: Given, outputs: Path, say: Language, progress: Callable[[float], None]
) -> tuple[list[Path], list[str]]:
    """The files to offer, and what to say of them. `keywords` are those of the `exercise` command."""
    from xlcluster.classroom.setting import exercise

    folder = keywords.pop("output")
    made = exercise(folder=outputs / folder, progress=progress, **keywords)
    names = {"students": say("page.students_zip"), "keys": say("page.keys_zip")}
    # Each zip unpacks to its place in the folder that `grade` takes.
    files = [
        Path(shutil.make_archive(str(outputs / name), "zip", outputs, f"{folder}/{part}"))
        for part, name in names.items()
    ]
    lines = [*made.summary(say), say("page.hand_out", folder=folder, **names)]
    if made.moodle_zip:
        files.append(made.moodle_zip)
        lines.append(say("classroom.terminal.moodle_zip", path=made.moodle_zip.name))
    return files, lines
