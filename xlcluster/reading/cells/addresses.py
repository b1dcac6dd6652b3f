"""Cell addresses, as in `--range B3:F40`. Rows and columns count from 1."""

from __future__ import annotations

import re
import sys
from typing import NamedTuple

from xlcluster.language import InputError

_CORNER = r"([A-Z]{1,3})?([1-9][0-9]{0,8})?"
_RANGE = re.compile(f"{_CORNER}:{_CORNER}")


class Bounds(NamedTuple):
    top: int = 1
    left: int = 1
    bottom: int = sys.maxsize
    right: int = sys.maxsize


def column_number(letters: str) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number


def address(row: int, column: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"


def parse_bounds(text: str | None) -> Bounds:
    """An end that is left open, as in `B:D` or `B3:D`, runs to the edge."""
    whole = Bounds()
    if text is None:
        return whole
    match = _RANGE.fullmatch(re.sub(r"[\s$]", "", str(text)).upper())
    if not match or not (match[1] or match[2]) or not (match[3] or match[4]):
        raise InputError("reading.bad_range", value=text)
    top, bottom = sorted((int(match[2] or whole.top), int(match[4] or whole.bottom)))
    left, right = sorted((column_number(match[1] or "A"), column_number(match[3] or "") or whole.right))
    return Bounds(top, left, bottom, right)
