"""What each column holds. A kind is the reason why the column is no variable, or None for a measurement."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np

from xlcluster.reading.cells.forms import Form
from xlcluster.reading.cells.grid import Values
from xlcluster.reading.columns.categories import find_categories
from xlcluster.reading.columns.identifiers import is_compact_date, is_earlier_clustering, is_identifier
from xlcluster.reading.layout.frame import Frame
from xlcluster.table import Reason

Kinds = list[Reason | None]


def kinds_by_form(frame: Frame) -> Kinds:
    """Before any number is read."""
    return [_kind_by_form(frame, column) for column in range(len(frame.headings))]


def with_identifiers(frame: Frame, kinds: Kinds, numbers: Mapping[int, Values]) -> Kinds:
    """`numbers` has the columns that could be read."""
    kinds = list(kinds)
    if frame.has_row_names:
        kinds[0] = Reason.IDENTIFIER
    if frame.verbatim:
        return kinds
    numeric = [column for column, kind in enumerate(kinds) if kind is None]
    for column in numeric:
        if is_compact_date(frame, column):
            kinds[column] = Reason.DATE
        elif is_identifier(frame, column, numbers.get(column), others=len(numeric) - 1):
            kinds[column] = Reason.IDENTIFIER
    return kinds


def with_categories(frame: Frame, kinds: Kinds, numbers: Mapping[int, Values], ratings: Collection[int]) -> Kinds:
    """`ratings` are known to be answers on a scale."""
    if frame.verbatim:
        return kinds
    amounts = {column: values for column, values in numbers.items() if kinds[column] is None}
    categories = find_categories(amounts)
    clusterings = {column for column, values in amounts.items() if is_earlier_clustering(frame, column, values)}
    if len(clusterings) == 1 < len(amounts):  # several, such as Segment 1 to Segment 4, are more likely counts
        categories |= clusterings
    return [Reason.CATEGORY if at in categories and at not in ratings else kind for at, kind in enumerate(kinds)]


def _kind_by_form(frame: Frame, column: int) -> Reason | None:
    counts = np.bincount(frame.body.forms[:, column], minlength=len(Form))
    near_misses = counts[Form.MISTYPED] + counts[Form.FLAGGED]
    numbers = counts[Form.BROKEN :].sum() - counts[Form.FLAGGED]
    others = counts[Form.TEXT] + counts[Form.DATE]
    filled = numbers + near_misses + others
    if not filled:
        return Reason.EMPTY
    is_unheaded = frame.has_header and not frame.verbatim and column in frame.invented
    if is_unheaded and 2 * (filled + counts[Form.MISSING]) < len(frame.body):
        return Reason.STRAY
    # Typos side with the numbers, so that they are reported and do not turn the column into text.
    if numbers and numbers + near_misses >= others:
        return None
    return Reason.DATE if counts[Form.DATE] > counts[Form.TEXT] + near_misses else Reason.TEXT
