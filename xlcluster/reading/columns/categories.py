"""Codes such as 1 for retail and 2 for wholesale, which are not amounts."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from xlcluster.reading.cells.grid import Values, distinct

_FEWEST_ROWS = 20  # in fewer, a measurement may have only three values by chance
_MOST_CODES = 3
_SMALL = 10
_YEARS = range(1900, 2101)
_FEWEST_RATINGS = 3
_FEWEST_YES_OR_NO = 5


def find_categories(numbers: Mapping[int, Values]) -> set[int]:
    """The columns of two or three small whole numbers or years, if others are measurements and they are not ratings."""
    scales = {column: scale for column, values in numbers.items() if (scale := _small_whole_numbers(values))}
    codes = {
        column
        for column, scale in scales.items()
        if 1 < len(scale) <= _MOST_CODES and len(numbers[column]) >= _FEWEST_ROWS and not _is_rating(column, scales)
    }
    codes |= {column for column, values in numbers.items() if _is_few_years(values)}
    others = (values for column, values in numbers.items() if column not in scales)
    return codes if codes and any(len(distinct(values)) > _MOST_CODES for values in others) else set()


def _is_few_years(values: Values) -> bool:
    """Such as the waves of a survey. Once scaled, they would split the rows as sharply as any code."""
    if len(values) < _FEWEST_ROWS or ((values < _YEARS.start) | (values >= _YEARS.stop)).any():
        return False
    years = distinct(values)
    return 1 < len(years) <= _MOST_CODES and bool((years == np.round(years)).all())


def _small_whole_numbers(values: Values) -> tuple[float, ...]:
    """The column's different values in order, if it has no others."""
    if (np.abs(values) > _SMALL).any():
        return ()
    known = distinct(values)
    return tuple(known.tolist()) if (known == np.round(known)).all() else ()


def _is_rating(column: int, scales: Mapping[int, tuple[float, ...]]) -> bool:
    """A questionnaire puts several answers on one scale side by side, and few may use all of it."""
    block = [scales[column]]
    for step in (-1, 1):
        at = column + step
        while at in scales:
            block.append(scales[at])
            at += step
    own = scales[column]
    if len(own) == 2 and own[-1] <= 2:
        return block.count(own) >= _FEWEST_YES_OR_NO
    alike = [scale for scale in block[1:] if len(scale) > 2 and (scale[0] == own[0] or scale[-1] == own[-1])]
    return 1 + len(alike) >= _FEWEST_RATINGS
