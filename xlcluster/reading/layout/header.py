"""Which rows hold the headings."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from xlcluster.language import InputError
from xlcluster.reading.cells.forms import Form, is_meant_as_number, is_word
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.vocabulary import UNIT
from xlcluster.reading.cells.wording import folded
from xlcluster.reading.layout.numbered import Verdict, are_years, counts_columns, judge_numbers, only_years
from xlcluster.reading.layout.rows import Outline, is_prose, is_remark

_MOST_TITLE_ROWS = 200
_MOST_NUMBERED_ROWS = 3


class _Header(NamedTuple):
    rows: range  # the data begins at its `stop`, even when it is empty
    main: int  # the row that names the most columns
    doubtful: bool = False  # the row after it may be headings too


def find_header(grid: Grid, outline: Outline, count: int | None) -> range:
    """The rows of headings. The data begins at the range's `stop`. `count` is the user's `--header-rows`."""
    header = _guess(grid, outline)
    if count is not None:
        return _with_count(grid, outline, header, count)
    if header.doubtful:
        raise InputError(
            "reading.doubtful_header",
            row=int(grid.rows[header.rows.stop]),
            as_headings=len(header.rows) + 1,
            as_data=len(header.rows),
        )
    return header.rows


def top_of_headings(grid: Grid, row: int) -> int:
    """The first of the rows that head the columns together with this one."""
    while row and _spans_columns(grid, row - 1):
        row -= 1
    return row


def _spans_columns(grid: Grid, row: int) -> bool:
    """The row may head the one below it: it touches it, is no title or note, and holds no data."""
    if grid.follows_gap(row + 1) or is_remark(grid, row) or is_prose(grid, row):
        return False
    if grid.ends is not None and grid.ends[row] > grid.ends[row + 1]:  # a title with commas in it
        return False
    return bool(grid.forms[row, 1:].any()) and (only_years(grid, row) or counts_columns(grid, row))


def _guess(grid: Grid, outline: Outline) -> _Header:
    numbered: list[int] = []
    for first in outline.records[: _MOST_NUMBERED_ROWS + 1].tolist():
        main = _main_row(grid, outline, first, numbered)
        is_headed = main is not None and bool(grid.forms[main, outline.dense].all())
        is_last = first == outline.records[-1]
        verdict = Verdict.DATA if is_last else judge_numbers(grid, first, outline, is_headed)
        if verdict is not Verdict.HEADINGS:
            break
        numbered.append(first)
    doubtful = verdict is Verdict.DOUBTFUL
    if main is None:
        while first and (grid.forms[first - 1, outline.numeric] >= Form.MISTYPED).any():
            first -= 1
        return _Header(range(first, first), main=first, doubtful=doubtful)
    end = max([main, *numbered]) + 1
    while end < first and _is_subheading(grid, end, outline):
        end += 1
    return _Header(range(top_of_headings(grid, main), end), main=main, doubtful=doubtful and end == first)


def _with_count(grid: Grid, outline: Outline, header: _Header, count: int) -> range:
    """Counts from the first row of headings, so titles above them are still skipped."""
    top = header.rows.start
    if not header.rows and count:
        top = top_of_headings(grid, top)
    elif count < len(header.rows):
        end = header.rows.stop
        while end - top > count and is_meant_as_number(grid.forms[end - 1]).any():
            end -= 1  # these numbers are data after all
        top = max(top, min(header.main, end - count))
    rows = range(top, top + count)
    if rows.stop > outline.records[-1]:
        raise InputError("reading.header_too_deep", count=count)
    last = rows.stop - 1
    takes_data = last >= header.rows.stop and not (only_years(grid, last) or counts_columns(grid, last))
    if header.rows and top and takes_data:  # the user may have counted the titles
        raise InputError("reading.header_takes_data", count=count, first=int(grid.rows[top]), row=int(grid.rows[last]))
    return rows


def _main_row(grid: Grid, outline: Outline, first_record: int, numbered: list[int]) -> int | None:
    above = range(max(first_record - _MOST_TITLE_ROWS, 0), first_record)
    scores = {row: _score(grid, row, outline) for row in above if row in numbered or _may_name(grid, row, outline)}
    main = max(reversed(scores), key=scores.__getitem__, default=None)
    if main is None or (2 * scores[main] < outline.used.sum() - 0.5 and not numbered):
        return None
    # Of two equal rows that touch, the lower may be data with words for numbers: reading it will say so.
    while scores.get(main - 1) == scores[main] and not grid.follows_gap(main) and not is_prose(grid, main - 1):
        main -= 1
    return main


def _may_name(grid: Grid, row: int, outline: Outline) -> bool:
    forms = grid.forms[row]
    numbers = is_meant_as_number(forms) & outline.numeric
    if numbers.any() and numbers.sum() >= is_word(forms[outline.numeric]).sum() and not are_years(grid, row, numbers):
        return False
    is_short = grid.ends is not None and grid.ends[row] < grid.ends[outline.records[0]]  # as R writes headings
    only_gaps = (forms[outline.numeric] == Form.MISSING).all() or not (is_short or forms[outline.numeric].any())
    return bool((forms[outline.used] > Form.MISSING).any() and not only_gaps)


def _score(grid: Grid, row: int, outline: Outline) -> float:
    """How many of the table's columns the row would name, less a little for each doubt."""
    forms = grid.forms[row]
    named = np.flatnonzero(outline.used & (forms != Form.BLANK)).tolist()
    repeats = len({grid.text(row, column) for column in named}) < len(named)
    overhangs = bool(forms[np.flatnonzero(outline.used)[-1] + 1 :].any())
    doubts = is_remark(grid, row) + _are_units(grid, row, outline) + repeats + overhangs
    return len(named) - 0.2 * doubts


def _is_subheading(grid: Grid, row: int, outline: Outline) -> bool:
    """A row of units, questions or other words, where the data has numbers."""
    forms = grid.forms[row]
    if _are_units(grid, row, outline):
        return True
    labels = forms[outline.used & ~outline.numeric]
    is_unnamed = bool(labels.size and not labels.any())
    if is_meant_as_number(forms[outline.numeric]).any():
        return is_unnamed and only_years(grid, row) and are_years(grid, row, outline.numeric)
    worded = np.flatnonzero(outline.numeric & is_word(forms)).tolist()
    if not worded or is_remark(grid, row):
        return False
    return is_unnamed or len({grid.text(row, column) for column in worded}) > 1


def _are_units(grid: Grid, row: int, outline: Outline) -> bool:
    forms = grid.forms[row]
    if is_meant_as_number(forms).any():
        return False
    cells = [folded(grid.text(row, int(column))) for column in np.flatnonzero(outline.numeric & (forms > Form.MISSING))]
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in cells) > len(cells)
