"""Cell addresses, as in `--range B3:F40`. Rows and columns count from 1.

openpyxl is slow to import, and most files are read without naming a cell, so it is imported on use.
"""

from __future__ import annotations

import re
import sys
from typing import NamedTuple

from xlcluster.language import InputError

_CORNER = r"([A-Z]{1,3})?([1-9][0-9]{0,8})?"
_RANGE = re.compile(f"{_CORNER}:{_CORNER}")
_LAST_LETTERED_COLUMN = 18_278  # ZZZ


class Bounds(NamedTuple):
    """The cells to read, both ends included."""

    top: int = 1
    left: int = 1
    bottom: int = sys.maxsize
    right: int = sys.maxsize


EVERYTHING = Bounds()


def address(row: int, column: int) -> str:
    from openpyxl.utils import get_column_letter

    return f"{get_column_letter(min(int(column), _LAST_LETTERED_COLUMN))}{row}"


def parse_bounds(text: str | None) -> Bounds:
    """An end that is left open, as in `B:D` or `B3:D`, runs to the edge."""
    if text is None:
        return EVERYTHING
    from openpyxl.utils import column_index_from_string

    match = _RANGE.fullmatch(re.sub(r"[\s$]", "", text).upper())
    if not match or not (match[1] or match[2]) or not (match[3] or match[4]):
        raise InputError("reading.bad_range", value=text)
    rows = [int(match[2] or EVERYTHING.top), int(match[4] or EVERYTHING.bottom)]
    columns = [
        column_index_from_string(match[1]) if match[1] else EVERYTHING.left,
        column_index_from_string(match[3]) if match[3] else EVERYTHING.right,
    ]
    return Bounds(top=min(rows), left=min(columns), bottom=max(rows), right=max(columns))
