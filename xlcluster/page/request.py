"""What the user has chosen, and the command that says the same.

The page runs that very command through the command line's parser, so the two cannot differ.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from xlcluster.cli import COMMANDS
from xlcluster.cli.arguments import PROGRAM, conversion, parse
from xlcluster.cli.command import Argument, Given, arguments_of
from xlcluster.language import Language
from xlcluster.methods.method import Method
from xlcluster.methods.options import flag
from xlcluster.methods.registry import METHODS
from xlcluster.page.form import READING, arguments_asked, exercise_fields
from xlcluster.reading import ReadOptions

# By an argument's name: the text that was typed, or whether a switch is on.
Values = Mapping[str, str | bool]

_SPECIAL_WITHIN_DOUBLE_QUOTES = re.compile(r'["$`\\!]')


@dataclass(frozen=True, kw_only=True)
class Request:
    lang: str
    method: str = ""
    data: str = ""  # the name of a file in the current folder
    example: str = ""  # that the file was made from
    revision: int = 0  # counts the changes of files, which may keep their names
    values: Values = field(default_factory=dict)  # also those typed for other methods
    exercise_values: Values = field(default_factory=dict)
    column: str = ""  # whose role is to change
    role: str = ""

    @property
    def say(self) -> Language:
        return Language(self.lang)

    @property
    def chosen_method(self) -> Method[Any]:
        return METHODS[self.method]

    @property
    def path(self) -> str:
        """A name that begins with a dash would read as an option."""
        return f"./{self.data}" if self.data.startswith("-") else self.data

    @property
    def export(self) -> str:
        """The name of the CSV file that is wanted too, if any. A download has no folder."""
        return PurePath(str(self.values.get("export", "")).strip()).name

    def with_values(self, values: Values) -> Request:
        return replace(self, values=values)

    def reading_keywords(self) -> Given:
        """These are wanted even while the method's own options are unfinished, and the whole command is refused."""
        typed = _typed(arguments_of(ReadOptions), self.values)
        return {each.name: value if value is True else conversion(each.kind)(str(value)) for each, value in typed}

    def method_keywords(self) -> Given:
        """For the method's Python API."""
        return {name: value for name, value in keywords_of(self.command(), self.say).items() if name != "export"}

    def command(self) -> list[str]:
        return [self.method, self.path, *_options(self.method, self.values), *self._language()]

    def example_command(self) -> list[str]:
        return ["example", self.example, *self._language()]

    def exercise_command(self, folder: str) -> list[str]:
        in_form = {each.name for each in exercise_fields(self.chosen_method, self.say)}
        values = {name: value for name, value in self.values.items() if name in READING}
        values |= {name: value for name, value in self.exercise_values.items() if name in in_form}
        return ["exercise", self.method, self.path, *_options("exercise", values), *self._language(), "-o", folder]

    def _language(self) -> list[str]:
        return [] if self.lang == "en" else ["--lang", self.lang]


def keywords_of(command: Sequence[str], say: Language) -> Given:
    parsed = parse(command, COMMANDS, say)
    assert parsed is not None
    return {name: value for name, value in parsed[1].items() if name != "force"} | {"lang": say.code}


def shown(command: Sequence[str]) -> str:
    return " ".join([PROGRAM, *map(_quoted, command)])


def _options(command: str, values: Values) -> list[str]:
    words = []
    for argument, value in _typed(arguments_asked(command), values):
        name = flag(argument.name)
        if isinstance(value, bool):
            words.append(name)
        else:
            words += [f"{name}={value}"] if value.startswith("-") else [name, value]
    return words


def _typed(arguments: Sequence[Argument], values: Values) -> Iterator[tuple[Argument, str | bool]]:
    """Those whose field is filled in, or whose switch is on."""
    for argument in arguments:
        value = values.get(argument.name, False)
        if tidied := value if isinstance(value, bool) else value.strip():
            yield argument, tidied


def _quoted(word: str) -> str:
    """In double quotes where they will do, since those serve on Windows too."""
    if shlex.quote(word) == word or _SPECIAL_WITHIN_DOUBLE_QUOTES.search(word):
        return shlex.quote(word)
    return f'"{word}"'
