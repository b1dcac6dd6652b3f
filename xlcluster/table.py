"""A user's table, ready to cluster."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import Message


@dataclass(frozen=True)
class TextColumn:
    heading: str  # the user's own, or empty if the data gave none
    cells: tuple[str, ...]


@dataclass(frozen=True)
class DroppedRow:
    source_row: int
    name: str
    missing: tuple[str, ...]  # headings of its empty variables


class Role(StrEnum):
    VARIABLE = "variable"
    NAMES = "names"
    CLASSES = "classes"
    START = "start"
    LEFT_OUT = "left_out"


class Reason(StrEnum):
    """Why a column was left out."""

    TEXT = "text"
    IDENTIFIER = "identifier"
    CATEGORY = "category"
    DATE = "dates"
    TOTAL = "total"
    EMPTY = "empty"
    STRAY = "stray"
    EXCLUDED = "excluded"
    NOT_CHOSEN = "not_chosen"


@dataclass(frozen=True, kw_only=True)
class ColumnReport:
    heading: str
    role: Role
    range: tuple[float, float] | None = None  # its least and greatest number in the rows kept
    reason: Reason | None = None


@dataclass(frozen=True)
class Table:
    values: NDArray[np.float64]  # rows by variables; NaN only where `missing="mean"` is to fill it
    variables: tuple[str, ...]
    source_rows: tuple[int, ...]  # each row's number in the file, as a spreadsheet shows it
    source: str = ""  # the file's name without its folder; empty for data in memory
    names: TextColumn | None = None
    classes: TextColumn | None = None
    start: TextColumn | None = None  # the column that `--start column:NAME` names
    dropped: tuple[DroppedRow, ...] = ()
    notes: tuple[Message, ...] = ()  # what was left out or assumed, and why
    columns: tuple[ColumnReport, ...] = ()  # every column of the source, in its order
