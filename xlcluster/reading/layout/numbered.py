"""Rows of numbers that are headings: years, or 1, 2, 3…"""

from __future__ import annotations

import re
from enum import Enum, auto

import numpy as np

from xlcluster.reading.cells.answers import TOP_RATING
from xlcluster.reading.cells.forms import Form, Mask, is_meant_as_number, is_word, without_flag
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.vocabulary import IDENTIFIER, PERIOD, ROW_LABEL
from xlcluster.reading.cells.wording import words
from xlcluster.reading.layout.rows import Outline

_YEAR = re.compile(r"(?:18|19|20)\d\d|2100")
_NEAR_A_YEAR = re.compile(r"[12]\d\d\d")
_SAMPLE_ROWS = 30
_LONGEST_COUNT_BY_CHANCE = 4
_LONGEST_STEP = 10  # between the years of a series
_MOST_RATINGS_BY_CHANCE = 5


class Verdict(Enum):
    DATA = auto()
    HEADINGS = auto()
    DOUBTFUL = auto()


def judge_numbers(grid: Grid, row: int, outline: Outline, is_headed: bool) -> Verdict:
    """What the first row of numbers is. `is_headed` if a row above it already names every variable."""
    if only_years(grid, row) and _heads_words(grid, row, outline):
        return Verdict.HEADINGS
    if is_headed:
        return _judge_under_headings(grid, row, outline)
    if are_years(grid, row, outline.numeric):
        return Verdict.HEADINGS
    if row and only_years(grid, row):
        return _judge_under_headings(grid, row, outline)
    return _judge_whole_numbers(grid, row, outline)


def only_years(grid: Grid, row: int) -> bool:
    """Whatever numbers the row holds are years."""
    return all(map(_YEAR.fullmatch, _numbers(grid, row).values()))


def counts_columns(grid: Grid, row: int) -> bool:
    """The row's numbers are 1, 2, 3… or 0, 1, 2…"""
    texts = list(_numbers(grid, row).values())
    return len(texts) > 1 and any(texts == [str(first + step) for step in range(len(texts))] for first in (0, 1))


def are_years(grid: Grid, row: int, numeric: Mask) -> bool:
    """The row's numbers are years, and something sets them apart from the numbers under them."""
    years = {column: text for column, text in _numbers(grid, row).items() if numeric[column]}
    if not years or not all(map(_YEAR.fullmatch, years.values())):
        return False
    steps = np.abs(np.diff([int(year) for year in years.values()]))
    below = _numbers_below(grid, row, list(years))
    if 2 * sum(bool(_YEAR.fullmatch(text)) for text in below) >= len(below):
        return len(steps) > 1 and set(steps) == {1}
    unlike_below = len(grid.columns) > 1 and not any(map(_NEAR_A_YEAR.fullmatch, below))
    is_series = set(steps) in ({1}, {5}, {10}) or (len(steps) > 2 and (steps <= _LONGEST_STEP).all())
    return bool(unlike_below or is_series or _has_heading_word(grid, row, numeric))


def _heads_words(grid: Grid, row: int, outline: Outline) -> bool:
    """The next row has words where the data has numbers, as crops do under years."""
    forms = grid.forms[row + 1]
    return bool(2 * is_word(forms[outline.dense]).sum() > outline.dense.sum() and not is_meant_as_number(forms).any())


def _judge_under_headings(grid: Grid, row: int, outline: Outline) -> Verdict:
    """Data may well begin 1, 2, 3, so here the row must also lack a name of its own."""
    numbers = _numbers(grid, row)
    if counts_columns(grid, row):
        if len(numbers) == 2 or not _lacks_name(grid, row, outline):
            return Verdict.DATA
        return Verdict.DOUBTFUL if _may_be_ratings(grid, row) else Verdict.HEADINGS
    if not only_years(grid, row):
        return Verdict.DATA
    below = [_numbers_below(grid, row, [column]) for column in numbers]
    if any(2 * sum(bool(_YEAR.fullmatch(text)) for text in texts) > len(texts) for texts in below):
        return Verdict.DATA  # a column of years
    unlike_below = [not any(map(_NEAR_A_YEAR.fullmatch, texts)) for texts in below]
    if _lacks_name(grid, row, outline):
        is_series = (np.abs(np.diff([int(year) for year in numbers.values()])) <= _LONGEST_STEP).all()
        return Verdict.HEADINGS if is_series or any(unlike_below) else Verdict.DOUBTFUL
    return Verdict.DOUBTFUL if len(numbers) > 1 and 2 * sum(unlike_below) > len(below) else Verdict.DATA


