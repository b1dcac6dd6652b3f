"""Which separator a text uses."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from xlcluster.reading.cells.forms import Form, forms_of

SPACES, ALIGNED, ONE_COLUMN = " ", "  ", "\x1f"
MARKS = ("\t", ";", "|", ",")
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")
_SAMPLE_LINES, _SAMPLE_WIDTH = 150, 4000


class _Fit(NamedTuple):
    rows: int = 0  # that hold a number and have the usual width
    first: int = _SAMPLE_LINES  # the first line that holds a number
    header_agrees: bool = False
    digits: int = 0  # in those rows' numbers and dates


def split_lines(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    elif delimiter == ALIGNED:
        lines, delimiter = (_WIDE_GAP.sub("\t", line.strip()) for line in lines), "\t"
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def find_delimiter(lines: Iterable[str], decimal: str | None) -> str:
    """The one that splits the header like the rows, and then the one that leaves the most numbers whole."""
    sample = [line[:_SAMPLE_WIDTH] for line in islice(filter(str.strip, lines), _SAMPLE_LINES)]
    candidates = [*MARKS, SPACES, ALIGNED, ONE_COLUMN]
    if decimal == ",":
        candidates.sort(key=",".__eq__)
    fits = {delimiter: _fit(sample, delimiter) for delimiter in candidates}
    most_rows = max(fit.rows for fit in fits.values())

    def score(delimiter: str) -> tuple[int, int]:
        fit = fits[delimiter]
        # A line is no header if another mark finds data in it.
        is_late = any(fits[mark].first < fit.first and fits[mark].digits > fit.digits for mark in MARKS)
        agrees = fit.header_agrees and 2 * fit.rows > most_rows and not is_late
        return agrees * (2 if delimiter in MARKS else 1), fit.digits

    return max(candidates, key=score)


def _fit(sample: list[str], delimiter: str) -> _Fit:
    if delimiter != ONE_COLUMN and not any(delimiter in line for line in sample):
        return _Fit()
    rows = [[cell.strip() for cell in next(split_lines([line], delimiter), [])] for line in sample]
    forms = iter(forms_of([cell for row in rows for cell in row]).tolist())
    with_numbers = {}
    for position, row in enumerate(rows):
        cells = list(zip(row, forms, strict=False))
        if (len(row) > 1 or delimiter == ONE_COLUMN) and any(form >= Form.STORED for _, form in cells):
            with_numbers[position] = [cell for cell, form in cells if form >= Form.STORED or form == Form.DATE]
    if not with_numbers:
        return _Fit()
    width = Counter(len(rows[position]) for position in with_numbers).most_common(1)[0][0]
    usual = [position for position in with_numbers if len(rows[position]) == width]
    above = min(with_numbers) - 1
    agrees = above >= 0 and len(rows[above]) in (width, max(width - 1, 2))
    whole = "".join(cell for position in usual for cell in with_numbers[position])
    return _Fit(len(usual), above + 1, agrees, sum(map(whole.count, "0123456789")))
