"""Several rows of headings to one name for each column."""

from __future__ import annotations

import re
from collections.abc import Iterable

from xlcluster.reading.cells.wording import words

_COLUMN_NUMBER = re.compile(r"\(?\d{1,3}\)?|\w|")
_MOST_WORDS_SHARED = 2


def heading_parts(rows: list[list[str]]) -> list[tuple[str, ...]]:
    """For each column, what the rows say of it, from the top down. `rows` are equally long."""
    if len(rows) == 1:
        return [(text,) if text else () for text in rows[0]]
    rows = [row for row in rows if not _is_for_machines(row)] or rows
    rows = [_without_title(row) for row in rows[:-1]] + rows[-1:]
    if len(rows) > 1 and _numbers_the_columns(rows[-1]):
        upper = heading_parts(rows[:-1])
        if len(set(upper)) == len(upper):
            return upper
    return [distinct_parts(column) for column in zip(*_spread(rows), strict=True)]


def distinct_parts(texts: Iterable[str]) -> tuple[str, ...]:
    """`StartDate` over `Start Date` says it once."""
    parts: dict[str, str] = {}
    for text in filter(None, texts):
        parts.setdefault(words(text) or text, text)
    return tuple(parts.values())


def _is_for_machines(row: list[str]) -> bool:
    """Such as Qualtrics' {"ImportId":"QID1"}."""
    return all(text.startswith("{") for text in row if text)


def _numbers_the_columns(row: list[str]) -> bool:
    return all(map(_COLUMN_NUMBER.fullmatch, row)) and any(text.strip("()") == "2" for text in row)


def _without_title(row: list[str]) -> list[str]:
    """A long phrase over all the data would only lengthen every name alike."""
    if len(row) > 2 and not any(row[2:]) and len(row[1].split()) > _MOST_WORDS_SHARED:
        return [row[0], "", *row[2:]]
    return row


def _spread(rows: list[list[str]]) -> list[list[str]]:
    """A merged heading is stored in its first cell, and reaches right until a row above or itself says otherwise."""
    spread = [list(row) for row in rows]
    for column in range(1, len(rows[0])):
        for depth, row in enumerate(rows):
            both_continue = all(any(lower[at] for lower in spread[depth + 1 :]) for at in (column - 1, column))
            if row[column] or not both_continue:
                break
            spread[depth][column] = spread[depth][column - 1]
    return spread
