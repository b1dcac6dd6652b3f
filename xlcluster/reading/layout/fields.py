"""Lining up the headings with the fields of delimited text."""

from __future__ import annotations

import numpy as np

from xlcluster.language import InputError
from xlcluster.reading.cells.forms import Form, Mask, any_by_row, is_number
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.vocabulary import IDENTIFIER, ROW_LABEL
from xlcluster.reading.cells.wording import words


def lacks_first_heading(header: Grid, body: Grid) -> bool:
    """R writes no heading over its row names, which are words or whole numbers that never repeat."""
    if header.ends is None or body.ends is None:
        return False
    last = body.columns[body.forms.any(axis=0)][-1]
    first_heading = words(header.label(0))
    if header.ends[0] + 1 != last or np.median(body.ends) < last:
        return False
    if ROW_LABEL.fullmatch(first_heading) or IDENTIFIER.fullmatch(first_heading):
        return False  # the first column has its heading, so the extra field is elsewhere
    names = body.column_texts(0)
    is_whole = (body.forms[:, 0] == Form.WHOLE).all()
    may_be_names = is_whole and (header.ends[0] > 1 or body.counts_rows(0))
    if is_number(body.forms[:, 0]).all() and not may_be_names:
        return False
    return len(set(names)) == len(names)


def check_field_counts(body: Grid, numeric: Mask, header_end: int | None) -> None:
    """A field too many or too few shifts numbers into the wrong columns."""
    if body.ends is None:
        return
    has_numbers = is_number(body.forms).any(axis=1)
    if not has_numbers.any():
        return
    expected = header_end or int(np.bincount(body.ends[has_numbers]).argmax())
    inside = body.columns <= expected
    # A shift fills the very next field, or many rows. A stray cell further out does neither.
    too_long = any_by_row(body.forms[:, ~inside])
    if 2 * too_long.sum() < len(body):
        too_long = any_by_row(body.forms[:, body.columns == expected + 1])
    too_short = body.ends < body.columns[numeric & inside].max(initial=0)
    wrong = np.flatnonzero(has_numbers & (too_long | too_short))
    if wrong.size:
        row = wrong[0]
        key = "reading.row_too_long" if too_long[row] else "reading.row_too_short"
        raise InputError(key, row=int(body.rows[row]), count=int(body.ends[row]), expected=expected)
