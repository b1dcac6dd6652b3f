"""The commands that write one workbook: one for each method, and `example`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xlcluster.cli.command import FORCE, OUTPUT, Argument, Command, Given, arguments_of
from xlcluster.cli.terminal import progress, tell
from xlcluster.files import check_target, free_path
from xlcluster.language import InputError, Language
from xlcluster.methods.method import Method
from xlcluster.methods.registry import METHODS
from xlcluster.reading import describe_reading

if TYPE_CHECKING:
    from xlcluster.plan import Plan

_LONGEST_STEM = 100


def _cluster(method: Method[Any], say: Language, given: Given) -> int:
    force = given.pop("force")
    output = given.pop("output", None)
    source = given["data"]
    stem = usual_stem(source, method.name)
    export = given.pop("export", None)
    sources = method.options(**given).files
    path = _target(output, stem, force, sources)
    if export is not None:
        check_target(Path(export), force, (".csv",), sources=sources)
    with progress(say, "clustering"):
        result = method(**given)
    _write(say, result.plan, path, force, [*describe_reading(result.table, say), *result.summary()])
    if export is not None:
        tell(say("terminal.wrote", path=result.export(export, force)))
    return 0


def usual_stem(source: str, method: str) -> str:
    """Of the workbook's name, when none is given."""
    return method if source == "-" else f"{Path(source).stem[:_LONGEST_STEM]}-{method}"


def _example(say: Language, given: Given) -> int:
    from xlcluster.examples.catalogue import EXAMPLES, example
    from xlcluster.examples.template import TEMPLATES

    names = (*EXAMPLES, *TEMPLATES)
    name = given.get("name")
    if name is None:
        tell(*(f"{known:<23}{say(f'examples.{known}.summary')}" for known in names), "", say("terminal.pick_example"))
        return 0
    if name not in names:
        raise InputError("errors.unknown_example", name=name, choices=names)
    if given["lesson"] and given["full"]:
        raise InputError("errors.lesson_and_full")
    path = _target(given.get("output"), name, given["force"])
    if name in TEMPLATES:
        return _write(say, TEMPLATES[name](say), path, given["force"], [])
    result = example(name, say.code, lesson=False if given["full"] else given["lesson"] or None)
    return _write(say, result.plan, path, given["force"], result.summary())


def _target(output: str | None, stem: str, force: bool, sources: Sequence[Path] = ()) -> Path:
    path = free_path(stem) if output is None else Path(output)
    check_target(path, force, sources=sources)
    return path


def _write(say: Language, plan: Plan, path: Path, force: bool, lines: Sequence[str]) -> int:
    from xlcluster.building import save_plan

    with progress(say, "writing") as advance:
        save_plan(plan, path, force=force, progress=advance)
    tell(*lines, say("terminal.wrote", path=path))
    return 0


def _command(method: Method[Any]) -> Command:
    return Command(
        method.name, [*arguments_of(method.options), Argument("export"), OUTPUT, FORCE], partial(_cluster, method)
    )


_EXAMPLE = [Argument("name", positional=True), Argument("lesson", bool), Argument("full", bool), OUTPUT, FORCE]

COMMANDS = [*map(_command, METHODS.values()), Command("example", _EXAMPLE, _example)]
