"""Rows and columns that only sum up the others."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import Message
from xlcluster.reading.cells.forms import Form
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.vocabulary import MAIN_SUMMARY, SUMMARY, TOTAL
from xlcluster.reading.cells.wording import folded, quoted, some
from xlcluster.reading.layout.frame import Frame

Values = NDArray[np.float64]
_ROUNDING = 0.005  # published totals are summed before their parts are rounded
_EXACT = 1e-6
_BEYOND_CHANCE = 6  # rows, before a sum that has no label is believed


def without_closing_summaries(frame: Frame) -> Frame:
    """Goes by the label alone, before numbers are read, because `Total` may stand in a numeric column."""
    end = len(frame.body)
    while end > 1 and SUMMARY.fullmatch(folded(frame.body.label(end - 1))):
        end -= 1
    if end + 1 < len(frame.body):
        first, second = (MAIN_SUMMARY.fullmatch(folded(frame.body.label(row))) for row in (end, end + 1))
        end += bool(second and not first)  # a lone Max above the total is someone's name
    # A label that also occurs higher up is a category, such as an average rating.
    closing = {frame.body.label(row) for row in range(end, len(frame.body))}
    # Max, SD and DP are also a person, a state and a code, so they count only beside a mean or a total.
    if not any(MAIN_SUMMARY.fullmatch(folded(label)) for label in closing) or any(
        not TOTAL.match(folded(label)) and (frame.body.cells[:end] == label).any() for label in closing
    ):
        return frame
    note = total_rows_note(frame.body, list(range(end, len(frame.body))))
    return replace(frame, body=frame.body.take_rows(slice(end))).noting(note)


def total_rows(body: Grid, values: Values, from_file: bool) -> tuple[list[int], list[int]]:
    """The rows that add up others, and those that are labelled as totals but do not."""
    labelled = _labelled_rows(body)
    parts = np.nan_to_num(values)
    parts[labelled] = 0
    running = np.vstack([np.zeros(parts.shape[1]), parts.cumsum(axis=0)])
    bounds = [0, *labelled, len(body)]
    totals = []
    for before, row, after in zip(bounds, bounds[1:], bounds[2:], strict=False):
        sums = (running[row] - running[before], running[after] - running[row], running[-1])
        if any(2 * _agree(values[row], total, _ROUNDING).sum() >= values.shape[1] for total in sums):
            totals.append(row)
    if from_file and not labelled and (len(body) >= _BEYOND_CHANCE) and values.shape[1] > 1:
        for row in (0, len(body) - 1):
            rest = running[-1] - parts[row]
            if _agree(values[row], rest, _EXACT).all() and (np.count_nonzero(parts, axis=0) > 3).all():
                totals.append(row)
    return totals, sorted(set(labelled) - set(totals))


def total_rows_note(body: Grid, rows: list[int], key: str = "reading.total_rows") -> Message:
    return Message(key, rows=some([f"{body.rows[row]} ({quoted(body.label(row))})" for row in rows]))


def total_columns(headings: list[str], values: Values) -> list[int]:
    """Those headed as totals that equal the sum of their neighbours. Any other `Total` is a variable."""
    labelled = [column for column, heading in enumerate(headings) if TOTAL.match(folded(heading))]
    sample = np.nan_to_num(values[:: len(values) // 500 + 1])
    totals: list[int] = []
    for column in labelled:
        others = [other for other in range(len(headings)) if other != column and other not in totals]
        left, right = [at for at in others if at < column], [at for at in others if at > column]
        sums = np.hstack([sample[:, side].cumsum(axis=1)[:, 1:] for side in (left[::-1], right, others)])
        total = sample[:, [column]]
        matches = _agree(total, sums, _ROUNDING).sum(axis=0)
        if (matches > 0.8 * np.count_nonzero(total)).any():
            totals.append(column)
    return totals


def _agree(stated: Values, computed: Values, tolerance: float) -> NDArray[np.bool_]:
    return (np.abs(stated - computed) <= tolerance * np.abs(stated)) & np.not_equal(stated, 0)


def _labelled_rows(body: Grid) -> list[int]:
    rows: set[int] = set()
    for column in np.flatnonzero((body.forms == Form.TEXT).any(axis=0))[:3]:
        cells = body.cells[:, column].tolist()
        if labels := {cell for cell in set(cells) if TOTAL.match(cell.lower()) or cell.endswith((" Total", " total"))}:
            rows.update(row for row, cell in enumerate(cells) if cell in labels)
    return sorted(rows)
