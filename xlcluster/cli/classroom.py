"""The `exercise` and `grade` commands."""

from __future__ import annotations

import glob
import os
from pathlib import Path

from xlcluster.cli.command import FORCE, Argument, Command, Given, arguments_of
from xlcluster.cli.terminal import progress, tell
from xlcluster.language import Language
from xlcluster.reading import ReadOptions


def _exercise(say: Language, given: Given) -> int:
    from xlcluster.classroom.setting import exercise

    given["lang"] = say.code
    folder = Path(given.pop("output"))
    with progress(say, "writing") as advance:
        made = exercise(folder=folder, progress=advance, **given)
    students = folder / "students"
    tell(
        *made.summary(say),
        say(
            "classroom.terminal.wrote",
            count=made.written,
            total=len(made.files),
            students=students,
            keys=folder / "keys",
        ),
        *([say("classroom.terminal.moodle_zip", path=made.moodle_zip)] if made.moodle_zip else []),
    )
    return 0


def _grade(say: Language, given: Given) -> int:
    from xlcluster.classroom.grading import exercise_language, grade
    from xlcluster.classroom.outputs import worksheet_path

    say = say if "lang" in given else Language(exercise_language(given["folder"]))
    given["lang"] = say.code
    report = Path(given.pop("output"))
    # Windows shells leave *.xlsx for the program to expand.
    names = given.pop("workbooks")
    files = [
        found for name in names for found in ([name] if os.path.exists(name) else sorted(glob.glob(name)) or [name])
    ]
    with progress(say, "grading") as advance:
        grades = grade(workbooks=files, report=report, progress=advance, **given)
    marked = sum(result.total is not None for result in grades)
    filled = worksheet_path(report) if "worksheet" in given else None
    tell(
        say("classroom.terminal.graded", count=marked),
        *(f"{result.student or result.file}: {' '.join(result.notes)}" for result in grades if result.notes),
        *([say("terminal.wrote", path=report)] if report != filled else []),
        *([say("classroom.terminal.worksheet", path=filled)] if filled else []),
        *([say("classroom.terminal.feedback", path=given["feedback"])] if "feedback" in given else []),
    )
    return 0 if marked else 1


_OUTPUT = Argument("output", required=True)
_EXERCISE = [
    Argument("method", positional=True, required=True),
    Argument("data", positional=True, required=True),
    Argument("students", required=True),
    _OUTPUT,
    Argument("k", int),
    Argument("rows", int),
    Argument("linkage"),
    Argument("distance"),
    Argument("practice", bool),
    Argument("same_data", bool),
    Argument("start"),
    Argument("scale"),
    Argument("seed", int),
    FORCE,
    *arguments_of(ReadOptions),
]
_GRADE = [
    Argument("folder", positional=True, required=True),
    Argument("workbooks", positional=True, required=True, many=True),
    _OUTPUT,
    Argument("worksheet"),
    Argument("feedback"),
    Argument("out_of", float),
    FORCE,
]

COMMANDS = [Command("exercise", _EXERCISE, _exercise), Command("grade", _GRADE, _grade)]
