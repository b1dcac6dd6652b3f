"""The commands' arguments. Their help is in locales/*/help.toml, and their values are checked by the API."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from xlcluster.language import InputError, Language
from xlcluster.version import __version__

_OUTPUT = "-o --force --lang"
_READING = "--scale --seed --columns --name-column --class-column --sheet --range --missing --encoding --decimal"
# A ! marks an option that must be given.
_COMMANDS = {
    "kmeans": f"data -k! --layout --start --iterations --spare-rows {_OUTPUT} {_READING}",
    "sequential": f"data -k! --start --iterations {_OUTPUT} {_READING}",
    "hierarchical": f"data --threshold -k --linkage {_OUTPUT} {_READING}",
    "choose-k": f"data --max-k {_OUTPUT} {_READING}",
    "example": f"name {_OUTPUT}",
    "verify": "workbook --engine --json --lang",
    "exercise": f"method data --students! -k --rows --linkage --practice -o! --force --lang {_READING}",
    "grade": "folder workbooks -o! --force --lang",
}
_WHOLE_NUMBERS = ("-k", "--iterations", "--spare-rows", "--max-k", "--seed", "--rows")
_SWITCHES = ("--force", "--json", "--practice")
_COUNTS = {"name": "?", "workbooks": "+"}
_COMPLAINTS = {
    "the following arguments are required: ": "missing_argument",
    "unrecognized arguments: ": "unknown_argument",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One message in the user's language, in place of argparse's usage text."""
        for opening, key in _COMPLAINTS.items():
            if message.startswith(opening):
                raise InputError(f"errors.{key}", names=message.removeprefix(opening), command=self.prog)
        if "invalid choice" in message:
            raise InputError("errors.unknown_command", choices=tuple(_COMMANDS))
        raise InputError(
            "errors.bad_argument", name=message.removeprefix("argument ").partition(":")[0], command=self.prog
        )


def chosen_language(arguments: Sequence[str]) -> str:
    early = _Parser("xlcluster", add_help=False, allow_abbrev=False)
    early.add_argument("--lang", default="en")
    return str(early.parse_known_args(arguments)[0].lang)


def parser(say: Language) -> argparse.ArgumentParser:
    class Formatter(argparse.HelpFormatter):
        def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
            super().add_usage(usage, actions, groups, say("help.usage") if prefix is None else prefix)

    shared: dict[str, Any] = {"add_help": False, "allow_abbrev": False, "formatter_class": Formatter}
    main = _Parser("xlcluster", description=say("help.description"), **shared)
    commands = main.add_subparsers(dest="command", title=say("help.commands_title"), metavar=say("help.command"))
    general = main.add_argument_group(say("help.arguments_title"))
    general.add_argument("-h", "--help", action="help", help=say("help.arguments.help"))
    general.add_argument(
        "--version", action="version", version=f"xlcluster {__version__}", help=say("help.arguments.version")
    )
    general.add_argument("--lang", **_details("--lang", "", say))
    for name, arguments in _COMMANDS.items():
        summary = say(f"help.commands.{name}")
        group = commands.add_parser(name, help=summary, description=summary, **shared).add_argument_group(
            say("help.arguments_title")
        )
        for argument in arguments.split():
            flag = argument.removesuffix("!")
            details = _details(flag, name, say)
            if flag != argument:
                details["required"] = True
            group.add_argument(*([flag, "--output"] if flag == "-o" else [flag]), **details)
        group.add_argument("-h", "--help", action="help", help=say("help.arguments.help"))
    return main


def _details(flag: str, command: str, say: Language) -> dict[str, Any]:
    name = flag.lstrip("-")
    key = f"{name}-{command}" if flag == "-o" and command in ("exercise", "grade") else name
    if flag in _SWITCHES:
        return {"action": "store_true", "help": say(f"help.arguments.{key}")}
    placeholder, _, words = say(f"help.arguments.{key}").partition(": ")
    details: dict[str, Any] = {"metavar": placeholder, "help": words}
    if flag in _WHOLE_NUMBERS or flag == "--threshold":
        details["type"] = _or_as_typed(int if flag in _WHOLE_NUMBERS else lambda text: float(text.replace(",", ".")))
    if flag == "--lang" and command:
        details["default"] = argparse.SUPPRESS
    return details | ({"nargs": _COUNTS[flag]} if flag in _COUNTS else {})


def _or_as_typed(convert: Callable[[str], object]) -> Callable[[str], object]:
    """What is not a number is passed on, for the API to refuse with the range that it takes."""

    def attempt(text: str) -> object:
        try:
            return convert(text)
        except ValueError:
            return text

    return attempt
