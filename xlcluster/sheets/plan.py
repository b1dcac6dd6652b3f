"""A workbook is a function of a plan and its inputs. The file records both, so it can be built again."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from numpy.typing import NDArray

from xlcluster.language import Message
from xlcluster.table import DroppedRow

# Raise this, and keep the older layout buildable, whenever a formula or a position changes.
FORMAT_VERSION = 1
_PREFIX = "xlcluster."
FORMAT_PROPERTY = _PREFIX + "format"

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
    start: str = "rows"  # rows, partition or centroids
    linkage: str = ""
    scaled: bool = False
    fills_gaps: bool = False
    named_rows: bool = False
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
        own = {
            _PREFIX + name: str(int(value) if isinstance(value, bool) else value)
            for name, value in asdict(self).items()
        }
        return {FORMAT_PROPERTY: str(FORMAT_VERSION)} | {name: value for name, value in own.items() if value}

    @classmethod
    def from_properties(cls, properties: Mapping[str, str]) -> Plan:
        readers: dict[Any, Any] = {"str": str, "int": int, "bool": lambda text: bool(int(text))}
        return cls(
            **{field.name: readers[field.type](properties.get(_PREFIX + field.name, "")) for field in fields(cls)}
        )


@dataclass(frozen=True)
class Provenance:
    """What only the about sheet tells. No formula's place depends on it."""

    source: str | Message = ""
    settings: tuple[tuple[str, str | Message], ...] = ()
    notes: tuple[Message, ...] = ()
    dropped: tuple[DroppedRow, ...] = ()
