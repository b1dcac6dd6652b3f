"""All the totals of a table whose numbers have been read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from xlcluster.language import Message, some
from xlcluster.reading.cells.forms import is_word
from xlcluster.reading.cells.grid import Grid, Values
from xlcluster.reading.cells.wording import quoted
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.totals.labelled import closing_summaries, labelled_rows, labelled_totals, total_columns
from xlcluster.reading.totals.unlabelled import unlabelled_totals


@dataclass(frozen=True, kw_only=True)
class FoundTotals:
    rows: list[int]
    columns: dict[int, list[int]]  # with the parts of each
    notes: list[Message]


def without_closing_summaries(frame: Frame) -> Frame:
    rows = closing_summaries(frame.body)
    if not rows:
        return frame
    note = Message("reading.total_rows", rows=_named(frame.body, rows))
    return replace(frame, body=frame.body.take_rows(slice(rows[0]))).noting(note)


def find_totals(frame: Frame, amounts: Mapping[int, Values]) -> FoundTotals:
    """`amounts` has the values of the frame's numeric columns."""
    if frame.verbatim or not amounts:
        return FoundTotals(rows=[], columns={}, notes=[])
    columns = list(amounts)
    values = np.array(list(amounts.values())).T
    labelled = labelled_rows(frame.body)
    rows = labelled_totals(labelled, values)
    if frame.source or is_word(frame.body.forms).any():  # a program's bare numbers hold no subtotals
        rest = np.delete(np.arange(len(values)), rows)
        rows = sorted([*rows, *rest[unlabelled_totals(values[rest] if rows else values)].tolist()])
    notes = []
    if doubtful := sorted(set(labelled) - set(rows)):
        notes.append(Message("reading.total_rows_kept", rows=_named(frame.body, doubtful)))
    if rows:
        notes.append(Message("reading.total_rows", rows=_named(frame.body, rows)))
    found = total_columns([frame.parts(column) for column in columns], values)
    parts = {columns[total]: [columns[part] for part in parts] for total, parts in found.items()}
    return FoundTotals(rows=rows, columns=parts, notes=notes)


def _named(body: Grid, rows: Sequence[int]) -> object:
    return some([f"{body.rows[row]} ({quoted(body.name(row))})" for row in rows], 30)
