"""A clustering that someone else made, as a label for each row."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import compress

import numpy as np

from xlcluster.language import Message
from xlcluster.reading.cells.forms import forms_of, is_present
from xlcluster.reading.cells.wording import tidy
from xlcluster.table import DroppedRow, Role, Table, TextColumn

_WHOLE_WITH_DECIMALS = re.compile(r"^(-?\d+)[.,]0+$")  # as SPSS and pandas write 1


def labelled_rows(table: Table, labels: TextColumn) -> Table:
    """The table with those labels as its `start`, and without the rows that have none."""
    cells = [_WHOLE_WITH_DECIMALS.sub(r"\1", tidy(cell)) for cell in labels.cells]
    columns = [replace(column, role=Role.LABELS) if column.role is Role.START else column for column in table.columns]
    table = replace(table, start=replace(labels, cells=tuple(cells)), columns=tuple(columns))
    has_label = is_present(forms_of(cells))
    if has_label.all():
        return table
    names = table.names.cells if table.names else [""] * len(cells)
    unlabelled = compress(zip(table.source_rows, names, strict=True), ~has_label)
    dropped = [DroppedRow(row, name, (labels.heading,)) for row, name in unlabelled]
    return replace(
        table.take_rows(np.flatnonzero(has_label)),
        dropped=tuple(sorted([*table.dropped, *dropped], key=lambda row: row.source_row)),
        notes=(*table.notes, Message("reading.unlabelled", count=len(dropped))),
    )
