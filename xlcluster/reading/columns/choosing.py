"""The columns that the user names: by heading, by number, or as `FIRST..LAST`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.language import InputError
from xlcluster.reading.cells.grid import grid_of_numbers
from xlcluster.reading.cells.wording import position_of, quoted, some_quoted, split_list
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.options import ReadOptions
from xlcluster.table import Table


@dataclass(frozen=True, kw_only=True)
class Choices:
    names: int | None
    classes: int | None
    start: int | None
    variables: dict[int, bool] | None  # in order; True if named by itself, and not as part of a range
    excluded: frozenset[int]
    describing: frozenset[int]
    categories: frozenset[int] = frozenset()

    @property
    def reserved(self) -> set[int]:
        """The columns that are to be read as text."""
        return {column for column in (self.names, self.classes, self.start) if column is not None}


def choices_of(frame: Frame, options: ReadOptions, start_column: str | None) -> Choices:
    def find(name: object) -> int | None:
        return None if name is None else _column(frame, name)

    choices = Choices(
        names=find(options.name_column),
        classes=find(options.class_column),
        start=find(start_column),
        variables=None if options.columns is None else _variables(frame, options.columns),
        excluded=frozenset(column for span in _spans(frame, options.exclude or ()) for column in span),
        describing=frozenset(column for span in _spans(frame, options.describe_by or ()) for column in span),
        categories=frozenset(column for span in _spans(frame, options.named_categories or ()) for column in span),
    )
    for column, is_named in (choices.variables or {}).items():
        if is_named and column in choices.reserved | choices.describing:
            raise InputError("reading.column_twice", name=quoted(frame.headings[column]))
    return choices


def find_variables(table: Table, wanted: Sequence[object] | str, option: str) -> list[int]:
    """The places among a table's variables of those that an option lists."""
    headings = tuple(report.heading for report in table.columns) or table.variables
    frame = Frame(body=grid_of_numbers(np.zeros((1, len(headings)))), headings=headings)
    found: list[int] = []
    for span in _spans(frame, wanted):
        listed = [headings[column] for column in span if headings[column] in table.variables]
        if not listed:
            raise InputError("reading.not_a_variable", option=option, name=quoted(headings[span[0]]))
        found += map(table.variables.index, listed)
    return found


def _variables(frame: Frame, wanted: Sequence[object] | str) -> dict[int, bool]:
    variables: dict[int, bool] = {}
    for span in _spans(frame, wanted):
        for column in span:
            if column in variables:
                raise InputError("reading.column_twice", name=quoted(frame.headings[column]))
            variables[column] = len(span) == 1
    return variables


def _spans(frame: Frame, wanted: Sequence[object] | str) -> list[range]:
    """The columns that each item of a list stands for."""
    known = [*frame.headings, *(part for parts in frame.heading_parts for part in parts)]
    commas = max(heading.count(",") for heading in known)
    items = split_list(wanted, lambda item: bool(_matches(frame, item) or _range(frame, item)), 2 * commas)
    spans = []
    for item in items:
        span = None if _matches(frame, item) else _range(frame, item)
        if span is None:
            column = _column(frame, item)
            span = range(column, column + 1)
        spans.append(span)
    return spans


def _range(frame: Frame, item: str) -> range | None:
    """Headings may hold dots of their own, so every pair of dots is tried."""
    for dots in re.finditer(r"(?=\.\.)", item):
        ends = item[: dots.start()], item[dots.start() + 2 :]
        if all(end.strip() and _matches(frame, end) for end in ends):
            first, last = (_column(frame, end) for end in ends)
            step = 1 if first <= last else -1
            return range(first, last + step, step)
    return None


def _column(frame: Frame, name: object) -> int:
    matches = _matches(frame, name)
    if not matches:
        raise InputError("reading.unknown_column", name=quoted(name), choices=some_quoted(frame.headings, 30))
    if len(matches) > 1:
        choices = some_quoted(frame.headings[column] for column in matches)
        raise InputError("reading.ambiguous_column", name=quoted(name), choices=choices)
    return matches[0]


def _matches(frame: Frame, name: object) -> list[int]:
    """By whole heading, or else by one of the rows that it was joined from, or else by number."""
    if (column := position_of(name, frame.headings)) is not None:
        return [column]
    if columns := [at for at, parts in enumerate(frame.heading_parts) if position_of(name, parts) is not None]:
        return columns
    numbers = [str(number + 1) for number in range(len(frame.headings))]
    return [numbers.index(str(name).strip())] if str(name).strip() in numbers else []
