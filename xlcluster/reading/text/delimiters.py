"""Which separator a text uses."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from xlcluster.reading.cells.forms import Form, forms_of

MARKS = ("\t", ";", "|", ",")
SPACES = " "
ALIGNED = "  "  # two or more spaces, so that a name may hold one
TABS = "\t\t"  # one or more tabs
ONE_COLUMN = "\x1f"
_WIDE_GAP = re.compile(r"[ \t]{2,}|\t")
_REPEATED_TABS = re.compile(r"\t\t+")
_SAMPLE_LINES = 150
_SAMPLE_WIDTH = 4000


class _Fit(NamedTuple):
    rows: int = 0  # that hold a number and have the usual width
    first: int = _SAMPLE_LINES  # the first line that holds a number
    header_agrees: bool = False
    digits: int = 0  # in those rows' numbers and dates


def split_lines(lines: Iterable[str], delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    elif delimiter == ALIGNED:
        lines = (_WIDE_GAP.sub("\t", line.strip()) for line in lines)
    elif delimiter == TABS:
        lines = map(_with_single_tabs, lines)
    mark = "\t" if delimiter in (ALIGNED, TABS) else delimiter
    return csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=strict)


def find_delimiter(lines: list[str], decimal: str | None) -> str:
    """The one that splits the header like the rows, then evenly, then so as to leave the most numbers whole."""
    sample = [line[:_SAMPLE_WIDTH] for line in islice(filter(str.strip, lines), _SAMPLE_LINES)]
    even = [mark for mark in MARKS if _splits_evenly(sample, mark)]
    candidates = list(MARKS) if even else [*MARKS, SPACES, ALIGNED, ONE_COLUMN]
    if decimal == ",":
        candidates.sort(key=",".__eq__)
    fits = {delimiter: _fit(sample, delimiter) for delimiter in candidates}
    most_rows = max(fit.rows for fit in fits.values())
    if not most_rows:  # there are no numbers to go by
        candidates.sort(key=lambda mark: -sum(mark in line for line in sample) if mark in MARKS else 0)

    def score(delimiter: str) -> tuple[int, bool, int]:
        fit = fits[delimiter]
        # A line is no header if another mark finds data in it.
        is_late = any(fits[mark].first < fit.first and fits[mark].digits > fit.digits for mark in MARKS)
        agrees = fit.header_agrees and 2 * fit.rows > most_rows and not is_late
        is_even = delimiter in even and 2 * fit.rows >= most_rows
        return agrees * (2 if delimiter in MARKS else 1), is_even, fit.digits

    best = max(candidates, key=score)
    return TABS if best == "\t" and _tabs_only_align(lines) else best


def _splits_evenly(sample: list[str], mark: str) -> bool:
    """Most rows have the same number of fields, and the mark is not merely a part of numbers or of names."""
    try:
        rows = list(split_lines(sample, mark))
    except csv.Error:
        return False
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return False
    width, count = widths.most_common(1)[0]
    if count < 2 or 2 * count <= len(rows):
        return False
    first = next(row for row in rows if len(row) == width)
    in_numbers = sum(mark == "," and left[-1:].isdigit() and right[:1].isdigit() for left, right in pairwise(first))
    if first is rows[0]:
        return in_numbers < width - 1  # not 1,5 2,5
    # The rows above are titles, or else they are the headings of rows such as: Silva, Ana   1,5
    return not in_numbers and (width > 2 or not re.search(r"\d", "".join(first)))


def _fit(sample: list[str], delimiter: str) -> _Fit:
    if delimiter != ONE_COLUMN and not any(delimiter in line for line in sample):
        return _Fit()
    rows = [[cell.strip() for cell in next(split_lines([line], delimiter), [])] for line in sample]
    forms = iter(forms_of([cell for row in rows for cell in row]).tolist())
    least = Form.FLAGGED if delimiter in MARKS else Form.STORED  # "5 b" may be two fields parted by a space
    with_numbers = {}
    for position, row in enumerate(rows):
        cells = list(zip(row, forms, strict=False))
        if (len(row) > 1 or delimiter == ONE_COLUMN) and any(form >= least for _, form in cells):
            with_numbers[position] = [cell for cell, form in cells if form >= least or form == Form.DATE]
    if not with_numbers:
        return _Fit()
    widths = [len(rows[position]) for position in with_numbers]
    width = Counter(widths).most_common(1)[0][0]
    is_triangle = len(widths) > 1 and {after - before for before, after in pairwise(widths)} in ({1}, {-1})
    usual = [position for position in with_numbers if is_triangle or len(rows[position]) == width]
    first = min(with_numbers)
    whole = "".join(cell for position in usual for cell in with_numbers[position])
    return _Fit(
        rows=len(usual),
        first=first,
        header_agrees=first > 0 and len(rows[first - 1]) in (width, max(width - 1, 2)),
        digits=sum(map(whole.count, "0123456789")),
    )


def _with_single_tabs(line: str) -> str:
    return _REPEATED_TABS.sub("\t", line.rstrip())


def _tabs_only_align(lines: list[str]) -> bool:
    """The rows differ in length as written, and not once doubled tabs are one. Empty cells do the opposite."""
    written: set[int] = set()
    single: set[int] = set()
    for line in lines:
        if "\t" in line.strip():
            written.add(line.count("\t"))
            single.add(_with_single_tabs(line).count("\t"))
            if len(single) > 1:
                return False
    return len(written) > 1
