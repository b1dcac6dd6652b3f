"""An import that took decimal marks for thousands: 18.342 became 18342, while 18.65 stayed text."""

from __future__ import annotations

import numpy as np

from xlcluster.language import InputError, some
from xlcluster.reading.cells.addresses import address
from xlcluster.reading.cells.forms import Form
from xlcluster.reading.cells.grid import Values
from xlcluster.reading.cells.wording import quoted
from xlcluster.reading.layout.frame import Frame

_GULF = 100  # the values of a column differ, so a thousandfold gap shows as at least this


def check_lost_marks(frame: Frame, column: int, values: Values) -> None:
    forms = frame.body.forms[:, column]
    stored = np.abs(values[forms == Form.STORED])
    marked = np.flatnonzero((forms > Form.WHOLE) & (values != 0))
    if not stored.size or not marked.size or (stored != np.round(stored)).any():
        return
    if np.median(stored) < _GULF * np.median(np.abs(values[marked])):
        return
    cells = [
        f"{address(*frame.source_position(row, column))} ({quoted(frame.body.text(row, column))})"
        for row in marked.tolist()
    ]
    raise InputError(
        "reading.lost_marks",
        column=quoted(frame.headings[column]),
        cells=some(cells, 20),
        example=int(np.sort(stored)[len(stored) // 2]),
    )
