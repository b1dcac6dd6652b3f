"""A workbook is a function of a plan and its inputs. The file records both, so it can be built again."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from numpy.typing import NDArray

from xlcluster.language import Message
from xlcluster.table import DroppedRow

# Raise this, and keep the older layout buildable, whenever a formula or a position changes.
FORMAT_VERSION = 1
_PREFIX = "xlcluster."
FORMAT_PROPERTY = _PREFIX + "format"

# How each type of a plan's field is written as a document property, and read back.
_CODECS: dict[Any, tuple[Callable[[Any], str], Callable[[str], Any]]] = {
    "str": (str, str),
    "int": (str, int),
    "bool": (lambda flag: "1" if flag else "", bool),
    "tuple[int, ...]": (lambda counts: " ".join(map(str, counts)), lambda text: tuple(map(int, text.split()))),
}

# The cells of each input block, by its defined name.
Inputs = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Plan:
    method: str  # steps, dynamic, sequential, hierarchical or choose-k
    language: str
    rows: int  # spare ones included, as for variables and clusters
    variables: int
    clusters: int  # for choose-k the largest k; for hierarchical, how many the summary has room for
    iterations: int = 0
    iterations_by_k: tuple[int, ...] = ()  # for choose-k, whose `iterations` is their mean, rounded up
    start: str = "rows"  # rows, partition or centroids
    linkage: str = ""
    scaled: bool = False
    fills_gaps: bool = False
    named_rows: bool = False
    repeated_names: bool = False
    source_rows: bool = False
    classes: int = 0
    template: bool = False
    reversible: bool = False  # sequential: a drop-down reverses the order of the rows
    lesson: str = ""  # the example whose suggestion the summary prints
    chart_x: int = 0
    chart_y: int = 0
    role: str = ""  # in an exercise: key, student or practice
    variant: str = ""  # in an exercise: the code that a student's file shares with its key

    @property
    def elastic(self) -> bool:
        """Whether rows and clusters may be left empty."""
        return self.method == "dynamic"

    def properties(self) -> dict[str, str]:
        own = {_PREFIX + field.name: _CODECS[field.type][0](getattr(self, field.name)) for field in fields(self)}
        return {FORMAT_PROPERTY: str(FORMAT_VERSION)} | {name: text for name, text in own.items() if text}

    @classmethod
    def from_properties(cls, properties: Mapping[str, str]) -> Plan:
        return cls(
            **{field.name: _CODECS[field.type][1](properties.get(_PREFIX + field.name, "")) for field in fields(cls)}
        )


@dataclass(frozen=True)
class Provenance:
    """What only the about sheet tells. No formula's place depends on it."""

    source: str | Message = ""
    settings: tuple[tuple[str, str | Message], ...] = ()
    notes: tuple[Message, ...] = ()
    dropped: tuple[DroppedRow, ...] = ()
