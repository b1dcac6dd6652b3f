"""Options are declared once, as fields. The command line, its help and the Python API all follow from them.

A field's `Annotated` rule says which values it takes. Its help is in locales/*/help.toml.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any, get_args, get_type_hints

from xlcluster.language import InputError
from xlcluster.measures.scaling import SCALES
from xlcluster.reading import ReadOptions


@dataclass(frozen=True)
class Count:
    lowest: int
    highest: int

    def checked(self, option: str, value: object) -> int:
        if isinstance(value, Integral) and not isinstance(value, bool) and self.lowest <= int(value) <= self.highest:
            return int(value)
        shown = f"“{value}”" if isinstance(value, str) else value
        raise InputError("errors.bad_count", option=option, value=shown, lowest=self.lowest, highest=self.highest)


@dataclass(frozen=True)
class OneOf:
    choices: Collection[str]

    def checked(self, option: str, value: object) -> str:
        if isinstance(value, str) and value in self.choices:
            return str(value)
        raise InputError("errors.bad_choice", option=option, value=value, choices=tuple(self.choices))


@dataclass(frozen=True)
class InView:
    """Marks an option that matters enough for the page to show it unfolded. One that may be positional always does."""

    def checked(self, option: str, value: object) -> object:
        return value


@dataclass(frozen=True)
class Options(ReadOptions):
    """What every method takes. `data` is a path, an array, a list of rows or a DataFrame."""

    data: object
    _: KW_ONLY
    scale: Annotated[str, OneOf(("auto", *SCALES)), InView()] = "auto"
    log: Sequence[str | int] | str | None = None
    weights: Mapping[str, float] | str | None = None
    seed: Annotated[int, Count(0, 2**63 - 1)] = 0
    lesson: Annotated[bool, InView()] = False
    lang: str = "en"

    def __post_init__(self) -> None:
        super().__post_init__()
        kind: type = type(self)
        for name, hint in hints(kind).items():
            value = getattr(self, name)
            for rule in getattr(hint, "__metadata__", ()):
                if value is not None or type(None) not in get_args(hint.__origin__):
                    # The checked value is plain: a NumPy integer becomes an int.
                    object.__setattr__(self, name, rule.checked(flag(name), value))

    @property
    def distance_name(self) -> str:
        """The one between two rows of a table."""
        return "euclidean"

    @property
    def files(self) -> list[Path]:
        """Every file that is read, which no output may replace."""
        return [Path(self.data).absolute()] if isinstance(self.data, str | os.PathLike) else []

    @property
    def start_column(self) -> str | None:
        """A column that the method wants read as text, and not clustered."""
        return None


@cache
def hints(options: type) -> dict[str, Any]:
    """Each field's type, with its rule."""
    return {name: hint for name, hint in get_type_hints(options, include_extras=True).items() if name != "_"}


def flag(name: str) -> str:
    """A field as the command line spells it."""
    return f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
