"""What each command does with its arguments. The heavier parts are imported only when asked for."""

from __future__ import annotations

import glob
import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from xlcluster import api
from xlcluster.cli.terminal import progress, some, summary, tell
from xlcluster.files import check_target, free_path
from xlcluster.language import InputError, Language
from xlcluster.planning.job import Recipe
from xlcluster.result import Result, save_recipe

Options = dict[str, Any]


def _target(options: Options, stem: str, source: str | None = None) -> tuple[Path, bool]:
    path, force = (Path(options.pop("output")) if "output" in options else free_path(stem), options.pop("force"))
    if source and os.path.exists(path) and os.path.exists(source) and path.samefile(source):
        raise InputError("errors.target_is_source", path=path)
    check_target(path, force)
    return path, force


def _write(say: Language, recipe: Recipe, path: Path, force: bool, lines: list[str]) -> int:
    with progress(say, "writing") as advance:
        save_recipe(recipe, path, force, advance)
    tell(*lines, say("terminal.wrote", path=path))
    return 0


def _cluster(name: str, method: Callable[..., Result], say: Language, options: Options) -> int:
    source = options["data"]
    path, force = _target(options, name if source == "-" else f"{Path(source).stem[:100]}-{name}", source)
    with progress(say, "clustering"):
        result = method(**options)
    return _write(say, result.recipe, path, force, summary(result, say))


def _example(say: Language, options: Options) -> int:
    from xlcluster.examples.catalogue import EXAMPLES, example
    from xlcluster.examples.template import template

    name = options.get("name")
    if name is None:
        tell(
            *(f"{known:<11}{say(f'examples.{known}.summary')}" for known in (*EXAMPLES, "template")),
            "",
            say("terminal.pick_example"),
        )
        return 0
    if name == "template":
        return _write(say, template(say), *_target(options, name), [])
    result = example(name, say.code)
    return _write(say, result.recipe, *_target(options, name), summary(result, say))


def _verify(say: Language, options: Options) -> int:
    from xlcluster.audit.verify import verify

    as_json = options.pop("json")
    with progress(say, "verifying"):
        report = verify(**options | {"lang": say.code})
    if as_json:
        print(json.dumps(report.as_dict(), indent=1))
    else:
        tell(*report.lines(say))
    return 0 if report.ok else 1


def _exercise(say: Language, options: Options) -> int:
    from xlcluster.classroom.setting import exercise

    folder = Path(options.pop("output"))
    with progress(say, "writing") as advance:
        made = exercise(folder=folder, progress=advance, **options)
    tell(
        say("terminal.exercise_used", rows=made.rows, steps=made.steps, variables=some(made.variables, say)),
        *map(say.say, made.notes),
        say(
            "terminal.exercise_wrote",
            count=made.written,
            total=len(made.files),
            students=folder / "students",
            keys=folder / "keys",
        ),
    )
    return 0


def _grade(say: Language, options: Options) -> int:
    from xlcluster.classroom.grading import exercise_language, grade
    from xlcluster.classroom.report import SUFFIXES, write_report

    path = Path(options["output"])
    check_target(path, options["force"], SUFFIXES)
    say = say if "lang" in options else Language(exercise_language(options["folder"]))
    # Windows shells leave *.xlsx for the program to expand.
    files = [
        found
        for name in options["workbooks"]
        for found in ([name] if os.path.exists(name) else sorted(glob.glob(name)) or [name])
    ]
    if any(os.path.realpath(file) == os.path.realpath(path) for file in files):
        raise InputError("errors.target_is_source", path=path)
    with progress(say, "grading") as advance:
        grades = grade(options["folder"], files, say.code, advance)
    write_report(grades, path, say, options["force"])
    tell(
        say("terminal.graded", count=sum(result.total is not None for result in grades)),
        *(f"{result.student or result.file}: {' '.join(result.notes)}" for result in grades if result.notes),
        say("terminal.wrote", path=path),
    )
    return 0


COMMANDS: dict[str, Callable[[Language, Options], int]] = {
    "kmeans": partial(_cluster, "kmeans", api.kmeans),
    "sequential": partial(_cluster, "sequential", api.sequential),
    "hierarchical": partial(_cluster, "hierarchical", api.hierarchical),
    "choose-k": partial(_cluster, "choose-k", api.choose_k),
    "example": _example,
    "verify": _verify,
    "exercise": _exercise,
    "grade": _grade,
}
