"""The settings in a workbook's document properties. A missing one takes its default, and an unknown one is ignored."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from itertools import count, takewhile
from typing import Any, Self

FORMAT_VERSION = 2
PREFIX = "xlcluster."

_LONGEST_PROPERTY = 250  # Excel keeps 255 characters


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What every workbook records. A method adds its own fields in a subclass, each with a default."""

    method: str = ""
    language: str = "en"
    rows: int = 0  # spare ones included, as for variables and clusters
    variables: int = 0
    clusters: int = 0  # that the summary has room for
    classes: int = 0  # that the cross-table has room for
    scale: str = "none"  # as written; a drop-down may have changed it since
    scaled: bool = False  # it has the scaled sheet and that drop-down
    logged: bool = False  # that sheet can take ln(1 + x) of each variable
    weighted: bool = False  # and gives each a weight
    weight_power: float = 0.5  # a variable is multiplied by its weight to this power, so that it counts so many times
    distance: str = "euclidean"  # between two rows; "given" where the data is a matrix of them
    centres: str = "centroids"  # what stands for the clusters: or "medoids"
    keeps_origin: bool = False  # with no scaling, no variable is moved
    holds: str = "numbers"  # what the data's cells are, as table.py has it
    worded: tuple[int, ...] = ()  # the variables that hold words, counted from 0
    others: int = 0  # columns that are carried along, and not clustered
    described: tuple[int, ...] = ()  # those that describe the clusters, counted from 1; 0 is the column of names
    described_room: tuple[int, ...] = ()  # the categories that each of those has room for; 0 for amounts
    components: bool = False  # the charts can show principal components
    fills_gaps: bool = False
    named_rows: bool = False
    source_rows: bool = False
    spare_room: bool = False  # rows and clusters may be left empty
    template: bool = False  # variables may be left empty too
    lesson: bool = False
    example: str = ""
    chart_variables: tuple[int, ...] = (0, 0)
    reading: str = "{}"  # as JSON, the options that the source was read with
    role: str = ""  # in an exercise: key, student or practice
    variant: str = ""  # in an exercise: the code that a student's file shares with its key

    @property
    def has_means(self) -> bool:
        return self.holds == "numbers"

    def properties(self) -> dict[str, str]:
        properties = {PREFIX + "format": str(FORMAT_VERSION)}
        for name, value in asdict(self).items():
            text = value if isinstance(value, str) else json.dumps(value)
            for part, start in enumerate(range(0, len(text), _LONGEST_PROPERTY)):
                properties[_property_name(name, part)] = text[start : start + _LONGEST_PROPERTY]
        return properties

    @classmethod
    def from_properties(cls, properties: Mapping[str, str]) -> Self:
        """Raises ValueError for a setting of the wrong type."""
        values = {}
        for setting in fields(cls):
            names = takewhile(properties.__contains__, (_property_name(setting.name, part) for part in count()))
            if text := "".join(properties[name] for name in names):
                values[setting.name] = _decoded(text, setting.default)
        return cls(**values)


def _property_name(name: str, part: int) -> str:
    return f"{PREFIX}{name}.{part + 1}" if part else PREFIX + name


def _decoded(text: str, default: object) -> Any:
    value = text if isinstance(default, str) else json.loads(text)
    if isinstance(value, list) and all(type(item) is int for item in value):
        value = tuple(value)
    if type(value) is not type(default):
        raise ValueError(text)
    return value
