"""Whole numbers that label the rows: keys, counters and dates."""

from __future__ import annotations

import re

import numpy as np

from xlcluster.limits import MAX_CLUSTERS
from xlcluster.reading.cells.forms import Form
from xlcluster.reading.cells.grid import Values, distinct
from xlcluster.reading.cells.vocabulary import AXIS, CLUSTER, COUNTER, DATE, IDENTIFIER, KEY, ROW_LABEL, ROW_NUMBER
from xlcluster.reading.cells.wording import words
from xlcluster.reading.layout.frame import Frame

SURE_COUNT = 6  # rows that count up by one, before that is more than chance
_SURE_SHUFFLED = 15  # the same, once sorting or filtering has spoiled the count
_LONG_NUMBER = 1000
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d[01]\d(?:[0-3]\d)?|\d{5}|4\d{4}[.,]\d+|1\d{9}")  # or serial, or Unix


def is_identifier(frame: Frame, column: int, values: Values | None, others: int) -> bool:
    """`values` is None if some cell is not a number. `others` counts the table's other numeric columns."""
    says_so = _is_headed(frame, column, IDENTIFIER)
    if values is None:
        return says_so and not np.isin(frame.body.forms[:, column], (Form.POINT, Form.COMMA)).any()
    known = values[~np.isnan(values)]
    if not known.size or (known != np.round(known)).any():
        return False
    if says_so:
        return True
    if not others or 2 * len(known) <= len(values) or len(distinct(known)) < len(known):
        return False
    return _is_key(frame, column, known, others) or _is_counter(frame, column, known, others)


def is_compact_date(frame: Frame, column: int) -> bool:
    """Such as 20240131, under a heading that says so."""
    if not _is_headed(frame, column, DATE):
        return False
    return all(map(_COMPACT_DATE.fullmatch, filter(None, frame.body.column_texts(column))))


def is_earlier_clustering(frame: Frame, column: int, values: Values) -> bool:
    """Cluster numbers, under a heading that says so."""
    if not _is_headed(frame, column, CLUSTER):
        return False
    known = distinct(values)
    return len(known) < len(values) and bool(np.isin(known, range(MAX_CLUSTERS + 1)).all())


def counts_up(values: Values) -> bool:
    return bool((np.diff(values) == 1).all())


def _is_key(frame: Frame, column: int, known: Values, others: int) -> bool:
    """Of numbers that never repeat."""
    if frame.has_header and column == 0:
        if column in frame.invented:  # the index that pandas and R write
            return others > 1 or len(known) >= _SURE_SHUFFLED or (counts_up(known) and known[0] in (0, 1))
        if _is_headed(frame, column, ROW_NUMBER) or _is_headed(frame, column, ROW_LABEL):
            return True
    if _is_headed(frame, column, KEY) and known.min() >= _LONG_NUMBER and known.max() < 10 * known.min():
        return True
    cells = frame.body.cells[:, column]
    is_padded = len(cells[0]) > 2 and all(len(cell) == len(cells[0]) and cell.isdecimal() for cell in cells)
    return is_padded and any(cell[0] == "0" for cell in cells)  # quantities are not written 0007


def _is_counter(frame: Frame, column: int, known: Values, others: int) -> bool:
    """Of numbers that never repeat."""
    if _is_headed(frame, column, COUNTER) and counts_up(known) and known[0] in (0, 1):
        return True
    # One of only two unnamed columns, or one called x or t, may be a coordinate.
    if (column in frame.invented and others < 2) or _is_headed(frame, column, AXIS):
        return False
    if counts_up(known) and known[0] >= _LONG_NUMBER:
        return len(known) > 2
    if others < 2 and known.min() > 1:  # such as a weight for each height
        return False
    if counts_up(known):
        return len(known) >= SURE_COUNT
    return column == 0 and len(known) >= _SURE_SHUFFLED and bool(np.ptp(known) < 1.1 * len(known))


def _is_headed(frame: Frame, column: int, pattern: re.Pattern[str]) -> bool:
    """A lower row of headings counts only if it is short, since a question may end in any word."""
    parts = [words(part) for part in frame.parts(column)]
    return any(pattern.fullmatch(part) for part in parts if part is parts[0] or len(part.split()) <= 2)
