"""Commands and their help follow from each method's options."""

import inspect
import re
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

import pytest

from tests.support import ROOT
from xlcluster.cli import COMMANDS, main
from xlcluster.cli.arguments import parse
from xlcluster.cli.command import Command, arguments_of
from xlcluster.language import Language
from xlcluster.methods.options import Count, Options, flag
from xlcluster.methods.registry import METHODS

READING = "--scale --seed --columns --name-column --class-column --sheet --range --missing --encoding --decimal"
WRITING = "-o --output --force --lang"
RELEASED = {
    "kmeans": f"-k --layout --start --iterations --spare-rows {WRITING} {READING}",
    "sequential": f"-k --start --iterations {WRITING} {READING}",
    "hierarchical": f"--threshold -k --linkage {WRITING} {READING}",
    "choose-k": f"--max-k {WRITING} {READING}",
    "example": WRITING,
    "verify": "--engine --json --lang",
    "exercise": f"--students -k --rows --linkage --practice {WRITING} {READING}",
    "grade": WRITING,
}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


@pytest.mark.parametrize("code", ["en", "pt", "pt-PT"])
@pytest.mark.parametrize("command", RELEASED)
def test_every_released_option_is_there_with_its_help(command, code, capsys):
    assert main([command, "--help", "--lang", code]) == 0
    assert set(RELEASED[command].split()) <= flags_in(capsys.readouterr().out)


@pytest.mark.parametrize("line", ["", "-h", "--lang pt --help"])
def test_the_general_help_lists_every_command(line, capsys):
    assert main(line.split()) == 0
    assert set(RELEASED) <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_every_keyword_is_an_option_and_is_documented(method, capsys):
    flags = {flag(name) for name in inspect.signature(method).parameters if name != "data"}
    main([method.name, "-h"])
    assert flags <= flags_in(capsys.readouterr().out)
    assert flags <= flags_in((ROOT / "docs" / "commands.md").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class NewOptions(Options):
    k: Annotated[int, Count(1, 9)]
    _: KW_ONLY
    threshold: float | None = None


def test_a_new_method_needs_only_its_options():
    command = Command("kmeans", arguments_of(NewOptions), COMMANDS[0].run)
    line = "kmeans t.csv -k 3 --threshold 2,5 --transpose --header-rows 2 --sheet 1"
    _, given = parse(line.split(), [command], Language("en"))
    options = NewOptions(**given)
    assert (options.data, options.k, options.threshold) == ("t.csv", 3, 2.5)
    assert (options.transpose, options.header_rows, options.sheet, options.missing) == (True, 2, "1", None)
