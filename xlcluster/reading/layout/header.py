"""Which row holds the headings."""

from __future__ import annotations

import re

import numpy as np

from xlcluster.reading.cells.forms import Form, Mask, is_meant_as_number, is_number, is_word
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.vocabulary import IDENTIFIER, ROW_LABEL, UNIT
from xlcluster.reading.cells.wording import folded, words
from xlcluster.reading.layout.rows import Outline, is_prose, is_remark

_YEAR = re.compile(r"(?:18|19|20)\d\d|2100")
_NEAR_A_YEAR = re.compile(r"[12]\d\d\d")
_SAMPLE_ROWS = 30


def find_header(grid: Grid, outline: Outline) -> int | None:
    first = int(outline.records[0])
    scores = {row: _score(grid, row, outline) for row in range(max(first - 200, 0), first)}
    header = max(reversed(scores), key=scores.__getitem__, default=None)
    if header is not None and 2 * scores[header] < outline.used.sum() - 0.5:
        header = None
    if header is not None:
        # Of two equal rows that touch, the lower may be data with words for numbers: reading it will say so.
        while scores.get(header - 1) == scores[header] and not grid.follows_gap(header):
            if is_prose(grid, header - 1):
                break
            header -= 1
    names_every_variable = header is not None and grid.forms[header, outline.numeric].all()
    if first + 1 < len(grid) and not names_every_variable and _numbers_are_headings(grid, first, outline):
        return first
    return header


def is_subheading(grid: Grid, row: int, outline: Outline) -> bool:
    """A row of units, or of other words that have no row name beside them, between header and data."""
    forms = grid.forms[row]
    if _are_units(grid, row, outline):
        return True
    labels = forms[outline.used & ~outline.numeric]
    only_words = is_word(forms[outline.numeric]).any() and (forms < Form.MISTYPED).all()
    return bool(only_words and labels.size and not labels.any())


def are_years(grid: Grid, row: int, numeric: Mask) -> bool:
    """The row's numbers are years, and something sets them apart from the numbers under them."""
    columns = np.flatnonzero(numeric & is_number(grid.forms[row])).tolist()
    if not columns or not all(_YEAR.fullmatch(grid.text(row, column)) for column in columns):
        return False
    steps = np.abs(np.diff([int(grid.text(row, column)) for column in columns]))
    below = _numbers_below(grid, row, columns)
    if 2 * sum(bool(_YEAR.fullmatch(text)) for text in below) >= len(below):
        return len(steps) > 1 and set(steps) == {1}
    unlike_below = len(grid.columns) > 1 and not any(map(_NEAR_A_YEAR.fullmatch, below))
    return unlike_below or set(steps) in ({1}, {5}, {10}) or _has_heading_word(grid, row, numeric)


def _score(grid: Grid, row: int, outline: Outline) -> float:
    """How many of the table's columns the row would name."""
    forms = grid.forms[row]
    texts = np.array(grid.row_texts(row), object)
    numbers = is_meant_as_number(forms) & outline.numeric
    if numbers.any() and not are_years(grid, row, numbers) and numbers.sum() >= is_word(forms[outline.numeric]).sum():
        return 0
    named = outline.used & (forms != Form.BLANK)
    if not (forms[named] > Form.MISSING).any() or (forms[outline.numeric] == Form.MISSING).all():
        return 0
    beyond = np.count_nonzero(forms[np.flatnonzero(outline.used)[-1] + 1 :])
    doubts = is_remark(grid, row) + _are_units(grid, row, outline) + (len(set(texts[named])) < named.sum())
    return float(named.sum() - 0.2 * (doubts + bool(beyond)))


def _are_units(grid: Grid, row: int, outline: Outline) -> bool:
    forms = grid.forms[row]
    if is_meant_as_number(forms).any():
        return False
    cells = [folded(grid.text(row, int(column))) for column in np.flatnonzero(outline.numeric & (forms > Form.MISSING))]
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def _numbers_are_headings(grid: Grid, row: int, outline: Outline) -> bool:
    if are_years(grid, row, outline.numeric):
        return True
    columns = np.flatnonzero(is_number(grid.forms[row])).tolist()
    texts = [grid.text(row, column) for column in columns]
    if len(texts) < 2 or not all(text.isdecimal() for text in texts):
        return False
    numbers = [int(text) for text in texts]
    if numbers != sorted(set(numbers)):
        return False
    # pandas numbers the columns of a bare array from 0.
    whole_below = any(text.lstrip("-").isdecimal() for text in _numbers_below(grid, row, columns))
    from_pandas = numbers == list(range(len(numbers))) and not whole_below
    return from_pandas or _has_heading_word(grid, row, outline.numeric)


def _has_heading_word(grid: Grid, row: int, numeric: Mask) -> bool:
    """Its corner is blank or says `Country`, unlike the cells below, or a word stands over numbers."""
    below = range(row + 1, min(row + _SAMPLE_ROWS, len(grid)))
    corner = int(grid.forms[below].any(axis=0).argmax())
    if is_word(grid.forms[row, numeric]).any():
        return bool(grid.forms[row, corner] < Form.STORED)
    label = words(grid.text(row, corner))
    if not label:
        counts = [grid.text(at, corner) for at in below] == [str(at) for at in range(len(below))]
        return counts or (not numeric[corner] and bool(grid.forms[below, corner].all()))
    is_heading = ROW_LABEL.fullmatch(label) or IDENTIFIER.fullmatch(label)
    return bool(is_heading) and all(words(grid.text(at, corner)) != label for at in below)


def _numbers_below(grid: Grid, row: int, columns: list[int]) -> list[str]:
    rows = range(row + 1, min(row + _SAMPLE_ROWS, len(grid)))
    return [grid.text(at, column) for at in rows for column in columns if grid.forms[at, column] >= Form.STORED]
