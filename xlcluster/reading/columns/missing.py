"""What `--missing` does with empty values."""

from __future__ import annotations

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.reading.cells.forms import Mask, any_by_row
from xlcluster.reading.cells.wording import quoted, some
from xlcluster.reading.layout.frame import Frame


def rows_to_keep(frame: Frame, variables: list[int], gaps: Mask, policy: str) -> tuple[Mask, list[Message]]:
    """`gaps` is rows by variables. A row with no number at all is never filled in."""
    if policy == "error" and gaps.any():
        row, position = np.argwhere(gaps)[0]
        raise InputError("reading.missing_value", place=frame.place(row, variables[position]), count=int(gaps.sum()))
    if (empty := gaps.all(axis=0)).any():
        raise InputError("reading.empty_column", name=quoted(frame.headings[variables[empty.argmax()]]))
    has_numbers = any_by_row(~gaps)
    keep = has_numbers if policy == "mean" else ~any_by_row(gaps)
    if 2 * keep.sum() < has_numbers.sum():
        counts = gaps[has_numbers].sum(axis=0)
        worst = [position for position in np.argsort(-counts, kind="stable") if counts[position]]
        raise InputError(
            "reading.mostly_missing",
            count=int(has_numbers.sum() - keep.sum()),
            total=int(has_numbers.sum()),
            columns=some([f"{quoted(frame.headings[variables[at]])} ({counts[at]})" for at in worst]),
        )
    notes = []
    if not keep.all():
        notes.append(Message("reading.rows_dropped", count=int((~keep).sum()), total=len(keep)))
    if filled := int(gaps[keep].sum()):
        notes.append(Message("reading.cells_filled", count=filled))
    return keep, notes
