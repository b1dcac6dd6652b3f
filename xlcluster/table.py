"""A user's table, ready to cluster."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import Message


@dataclass(frozen=True)
class TextColumn:
    heading: str
    cells: tuple[str, ...]


@dataclass(frozen=True)
class DroppedRow:
    source_row: int
    name: str
    missing: tuple[str, ...]  # headings of its empty variables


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
