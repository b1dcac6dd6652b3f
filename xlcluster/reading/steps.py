"""The steps from a user's data to a `Table`, in order."""

from __future__ import annotations

from dataclasses import replace
from itertools import compress

import numpy as np

from xlcluster.language import InputError, Language, Message
from xlcluster.limits import MAX_ROWS, MAX_VARIABLES
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.wording import some_quoted
from xlcluster.reading.columns.missing import rows_to_keep
from xlcluster.reading.columns.numbers import percent_notes, read_numbers
from xlcluster.reading.columns.roles import assign_roles
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.layout.totals import (
    Values,
    total_columns,
    total_rows,
    total_rows_note,
    without_closing_summaries,
)
from xlcluster.reading.options import ReadOptions
from xlcluster.reading.sources import load_frame
from xlcluster.table import DroppedRow, Table, TextColumn

NO_OPTIONS = ReadOptions()
ENGLISH = Language("en")


def read_table(data: object, options: ReadOptions = NO_OPTIONS, language: Language = ENGLISH) -> Table:
    """`data` is a path, `-`, an array, a list of rows or a DataFrame. `language` is for invented headings."""
    frame = without_closing_summaries(load_frame(data, options).labelled(language))
    roles = assign_roles(frame, options)
    variables = roles.variables
    _check_variable_count(len(variables) - 1)  # one may yet prove to be a total
    values = read_numbers(frame, variables, options.decimal_mark)
    if not frame.verbatim:
        frame, values = _without_total_rows(frame, values)
        if options.columns is None:
            frame, variables, values = _without_total_columns(frame, variables, values)
    _check_variable_count(len(variables))

    gaps = np.isnan(values)
    keep, missing_notes = rows_to_keep(frame, variables, gaps, options.missing)
    if keep.sum() > MAX_ROWS:
        raise InputError("reading.too_many_rows", limit=MAX_ROWS)
    headings = tuple(frame.headings[column] for column in variables)

    def text_column(column: int | None) -> TextColumn | None:
        if column is None:
            return None
        return TextColumn(frame.headings[column], tuple(compress(frame.body.column_texts(column), keep)))

    return Table(
        values=values[keep],
        variables=headings,
        source_rows=tuple(frame.body.rows[keep].tolist()),
        source=frame.source,
        names=text_column(roles.names),
        classes=text_column(roles.classes),
        start=text_column(roles.start),
        dropped=tuple(
            _dropped(frame.body, row, roles.names, tuple(compress(headings, gaps[row])))
            for row in np.flatnonzero(~keep).tolist()
        ),
        notes=(*frame.notes, *roles.notes, *percent_notes(frame, variables), *missing_notes),
    )


def _check_variable_count(count: int) -> None:
    if count > MAX_VARIABLES:
        raise InputError("reading.too_many_variables", limit=MAX_VARIABLES)


def _dropped(body: Grid, row: int, names: int | None, missing: tuple[str, ...]) -> DroppedRow:
    return DroppedRow(int(body.rows[row]), "" if names is None else body.text(row, names), missing)


def _without_total_rows(frame: Frame, values: Values) -> tuple[Frame, Values]:
    totals, doubtful = total_rows(frame.body, values, bool(frame.source))
    if doubtful:
        frame = frame.noting(total_rows_note(frame.body, doubtful, "reading.total_rows_kept"))
    if not totals:
        return frame, values
    rest = np.delete(np.arange(len(values)), totals)
    frame = frame.noting(total_rows_note(frame.body, totals))
    return replace(frame, body=frame.body.take_rows(rest)), values[rest]


def _without_total_columns(frame: Frame, variables: list[int], values: Values) -> tuple[Frame, list[int], Values]:
    headings = [frame.headings[column] for column in variables]
    totals = total_columns(headings, values)
    if not totals:
        return frame, variables, values
    note = Message("reading.total_columns", columns=some_quoted(headings[at] for at in totals))
    return frame.noting(note), np.delete(variables, totals).tolist(), np.delete(values, totals, axis=1)
