"""How each column was read, as data and as a table for the terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from xlcluster.language import Language
from xlcluster.reading.cells.grid import Values
from xlcluster.reading.columns.choosing import Choices
from xlcluster.reading.columns.roles import Roles
from xlcluster.reading.layout.frame import Frame
from xlcluster.table import ColumnReport, Role, Table

_MOST_LISTED_SINGLY = 12
_FEWEST_IN_GROUP = 3
_ALIKE = 2  # a group's range is at most so many times that of its narrowest column
_LONGEST_HEADING = 40


def column_reports(
    frame: Frame, choices: Choices, roles: Roles, numbers: Mapping[int, Values]
) -> tuple[ColumnReport, ...]:
    """`numbers` has the kept rows of each numeric column."""
    role_of: dict[int | None, Role] = dict.fromkeys(roles.variables, Role.VARIABLE)
    role_of |= {choices.start: Role.START, choices.classes: Role.CLASSES, roles.names: Role.NAMES}
    reports = []
    for column, heading in enumerate(frame.headings):
        values = numbers.get(column)
        has_range = values is not None and not np.isnan(values).all()
        reports.append(
            ColumnReport(
                heading=heading,
                role=role_of.get(column, Role.LEFT_OUT),
                range=_range(numbers[column]) if has_range else None,
                reason=roles.left_out.get(column),
            )
        )
    return tuple(reports)


def describe_reading(table: Table, language: Language) -> list[str]:
    """Aligned lines that give every column's role and range. There are none for a table built by hand."""
    if not table.columns:
        return []
    rows = [[language(f"reading.report.{title}") for title in ("column", "role", "range")]]
    rows += [_row(group, language) for group in _groups(table.columns)]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _range(values: Values) -> tuple[float, float]:
    return float(np.nanmin(values)), float(np.nanmax(values))


def _groups(columns: Sequence[ColumnReport]) -> list[list[ColumnReport]]:
    """In a wide table, like neighbours share a line. A variable that could outweigh them gets its own."""
    groups: list[list[ColumnReport]] = []
    for column in columns:
        if groups and len(columns) > _MOST_LISTED_SINGLY and _belongs(column, groups[-1]):
            groups[-1].append(column)
        else:
            groups.append([column])
    lines = []
    for group in groups:
        lines += [group] if len(group) >= _FEWEST_IN_GROUP else [[column] for column in group]
    return lines


def _belongs(column: ColumnReport, group: list[ColumnReport]) -> bool:
    if (column.role, column.reason) != (group[0].role, group[0].reason):
        return False
    if column.role is not Role.VARIABLE:
        return True
    if not (column.range and group[0].range):  # variables in words have none
        return column.range == group[0].range
    lows, highs = np.array([member.range for member in (*group, column)]).T
    return bool(highs.max() - lows.min() <= _ALIKE * (highs - lows).min())


def _row(group: list[ColumnReport], language: Language) -> list[str]:
    first = group[0]
    heading = _shortened(first.heading, _LONGEST_HEADING)
    if len(group) > 1:
        ends = (_shortened(column.heading, _LONGEST_HEADING // 2) for column in (first, group[-1]))
        heading = f"{'..'.join(ends)} ({len(group)})"
    role = language(f"reading.role.{first.role}")
    if first.reason:
        role += ": " + language(f"reading.reason.{first.reason}")
    limits = [limit for column in group for limit in column.range or ()]
    return [heading, role, range_words(limits, language)]


def range_words(limits: Sequence[float], language: Language) -> str:
    if not limits:
        return ""
    low = _number(min(limits), language)
    high = _number(max(limits), language)
    return low if low == high else language("reading.report.from_to", low=low, high=high)


def _number(value: float, language: Language) -> str:
    """With all its digits before the mark, so that a large number looks large."""
    whole_digits = len(f"{abs(value):.0f}")
    return language.number(value, whole_digits if 6 < whole_digits < 20 else 6)


def _shortened(heading: str, most: int) -> str:
    """Questions often differ only at the end, so the middle goes."""
    if len(heading) <= most:
        return heading
    return f"{heading[: most // 2]}…{heading[1 - most // 2 :]}"
