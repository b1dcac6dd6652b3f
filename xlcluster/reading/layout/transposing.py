"""`--transpose`: the columns become the items, and the rows the variables."""

from __future__ import annotations

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.reading.cells.forms import any_by_column, is_meant_as_number, is_present
from xlcluster.reading.cells.grid import Grid, check_size, grid_of_objects, side_by_side
from xlcluster.reading.cells.vocabulary import COUNTER, IDENTIFIER, PERIOD, ROW_LABEL
from xlcluster.reading.cells.wording import words
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.layout.headings import distinct_parts


def transposed(frame: Frame) -> Frame:
    """The cells that named the rows head the variables, and the headings name the items."""
    labels = _label_columns(frame)
    items = [column for column in range(len(frame.headings)) if column not in labels]
    if not items:
        raise InputError("reading.no_numbers")
    check_size(len(items), len(frame.body))
    data = frame.body.take_columns(items)
    body = Grid(cells=data.cells.T, forms=data.forms.T, stored=data.stored.T, rows=data.columns, columns=data.rows)
    parts = [distinct_parts(frame.body.text(row, column) for column in labels) for row in range(len(data))]
    has_names = frame.has_header and not frame.verbatim
    if has_names:
        names = grid_of_objects([[frame.headings[column]] for column in items], data.columns.tolist())
        body = side_by_side([names, body])
        parts.insert(0, ())
    return Frame(
        body=body,
        headings=tuple(map(" ".join, parts)),
        heading_parts=tuple(parts),
        notes=(*frame.notes, Message("reading.transposed")),
        has_header=bool(labels),
        has_row_names=has_names,
        verbatim=frame.verbatim,
        transposed=True,
        source=frame.source,
    )


def _label_columns(frame: Frame) -> list[int]:
    """Those with no numbers, and a first column whose heading shows that it names the rows."""
    forms = frame.body.forms
    is_label = any_by_column(is_present(forms)) & ~any_by_column(is_meant_as_number(forms))
    if is_label.all():  # answers in words
        is_label[1:] = False
    corner = words(frame.headings[0])
    is_corner = not corner or any(pattern.fullmatch(corner) for pattern in (ROW_LABEL, IDENTIFIER, COUNTER, PERIOD))
    is_mostly_text = 2 * is_meant_as_number(forms[:, 0]).sum() < is_present(forms[:, 0]).sum()
    is_label[0] |= frame.has_row_names or is_mostly_text or (frame.has_header and is_corner)
    labels: list[int] = np.flatnonzero(is_label).tolist()
    return labels
