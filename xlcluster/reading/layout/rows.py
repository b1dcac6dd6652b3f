"""Which rows of a grid are records, and which are titles or notes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.language import InputError
from xlcluster.reading.cells.forms import Form, Mask, any_by_column, any_by_row, is_meant_as_number, is_present, is_word
from xlcluster.reading.cells.grid import Grid, Positions
from xlcluster.reading.cells.vocabulary import REMARK
from xlcluster.reading.cells.wording import folded

_LONGEST_NAME_IN_WORDS = 4


@dataclass(frozen=True, kw_only=True)
class Outline:
    numeric: Mask  # the columns that mostly hold numbers
    dense: Mask  # those of them that hold more than a stray one
    used: Mask  # the columns in which any record has something
    records: Positions  # the rows that are surely data: mostly numbers, and not much sparser than the rest


def outline_of(grid: Grid) -> Outline:
    """In a grid with no numbers, such as a survey's, the words stand in for them."""
    numbers = is_meant_as_number(grid.forms)
    words = is_word(grid.forms)
    if not numbers.any():
        numbers = is_present(grid.forms)
        words = np.zeros_like(words)
    has_numbers = any_by_row(numbers)
    if not has_numbers.any():
        raise InputError("reading.no_numbers")
    filled = np.count_nonzero(grid.forms, axis=1)
    full = has_numbers & (2 * filled > np.median(filled[has_numbers]))
    counts = (numbers & full[:, None]).sum(axis=0)
    numeric = counts >= np.maximum((words & full[:, None]).sum(axis=0), 1)
    if not numeric.any():
        numeric = any_by_column(numbers)
    balance = numbers[:, numeric].sum(axis=1) - words[:, numeric].sum(axis=1)
    records = np.flatnonzero(full & (balance >= min(1, balance[full].max())))
    first = next((at for at, row in enumerate(records) if not is_remark(grid, int(row))), 0)
    last = next((at for at in range(len(records), 0, -1) if not is_remark(grid, records[at - 1])), len(records))
    return Outline(
        numeric=numeric,
        dense=numeric & (2 * counts >= counts[numeric].max()),
        used=any_by_column(grid.forms[records[first:last]]),
        records=records[first:last],
    )


def is_remark(grid: Grid, row: int) -> bool:
    """Such as `Source: IBGE`, `# exported today` or `Year:`."""
    return bool(REMARK.match(folded(grid.label(row))))


def last_row_of_data(grid: Grid, outline: Outline) -> int:
    """Incomplete or mistyped rows after the last sure record are still data. What follows them is notes."""
    last = int(outline.records[-1])
    while last + 1 < len(grid) and _continues_data(grid, last + 1, outline):
        last += 1
    return last


def _continues_data(grid: Grid, row: int, outline: Outline) -> bool:
    if is_remark(grid, row):
        return False
    forms = grid.forms[row, outline.numeric]
    if forms.any() and not is_word(forms).any():
        return True
    filled = np.count_nonzero(grid.forms[row])
    if (forms >= Form.MISTYPED).any() and (2 * filled > outline.used.sum() or not grid.follows_gap(row)):
        return True
    cut_short = grid.ends is not None and grid.ends[row] < grid.ends[row - 1]
    is_lone_word = filled == 1 and forms.any() and outline.used.sum() > 1
    return not (grid.follows_gap(row) or cut_short or is_lone_word or is_prose(grid, row))


def is_prose(grid: Grid, row: int) -> bool:
    texts = list(filter(None, grid.row_texts(row)))
    is_long = len(texts) == 1 and len(texts[0].split()) > _LONGEST_NAME_IN_WORDS
    return is_long or ": " in texts[0] or texts[0].startswith(("*", "(", "©"))
