"""From what was typed to a command and its arguments, with help and errors in the user's language."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from xlcluster.cli.command import Argument, Command, Given
from xlcluster.cli.terminal import show
from xlcluster.language import InputError, Language, phrases
from xlcluster.methods.options import flag
from xlcluster.version import __version__

PROGRAM = "xlcluster"

_LANGUAGE = Argument("lang")
_HELP = Argument("help", bool)
_VERSION = Argument("version", bool)
_SHORT_FLAGS = {"output": "-o", "help": "-h"}
_CONVERSIONS: dict[type, Callable[[str], object]] = {int: int, float: lambda text: float(text.replace(",", "."))}


class _Parser(argparse.ArgumentParser):
    """It raises where argparse would print English and exit."""

    def __init__(self, prog: str, **details: Any) -> None:
        super().__init__(prog, add_help=False, allow_abbrev=False, exit_on_error=False, **details)

    def error(self, message: str) -> NoReturn:
        raise argparse.ArgumentError(None, message)

    def read(self, words: Sequence[str]) -> tuple[Given, list[str]]:
        """What was given, and the words that were not understood."""
        try:
            found, rest = self.parse_known_args(words)
        except argparse.ArgumentError as error:
            name = error.argument_name or " ".join(words)
            raise InputError("errors.bad_argument", name=name, command=self.prog) from None
        return {name: value for name, value in vars(found).items() if value is not None}, rest


def chosen_language(words: Sequence[str]) -> Language:
    """It is read first, since every other complaint is made in it."""
    parser = _Parser(PROGRAM)
    parser.add_argument("--lang", default="en")
    return Language(parser.read(words)[0]["lang"])


def parse(words: Sequence[str], commands: Sequence[Command], say: Language) -> tuple[Command, Given] | None:
    """None when help or the version was asked for, and has been shown."""
    opening = _parser("", [_LANGUAGE, _HELP, _VERSION], say)
    opening.add_argument("rest", nargs=argparse.REMAINDER)
    general, unknown = opening.read(words)
    name, *rest = general.pop("rest") or [None]
    if general.pop("version"):
        show(f"{PROGRAM} {__version__}\n")
        return None
    if general.pop("help") or (name is None and not unknown):
        show(_general_help(commands, say))
        return None
    _refuse_unknown(unknown, opening)

    command = next((command for command in commands if command.name == name), None)
    if command is None:
        raise InputError("errors.unknown_command", choices=[command.name for command in commands])
    given = _parse_command(rest, command, say)
    return None if given is None else (command, general | given)


def _parse_command(words: Sequence[str], command: Command, say: Language) -> Given | None:
    arguments = [*command.arguments, _LANGUAGE, _HELP]
    parser = _parser(command.name, arguments, say)
    given, unknown = parser.read(words)
    if given.pop("help"):
        show(_parser(command.name, arguments, say, for_help=True).format_help())
        return None
    _refuse_unknown(unknown, parser)
    missing = [argument for argument in arguments if argument.required and argument.name not in given]
    if missing:
        names = [help_of(each, command.name, say)[0] if each.positional else _flags(each)[0] for each in missing]
        raise InputError("errors.missing_argument", names=names, command=parser.prog)
    return given


def _refuse_unknown(words: Sequence[str], parser: _Parser) -> None:
    if words:
        raise InputError("errors.unknown_argument", names=" ".join(words), command=parser.prog)


def _general_help(commands: Sequence[Command], say: Language) -> str:
    parser = _parser("", [_HELP, _VERSION, _LANGUAGE], say, for_help=True)
    listed = parser.add_subparsers(title=say("help.commands_title"), metavar=say("help.command"))
    for command in commands:
        listed.add_parser(command.name, help=say(f"help.commands.{command.name}"))
    return parser.format_help()


def _parser(command: str, arguments: Sequence[Argument], say: Language, *, for_help: bool = False) -> _Parser:
    """Only the parser that prints help knows what is required: argparse would name what is missing in English."""

    class Formatter(argparse.HelpFormatter):
        def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
            super().add_usage(usage, actions, groups, say("help.usage") if prefix is None else prefix)

    description = say(f"help.commands.{command}" if command else "help.description")
    parser = _Parser(f"{PROGRAM} {command}".strip(), description=description, formatter_class=Formatter)
    group = parser.add_argument_group(say("help.arguments_title"))
    for argument in sorted(arguments, key=lambda argument: not argument.positional):
        placeholder, words = help_of(argument, command, say)
        details: dict[str, Any] = {"help": words.replace("%", "%%")}
        if argument.kind is bool:
            details["action"] = "store_true"
        else:
            details |= {"metavar": placeholder, "type": conversion(argument.kind)}
        if argument.many:
            details["nargs"] = "+"
        elif for_help and argument.positional and not argument.required:
            details["nargs"] = "?"
        names = [argument.name] if argument.positional else _flags(argument)
        group.add_argument(*names, **details).required = for_help and argument.required
    return parser


def _flags(argument: Argument) -> list[str]:
    return list(filter(None, [_SHORT_FLAGS.get(argument.name), flag(argument.name)]))


def help_of(argument: Argument, command: str, say: Language) -> tuple[str, str]:
    """The placeholder for its value, and its words."""
    names = (f"{command}.{argument.name}", f"arguments.{argument.name}")
    keys = (f"help.{name}" for name in names if name in phrases(say.code, "help"))
    phrase = say(next(keys, f"reading.help.{argument.name}"))
    placeholder, _, words = ("", "", phrase) if argument.kind is bool else phrase.partition(": ")
    return placeholder, words


def conversion(kind: type) -> Callable[[str], object]:
    """What is not a number is passed on, for the API to refuse with the range that it takes."""

    def convert(text: str) -> object:
        try:
            return _CONVERSIONS.get(kind, str)(text)
        except ValueError:
            return text

    return convert
