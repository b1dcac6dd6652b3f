"""The steps from a user's data to a `Table`, in order."""

from __future__ import annotations

from dataclasses import replace
from itertools import compress

import numpy as np

from xlcluster.language import InputError, Language, Message
from xlcluster.limits import MAX_ROWS, MAX_VARIABLES
from xlcluster.reading.cells.forms import Mask
from xlcluster.reading.cells.grid import Grid, Values
from xlcluster.reading.columns.choosing import Choices, choices_of
from xlcluster.reading.columns.contents import Contents, read_contents
from xlcluster.reading.columns.missing import rows_to_keep
from xlcluster.reading.columns.notes import (
    about_columns,
    check_not_answers,
    code_doubts,
    doubts,
    no_variables,
    role_notes,
)
from xlcluster.reading.columns.numbers import percentages
from xlcluster.reading.columns.roles import Roles, assign_roles
from xlcluster.reading.columns.words import Worded, read_words
from xlcluster.reading.layout.distances import MatrixFound
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.layout.transposing import transposed
from xlcluster.reading.matrix import read_matrix
from xlcluster.reading.options import ReadOptions
from xlcluster.reading.original import FrameColumns
from xlcluster.reading.report import column_reports
from xlcluster.reading.sources import load_frame, source_name
from xlcluster.reading.totals.finding import find_totals, without_closing_summaries
from xlcluster.reading.totals.zeros import read_zeros
from xlcluster.table import DroppedRow, Holds, Reason, Table, TextColumn

NO_OPTIONS = ReadOptions()
ENGLISH = Language("en")


def read_table(
    data: object, options: ReadOptions = NO_OPTIONS, language: Language = ENGLISH, start_column: str | None = None
) -> Table:
    """`data` is a path, `-`, an array, a list of rows, a dict of columns or a DataFrame.

    `language` is for invented headings. `start_column` names the column of starting clusters, which is no variable.
    """
    try:
        whole = read_frame(data, options, language)
    except MatrixFound as found:
        if Holds.DISTANCES not in options.accepts:
            raise
        return read_matrix(found, options, source_name(data))
    frame = without_closing_summaries(whole)

    choices = choices_of(frame, options, start_column)
    contents = read_contents(frame, choices, options)
    amounts = {at: values for at, values in contents.numbers.items() if _is_amount(at, contents, choices)}
    worded = read_words(frame, contents, choices, options)
    totals = find_totals(frame, {at: values for at, values in amounts.items() if at not in worded.cells})
    kinds = [Reason.TOTAL if column in totals.columns else kind for column, kind in enumerate(contents.kinds)]
    contents = replace(contents, kinds=kinds)
    original = FrameColumns(frame, contents)
    contents = worded.applied_to(contents)
    amounts |= worded.places()
    roles = assign_roles(frame, contents.kinds, choices)
    _check_variables(frame, contents, roles.variables)

    notes = [*frame.notes, *totals.notes, *_column_notes(frame, contents, choices, roles, worded)]
    values, zero_notes = read_zeros(whole, contents, amounts, totals, roles.variables, options)
    rows = np.delete(np.arange(len(values)), totals.rows)
    if totals.rows:
        frame = replace(frame, body=frame.body.take_rows(rows))
        values = values[rows]
    keep, missing_notes = rows_to_keep(frame, roles.variables, values, options.missing)
    if keep.sum() > MAX_ROWS:
        raise InputError("reading.too_many_rows", limit=MAX_ROWS)

    headings = tuple(frame.headings[column] for column in roles.variables)
    kept = values[keep]
    numbers = {at: column[rows[keep]] for at, column in contents.numbers.items() if at not in roles.variables}
    numbers |= dict(zip(roles.variables, kept.T, strict=True))
    numbers = {at: column for at, column in numbers.items() if at not in worded.cells}
    return Table(
        values=kept,
        variables=headings,
        source_rows=tuple(frame.body.rows[keep].tolist()),
        source=frame.source,
        names=_text_column(frame, roles.names, keep),
        classes=_text_column(frame, choices.classes, keep),
        start=_text_column(frame, choices.start, keep),
        dropped=_dropped(frame.body, roles.names, headings, values, keep),
        notes=(*notes, *zero_notes, *missing_notes),
        columns=column_reports(frame, choices, roles, numbers),
        original=original,
        holds=worded.holds,
        words={place: worded.words(at) for place, at in enumerate(roles.variables) if at in worded.cells},
        answers=worded.answers,
    )


def read_frame(data: object, options: ReadOptions, language: Language) -> Frame:
    """The table's headings and cells, before any is read as a number. Raises MatrixFound."""
    frame = load_frame(data, options)
    return (transposed(frame) if options.transpose else frame).labelled(language)


def _is_amount(column: int, contents: Contents, choices: Choices) -> bool:
    """Totals show in every numeric column, and not only in those that are clustered."""
    return column not in choices.reserved and (contents.kinds[column] is None or column in (choices.variables or ()))


def _check_variables(frame: Frame, contents: Contents, variables: list[int]) -> None:
    if not variables:
        raise no_variables(frame, contents.kinds)
    if len(variables) > MAX_VARIABLES:
        raise InputError("reading.too_many_variables", limit=MAX_VARIABLES)
    check_not_answers(frame, contents.kinds, variables)
    for column in variables:
        if column not in contents.numbers:
            contents.refuse(column)


def _column_notes(frame: Frame, contents: Contents, choices: Choices, roles: Roles, worded: Worded) -> list[Message]:
    notes = role_notes(frame, contents.kinds, roles, names_guessed=choices.names is None)
    notes += worded.notes(frame, roles)
    amounts = [column for column in roles.variables if column not in worded.cells]
    if choices.variables is None and amounts:
        notes += doubts(frame, contents.kinds, amounts, contents.numbers)
    for key, columns in contents.recoded.items():
        notes += about_columns(key, frame, [column for column in amounts if column in columns])
    notes += code_doubts(frame, amounts, contents.numbers)
    return notes + about_columns("reading.percent", frame, percentages(frame, amounts))


def _text_column(frame: Frame, column: int | None, keep: Mask) -> TextColumn | None:
    if column is None:
        return None
    return TextColumn(frame.given_heading(column), tuple(compress(frame.body.column_texts(column), keep.tolist())))


def _dropped(
    body: Grid, names: int | None, headings: tuple[str, ...], values: Values, keep: Mask
) -> tuple[DroppedRow, ...]:
    return tuple(
        DroppedRow(
            source_row=int(body.rows[row]),
            name="" if names is None else body.text(row, names),
            missing=tuple(compress(headings, np.isnan(values[row]))),
        )
        for row in np.flatnonzero(~keep).tolist()
    )
