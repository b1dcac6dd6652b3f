"""What each column holds."""

from __future__ import annotations

import re
from enum import Enum

import numpy as np

from xlcluster.reading.cells.forms import Form
from xlcluster.reading.cells.vocabulary import COUNTER, DATE, IDENTIFIER, ROW_LABEL, ROW_NUMBER
from xlcluster.reading.cells.wording import words
from xlcluster.reading.layout.frame import Frame

_SURE_COUNT = 15  # rows counted 1, 2, 3… before a column is a counter whatever its heading
_WHOLE_WITH_MARKS = re.compile(r"\d+\.0|\d{1,3}(?:[.,]\d{3}){2,}")  # pandas may write 7 as 7.0
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d[01]\d(?:[0-3]\d)?|\d{5}|1\d{9}")  # or serial, or Unix


class Kind(Enum):
    """The value is the key of the note that says why such a column is not a variable."""

    NUMBER = ""
    TEXT = "reading.left_out_text"
    IDENTIFIER = "reading.left_out_identifier"
    DATE = "reading.left_out_dates"
    EMPTY = "reading.left_out_empty"


def column_kinds(frame: Frame) -> list[Kind]:
    kinds = [_kind_by_forms(frame, column) for column in range(len(frame.headings))]
    if frame.has_row_names:
        kinds[0] = Kind.IDENTIFIER
    if frame.verbatim:
        return kinds
    variables = kinds.count(Kind.NUMBER)
    return [
        _kind_of_numbers(frame, column, variables) if kind is Kind.NUMBER else kind for column, kind in enumerate(kinds)
    ]


def counts_rows(frame: Frame, column: int, from_anywhere: bool = False) -> bool:
    """The column is 1, 2, 3… or 0, 1, 2…"""
    first = frame.body.text(0, column)
    if not first.isdecimal() or not _is_whole(frame, column) or (int(first) > 1 and not from_anywhere):
        return False
    texts = (frame.body.text(row, column) for row in range(len(frame.body)))
    return all(text.isdecimal() and int(text) == number for number, text in enumerate(texts, int(first)))


def _kind_by_forms(frame: Frame, column: int) -> Kind:
    counts = np.bincount(frame.body.forms[:, column], minlength=len(Form))
    numbers, others = counts[Form.BROKEN :].sum(), counts[Form.TEXT] + counts[Form.DATE]
    # Typos side with the numbers, so that they are reported and do not turn the column into text.
    if numbers and numbers + counts[Form.MISTYPED] >= others:
        return Kind.NUMBER
    if not others + counts[Form.MISTYPED]:
        return Kind.EMPTY
    return Kind.DATE if counts[Form.DATE] > counts[Form.TEXT] + counts[Form.MISTYPED] else Kind.TEXT


def _kind_of_numbers(frame: Frame, column: int, variables: int) -> Kind:
    heading = words(frame.given_heading(column))
    if not _is_whole(frame, column):
        return Kind.NUMBER
    if IDENTIFIER.fullmatch(heading):
        return Kind.IDENTIFIER
    if DATE.fullmatch(heading) and all(map(_COMPACT_DATE.fullmatch, filter(None, frame.body.column_texts(column)))):
        return Kind.DATE
    if variables > 1 and (_is_counter(frame, column, heading, variables) or _is_zero_padded(frame, column)):
        return Kind.IDENTIFIER
    return Kind.NUMBER


def _is_counter(frame: Frame, column: int, heading: str, variables: int) -> bool:
    is_long = len(frame.body) >= _SURE_COUNT
    if frame.has_header and column == 0 and (ROW_NUMBER.fullmatch(heading) or ROW_LABEL.fullmatch(heading)):
        # Sorting and filtering spoil a count, as in the unheaded index that pandas and R write.
        return counts_rows(frame, column) or (_is_unique(frame, column) and (bool(heading) or is_long or variables > 2))
    if frame.has_header and COUNTER.fullmatch(heading):
        return counts_rows(frame, column, from_anywhere=is_long)
    is_axis = len(heading) == 1  # x or t
    return column == 0 and is_long and variables > 2 and not is_axis and counts_rows(frame, column)


def _is_whole(frame: Frame, column: int) -> bool:
    forms, stored = frame.body.forms[:, column], frame.body.stored[:, column]
    numbers = stored[forms == Form.STORED]
    marked = frame.body.cells[:, column][forms > Form.WHOLE]
    return all(map(_WHOLE_WITH_MARKS.fullmatch, marked)) and bool((numbers == np.round(numbers)).all())


def _is_unique(frame: Frame, column: int) -> bool:
    return len(set(frame.body.column_texts(column))) == len(frame.body)


def _is_zero_padded(frame: Frame, column: int) -> bool:
    """Such as 0001: quantities are not written so."""
    cells = frame.body.cells[:, column]
    width = len(cells[0])
    if width < 3 or not all(len(cell) == width and cell.isdecimal() for cell in cells):
        return False
    return any(cell[0] == "0" for cell in cells) and _is_unique(frame, column)
