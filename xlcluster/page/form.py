"""The form's fields, which follow from a command's arguments, the rules of its options and its help."""

from __future__ import annotations

import inspect
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from xlcluster.cli import COMMANDS
from xlcluster.cli.arguments import help_of
from xlcluster.cli.command import Argument
from xlcluster.language import Language, phrases
from xlcluster.methods.method import Method
from xlcluster.methods.options import InView, OneOf, flag, hints
from xlcluster.methods.registry import METHODS
from xlcluster.reading import ReadOptions
from xlcluster.reading.options import MISSING_POLICIES

READING = frozenset(option.name for option in fields(ReadOptions))
# The page has other controls for these, or no need of them.
_NOT_ASKED = ("data", "method", "output", "force")
# What a value is, by its placeholder in the English help.
_CONTROLS = {"COLUMN": "column", "A,B": "columns"}
_NAMES_A_FILE = re.compile(r"\b\w+:(?=FILE\b)")


@dataclass(frozen=True, kw_only=True)
class Field:
    name: str
    flag: str
    label: str
    help: str
    placeholder: str  # only one that shows a pattern, such as A1:D9
    control: str  # switch, choice, number, column, columns, file or text
    place: str  # reading, main or more; for an exercise, class or class_more
    required: bool
    choices: Sequence[tuple[str, str]]  # each value, and its words
    file_prefix: str | None  # the value may be this, and then a file's name


def arguments_asked(command: str) -> list[Argument]:
    arguments = next(each.arguments for each in COMMANDS if each.name == command)
    return [argument for argument in arguments if argument.name not in _NOT_ASKED]


def method_fields(method: Method[Any], say: Language) -> list[Field]:
    return [_field(each, method.name, method, _place(each, method), say) for each in arguments_asked(method.name)]


def exercise_fields(method: Method[Any], say: Language) -> list[Field]:
    """Without the reading options, which stand with the table, or those that belong to other methods alone."""
    if not method.has("exercise"):
        return []
    own = _hints(method)
    foreign = {name for other in METHODS.values() for name in _hints(other)} - own.keys()
    found = []
    for argument in arguments_asked("exercise"):
        if argument.name not in READING | foreign:
            is_in_view = argument.name not in own or _place(argument, method) == "main"
            found.append(_field(argument, "exercise", method, "class" if is_in_view else "class_more", say))
    return found


def words_or(name: str, key: str, say: Language) -> str:
    """What is new, and has no words of its own on the page yet, goes by its name."""
    topic, phrase = key.split(".", 1)
    return say(key) if phrase in phrases(say.code, topic) else name


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _field(argument: Argument, command: str, method: Method[Any], place: str, say: Language) -> Field:
    name = argument.name
    placeholder, words = help_of(argument, command, say)
    kind, english = help_of(argument, command, Language("en"))
    choices = [choice for rule in _rules(method, name) if isinstance(rule, OneOf) for choice in rule.choices]
    if argument.kind is bool:
        control = "switch"
    elif choices:
        control = "choice"
    elif argument.kind in (int, float):
        control = "number"
    elif kind == "FILE" and argument.required:
        control = "file"
    else:
        control = _CONTROLS.get(kind, "text")
    file_prefix = _NAMES_A_FILE.search(english)
    label = words_or(sentence(name.replace("_", " ")), f"page.labels.{name}", say)
    only_repeats_label = words.casefold().split()[1:] == label.casefold().split()
    return Field(
        name=name,
        flag=flag(name),
        label=label,
        help="" if only_repeats_label else words,
        placeholder="" if placeholder.isalpha() else placeholder,
        control=control,
        place=place,
        required=argument.required,
        choices=[(choice, _choice_words(name, choice, say)) for choice in choices],
        file_prefix=file_prefix[0] if file_prefix else None,
    )


def _choice_words(name: str, choice: str, say: Language) -> str:
    """The workbook's own words for it, and the code by which the help knows it."""
    words = words_or(words_or(choice, f"about.{name}s.{choice}", say), f"live.{name}s.{choice}", say)
    return words if words.casefold() == choice else f"{words} ({choice})"


def _place(argument: Argument, method: Method[Any]) -> str:
    if argument.name in READING:
        return "reading"
    parameter = inspect.signature(method).parameters.get(argument.name)
    is_positional = parameter is not None and parameter.kind is not parameter.KEYWORD_ONLY
    return "main" if argument.required or is_positional or InView() in _rules(method, argument.name) else "more"


def _rules(method: Method[Any], name: str) -> Sequence[object]:
    if name == "missing":  # the reader checks its own options, so this one declares no rule
        return [OneOf(MISSING_POLICIES)]
    return getattr(_hints(method).get(name), "__metadata__", ())


def _hints(method: Method[Any]) -> dict[str, Any]:
    options: Any = method.options
    return hints(options)