def _lacks_name(grid: Grid, row: int, outline: Outline) -> bool:
    """Where the rows below have names, this one has nothing, a heading such as `Year`, or a column's letter."""
    labels = np.flatnonzero(outline.used & ~outline.numeric).tolist()
    if not labels:
        return False
    corner = labels[0]
    names = [grid.text(at, corner) for at in _rows_below(grid, row)]
    if 2 * sum(map(bool, names)) <= len(names):
        return False
    label = grid.text(row, corner)
    is_mark = len(label) == 1 and all(len(name) > 2 for name in names if name)
    return not label or is_mark or (_is_heading_word(label) and label not in names)


def _judge_whole_numbers(grid: Grid, row: int, outline: Outline) -> Verdict:
    numbers = _numbers(grid, row)
    if len(numbers) < 2 or not all(text.isdecimal() for text in numbers.values()):
        return Verdict.DATA
    values = [int(text) for text in numbers.values()]
    is_count = counts_columns(grid, row)
    if is_count and _heads_words(grid, row, outline):
        return Verdict.HEADINGS
    if values == sorted(set(values)) and _has_heading_word(grid, row, outline.numeric):
        return Verdict.HEADINGS
    below = _numbers_below(grid, row, list(numbers))
    if not is_count or below[:2] == [str(values[-1] + 1), str(values[-1] + 2)]:  # 1 2 3 over 4 5 6
        return Verdict.DATA
    whole_below = [text.lstrip("-").isdecimal() for text in below]
    if values[0] == 0 and _is_from_pandas(grid, row):
        return Verdict.HEADINGS
    if len(values) == 2:
        return Verdict.DATA
    length = len(values) + bool(is_word(grid.forms[row]).any())
    if length > _LONGEST_COUNT_BY_CHANCE or 2 * sum(whole_below) < len(below):
        return Verdict.DOUBTFUL if _may_be_ratings(grid, row) else Verdict.HEADINGS
    return Verdict.DOUBTFUL if length == _LONGEST_COUNT_BY_CHANCE else Verdict.DATA


def _is_from_pandas(grid: Grid, row: int) -> bool:
    """It numbers the columns of a bare array from 0, and writes a decimal mark in every value."""
    columns = list(_numbers(grid, row))
    rows = [row, *_rows_below(grid, row)]
    is_whole = np.array([[grid.text(at, column).lstrip("-").isdecimal() for column in columns] for at in rows])
    return bool(is_whole[0].all() and not is_whole[1:].any())


def _may_be_ratings(grid: Grid, row: int) -> bool:
    """Someone may have answered 1, 2, 3, 4, 5, if everyone else's answers are on such a scale."""
    columns = list(_numbers(grid, row))
    below = _numbers_below(grid, row, columns)
    if len(columns) > _MOST_RATINGS_BY_CHANCE or not all(text.isdecimal() for text in below):
        return False
    return len(columns) <= max(map(int, below), default=0) <= TOP_RATING


def _has_heading_word(grid: Grid, row: int, numeric: Mask) -> bool:
    """Its corner is blank or says `Country`, unlike the cells below, or a word stands over numbers."""
    below = _rows_below(grid, row)
    corner = int(grid.forms[below].any(axis=0).argmax())
    if is_word(grid.forms[row, numeric]).any():
        return bool(grid.forms[row, corner] < Form.STORED)
    label = grid.text(row, corner)
    names = [grid.text(at, corner) for at in below]
    if not words(label):
        counts = names == [str(number) for number in range(len(below))]
        return counts or (not numeric[corner] and all(names))
    return _is_heading_word(label) and words(label) not in map(words, names)


def _is_heading_word(label: str) -> bool:
    return any(pattern.fullmatch(words(label)) for pattern in (ROW_LABEL, IDENTIFIER, PERIOD))


def _numbers(grid: Grid, row: int) -> dict[int, str]:
    """The row's numbers as they are written, by column."""
    columns = np.flatnonzero(grid.forms[row] >= Form.FLAGGED).tolist()
    return {column: _bare(grid.text(row, column)) for column in columns}


def _bare(text: str) -> str:
    """pandas may write 7 as 7.0."""
    return without_flag(text).removesuffix(".0")


def _rows_below(grid: Grid, row: int) -> range:
    return range(row + 1, min(row + _SAMPLE_ROWS, len(grid)))


def _numbers_below(grid: Grid, row: int, columns: list[int]) -> list[str]:
    rows = _rows_below(grid, row)
    return [_bare(grid.text(at, column)) for at in rows for column in columns if grid.forms[at, column] >= Form.STORED]
