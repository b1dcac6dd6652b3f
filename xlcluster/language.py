"""Every word a user reads, looked up in locales/<language>/<topic>.toml.

A method's own words are in locales/<language>/methods/<method>.toml, which has a table for each topic.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

LOCALES = Path(__file__).parent / "locales"
# A regional variant lists only what differs from its parent.
PARENTS = {"pt-PT": "pt"}
CODES = {"en": "en", "pt": "pt", "pt-br": "pt", "pt-pt": "pt-PT"}


class Message:
    """Words whose language is chosen later. The key is `topic.name`; a field may be another message."""

    def __init__(self, key: str, /, **fields: object) -> None:
        self.key = key
        self.fields = fields

    def __repr__(self) -> str:
        return f"Message({self.key!r}, {self.fields!r})"


class InputError(ValueError):
    """Input that cannot be used. Its text names the cause and the place."""

    def __init__(self, key: str, /, **fields: object) -> None:
        super().__init__(key)
        self.message = Message(key, **fields)
        self.language = Language("en")

    def __str__(self) -> str:
        return self.language.say(self.message)


def some(items: Iterable[object], most: int = 8) -> object:
    """A message field that stays short however many items there are."""
    listed = list(items)
    if len(listed) <= most:
        return listed
    return Message("terminal.and_more", shown=listed[:most], count=len(listed) - most)


class Language:
    def __init__(self, code: str, *variants: str) -> None:
        """A topic's phrases under `for_<variant>` replace its others, such as those on centroids for medoids."""
        self._variants = variants
        known = CODES.get(str(code).lower().replace("_", "-"))
        if known is None:
            raise InputError("errors.unknown_language", code=code)
        self.code: str = known

    def __call__(self, key: str, /, **fields: object) -> str:
        return self.template(key).format_map({name: self._field(value) for name, value in fields.items()})

    def say(self, message: Message) -> str:
        return self(message.key, **message.fields)

    def template(self, key: str) -> str:
        topic, name = key.split(".", 1)
        known = phrases(self.code, topic)
        for variant in self._variants:
            if phrase := known.get(f"for_{variant}.{name}"):
                return phrase
        return known[name]

    def number(self, value: float, digits: int = 7) -> str:
        return f"{value:.{digits}g}".replace(".", self("formulas.decimal_mark"))

    def _field(self, value: object) -> object:
        if isinstance(value, Message):
            return self.say(value)
        if isinstance(value, list | tuple):
            return ", ".join(str(self._field(item)) for item in value)
        return self.number(value) if isinstance(value, float) else value


@cache
def phrases(code: str, topic: str) -> dict[str, str]:
    found = dict(phrases(PARENTS[code], topic)) if code in PARENTS else {}
    found.update(_flatten(_read(LOCALES / code / f"{topic}.toml")))
    for path in sorted((LOCALES / code / "methods").glob("*.toml")):
        found.update(_flatten(_read(path).get(topic, {})))
    return found


@cache
def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


@contextmanager
def speaking(code: str) -> Iterator[Language]:
    """Bad input met within this block is reported in that language."""
    language = Language(code)
    try:
        yield language
    except InputError as error:
        error.language = language
        raise
