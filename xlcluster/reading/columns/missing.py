"""Gaps in the variables: `--missing-code`, and what `--missing` does with them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.language import InputError, Message, some
from xlcluster.reading.cells.answers import TOP_RATING
from xlcluster.reading.cells.forms import Form, Mask, any_by_row, is_dash
from xlcluster.reading.cells.grid import Grid, Values, distinct
from xlcluster.reading.cells.wording import folded, quoted
from xlcluster.reading.layout.frame import Frame

_USUAL_CODES = (-999, -99, -9, 98, 99, 999, 9999)


@dataclass(frozen=True)
class MissingCodes:
    numbers: frozenset[float]
    words: frozenset[str]  # folded


def parse_codes(given: Sequence[str | float] | str | float | None) -> MissingCodes:
    if isinstance(given, str):
        given = given.split(",")
    numbers = set()
    words = set()
    for code in given if isinstance(given, Sequence) else [] if given is None else [given]:
        try:
            numbers.add(float(code))
        except ValueError:
            words.add(folded(str(code)))
    return MissingCodes(frozenset(numbers), frozenset(words - {""}))


def suspected_code(values: Values) -> int | None:
    """A 99 among ratings."""
    if not np.isin(values[np.abs(values) > TOP_RATING][:1], _USUAL_CODES).any():
        return None
    known = distinct(values)
    is_rating = np.isin(known, range(TOP_RATING + 1))
    if is_rating.sum() > 1 and np.isin(known[~is_rating], _USUAL_CODES).all():
        return int(known[~is_rating][-1])
    return None


def dashes_of(body: Grid, columns: Sequence[int]) -> Mask:
    """Rows by `columns`."""
    dashes: Mask = body.forms[:, columns] == Form.MISSING
    rows, positions = np.nonzero(dashes)
    dashes[rows, positions] = [is_dash(cell) for cell in body.cells[rows, np.asarray(columns)[positions]]]
    return dashes


def vacant_rows(values: Values) -> Mask:
    """Those with no number, or none but a constant such as the year of the table."""
    known = ~np.isnan(values)
    if known.all():
        return np.zeros(len(values), bool)
    is_constant = known.all(axis=0) & (values == values[0]).all(axis=0)
    return ~any_by_row(known[:, ~is_constant])


def rows_to_keep(frame: Frame, variables: list[int], values: Values, policy: str | None) -> tuple[Mask, list[Message]]:
    """`values` is rows by variables. A vacant row is never filled in."""
    gaps = np.isnan(values)
    if not gaps.any():
        return np.ones(len(values), bool), []
    if policy == "error":
        row, position = np.argwhere(gaps)[0]
        raise InputError("reading.missing_value", place=frame.place(row, variables[position]), count=int(gaps.sum()))
    if (empty := gaps.all(axis=0)).any():
        raise InputError("reading.empty_column", name=quoted(frame.headings[variables[empty.argmax()]]))
    has_data = ~vacant_rows(values)
    keep = has_data if policy == "mean" else ~any_by_row(gaps)
    if not keep.any() or (policy is None and 2 * keep.sum() < has_data.sum()):
        raise _mostly_missing(frame, variables, gaps[has_data])
    notes = []
    if not keep.all():
        notes.append(Message("reading.rows_dropped", count=int((~keep).sum()), total=len(keep)))
    if policy is None and dashes_of(frame.body, variables)[gaps].any():
        notes.append(Message("reading.dashes_missing"))
    if filled := int(gaps[keep].sum()):
        notes.append(Message("reading.cells_filled", count=filled))
    return keep, notes


def _mostly_missing(frame: Frame, variables: list[int], gaps: Mask) -> InputError:
    counts = gaps.sum(axis=0)
    worst = [position for position in np.argsort(-counts, kind="stable") if counts[position]]
    lost = int(any_by_row(gaps).sum())
    advice = []
    if lost < len(gaps):
        advice.append(Message("reading.advice.drop", count=len(gaps) - lost))
    if dashes_of(frame.body, variables).any() or (frame.body.forms[:, variables] == Form.BLANK).any():
        advice.append(Message("reading.advice.zero"))
    return InputError(
        "reading.mostly_missing",
        count=lost,
        total=len(gaps),
        columns=some([f"{quoted(frame.headings[variables[at]])} ({counts[at]})" for at in worst]),
        advice=[Message("reading.advice.exclude"), *advice],
    )
