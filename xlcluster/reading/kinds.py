"""What each column holds."""

from __future__ import annotations

import re
from enum import Enum

import numpy as np

from xlcluster.reading.forms import Form
from xlcluster.reading.frame import Frame
from xlcluster.reading.vocabulary import COUNTER, DATE, IDENTIFIER, ROW_LABEL
from xlcluster.reading.wording import words

_SURE_COUNT = 15  # rows counted 1, 2, 3… before a column is a counter whatever its heading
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
        _kind_of_numbers(frame, column, variables) if kind is Kind.NUMBER else kind
        for column, kind in enumerate(kinds)
    ]


def counts_rows(frame: Frame, column: int) -> bool:
    """The column is 1, 2, 3… or 0, 1, 2…"""
    start = frame.body.text(0, column).lstrip("0")
    if start not in ("", "1") or not _is_whole(frame, column):
        return False
    texts = [text.lstrip("0") or "0" for text in frame.body.column_texts(column)]
    return texts == [str(number) for number in range(len(start), len(start) + len(texts))]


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
    if IDENTIFIER.fullmatch(heading) and _is_whole(frame, column, or_words=True):
        return Kind.IDENTIFIER
    if not _is_whole(frame, column):
        return Kind.NUMBER
    if DATE.fullmatch(heading) and all(
        map(_COMPACT_DATE.fullmatch, filter(None, frame.body.column_texts(column)))
    ):
        return Kind.DATE
    if variables > 1 and (_is_counter(frame, column, heading, variables) or _is_zero_padded(frame, column)):
        return Kind.IDENTIFIER
    return Kind.NUMBER


def _is_counter(frame: Frame, column: int, heading: str, variables: int) -> bool:
    if frame.has_header and (COUNTER.fullmatch(heading) or ROW_LABEL.fullmatch(heading)):
        # Filtering leaves holes in a count, so in the first column it is enough that none repeats.
        names_rows = (
            column == 0 and heading not in ("n", "no", "index", "indice") and _is_unique(frame, column)
        )
        return counts_rows(frame, column) or (names_rows and (" " not in heading or _ascends(frame, column)))
    return column == 0 and variables > 2 and len(frame.body) >= _SURE_COUNT and counts_rows(frame, column)


def _is_whole(frame: Frame, column: int, or_words: bool = False) -> bool:
    forms, stored = frame.body.forms[:, column], frame.body.stored[:, column]
    if (forms > Form.WHOLE).any():  # pandas writes 7.0 when the column has a missing value
        texts = frame.body.cells[forms > Form.WHOLE, column]
        return or_words and all(re.fullmatch(r"\d+\.0|\d{1,3}(?:[.,]\d{3})+", text) for text in texts)
    if not or_words and ((forms > Form.MISSING) & (forms < Form.STORED)).any():
        return False
    numbers = stored[forms == Form.STORED]
    return bool((numbers == np.round(numbers)).all())


def _is_unique(frame: Frame, column: int) -> bool:
    return len(set(frame.body.column_texts(column))) == len(frame.body)


def _ascends(frame: Frame, column: int) -> bool:
    texts = frame.body.column_texts(column)
    return texts == sorted(texts, key=lambda text: (len(text), text))


def _is_zero_padded(frame: Frame, column: int) -> bool:
    """Such as 0001: quantities are not written so."""
    cells = frame.body.cells[:, column]
    width = len(cells[0])
    if width < 3 or not all(len(cell) == width and cell.isdecimal() for cell in cells):
        return False
    return any(cell[0] == "0" for cell in cells) and _is_unique(frame, column)
