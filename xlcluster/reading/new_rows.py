"""Rows that are to join the clusters of a workbook. Its variables are known, and every row is kept."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from xlcluster.language import InputError, Language, Message
from xlcluster.limits import MAX_ROWS
from xlcluster.reading.cells.forms import Form, Mask, any_by_column, is_meant_as_number, is_number, is_present
from xlcluster.reading.cells.grid import Values
from xlcluster.reading.cells.wording import position_of, quoted, some_quoted
from xlcluster.reading.columns.choosing import choices_of
from xlcluster.reading.columns.contents import Contents, read_contents
from xlcluster.reading.columns.notes import about_columns, code_doubts
from xlcluster.reading.columns.words import word_cells
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.options import ReadOptions
from xlcluster.reading.original import FrameColumns
from xlcluster.reading.steps import read_frame
from xlcluster.reading.totals.finding import find_totals, without_closing_summaries
from xlcluster.reading.totals.zeros import read_zeros
from xlcluster.table import ColumnReport, Reason, Role, Table, Word

ABSENT_COLUMNS = "assigning.absent_columns"


@dataclass(frozen=True, kw_only=True)
class Wanted:
    variables: Sequence[str]
    worded: Collection[int] = ()  # those of them that hold words
    stood_alone: bool = False  # the workbook's source had no other column


@dataclass(frozen=True, kw_only=True)
class NewRows:
    table: Table  # its values are NaN for a gap, for what is no number, and in the variables that hold words
    columns: list[int]  # where each variable stands among the table's columns
    is_unreadable: Mask  # rows by variables: the cells that hold something, but no number
    words: dict[int, list[Word | None]]  # by variable, with None for a gap


def read_new_rows(data: object, wanted: Wanted, options: ReadOptions, language: Language) -> NewRows:
    """`options.columns` names the variables' columns, in their order, where the headings differ."""
    # Naming any columns tells the reader that the table is no matrix of distances.
    whole = read_frame(data, replace(options, columns=options.columns or wanted.variables), language)
    frame = without_closing_summaries(whole)
    columns, notes = _columns(frame, wanted, options)
    numeric = [column for variable, column in enumerate(columns) if variable not in wanted.worded]
    contents, is_unreadable = _contents(frame, numeric, options)

    amounts = {at: values for at, values in contents.numbers.items() if contents.kinds[at] is None or at in numeric}
    totals = find_totals(frame, amounts)
    rows = np.delete(np.arange(len(frame.body)), totals.rows)
    if len(rows) > MAX_ROWS:
        raise InputError("reading.too_many_rows", limit=MAX_ROWS)
    values: Values = np.full((len(frame.body), len(frame.headings)), np.nan)
    if numeric:
        values[:, numeric], zero_notes = read_zeros(whole, contents, amounts, totals, numeric, options)
        notes += zero_notes
    for key, recoded in contents.recoded.items():
        notes += about_columns(key, frame, [column for column in numeric if column in recoded])
    notes += code_doubts(frame, numeric, contents.numbers)

    reports = [ColumnReport(heading=name, role=Role.LEFT_OUT, reason=Reason.NOT_CHOSEN) for name in frame.headings]
    for column in columns:
        reports[column] = ColumnReport(heading=frame.headings[column], role=Role.VARIABLE)
    table = Table(
        values=values[rows][:, columns],
        variables=tuple(frame.headings[column] for column in columns),
        source_rows=tuple(frame.body.rows[rows].tolist()),
        source=frame.source,
        notes=(*frame.notes, *totals.notes, *notes),
        columns=tuple(reports),
        original=FrameColumns(frame, contents),
    )
    cells = {variable: word_cells(frame, contents, columns[variable], options) for variable in wanted.worded}
    gap = 0.0 if options.missing == "zero" else None
    words = {at: [gap if column[row] is None else column[row] for row in rows] for at, column in cells.items()}
    return NewRows(table=table, columns=columns, is_unreadable=is_unreadable[rows][:, columns], words=words)


def _columns(frame: Frame, wanted: Wanted, options: ReadOptions) -> tuple[list[int], list[Message]]:
    """By heading; or by position, in a table that has no headings and just so many columns of numbers."""
    variables = wanted.variables
    if options.columns is not None:
        named = list(choices_of(frame, ReadOptions(columns=options.columns), None).variables or ())
        if len(named) != len(variables):
            raise InputError("assigning.column_count", count=len(named), columns=some_quoted(variables))
        return named, []
    if frame.verbatim or not frame.has_header:
        is_offered = any_by_column(is_meant_as_number(frame.body.forms)) | (len(frame.headings) == len(variables))
        if is_offered.sum() == len(variables):
            notes = [Message("assigning.by_position", columns=some_quoted(variables))] if frame.source else []
            return np.flatnonzero(is_offered).tolist(), notes
        if wanted.stood_alone or any(position_of(name, frame.headings) is None for name in variables):
            raise InputError("assigning.no_headings", count=int(is_offered.sum()), columns=some_quoted(variables))

    found = [position_of(name, frame.headings) for name in variables]
    columns = [column for column in found if column is not None]
    if absent := [name for name, column in zip(variables, found, strict=True) if column is None]:
        raise InputError(ABSENT_COLUMNS, absent=some_quoted(absent), choices=some_quoted(frame.headings, 30))
    given = [" ".join(frame.parts(column)) for column in range(len(frame.headings))]
    for name, column in zip(variables, columns, strict=True):
        twins = {other for other, heading in enumerate(given) if heading and heading == given[column]}
        if columns.count(column) > 1 or not twins <= set(columns):
            raise InputError("assigning.doubtful_column", name=quoted(name))
    return columns, []


def _contents(frame: Frame, numeric: list[int], options: ReadOptions) -> tuple[Contents, Mask]:
    """A cell that holds no number spoils only its own row. The mask has those cells."""
    choices = replace(choices_of(frame, ReadOptions(), None), variables=dict.fromkeys(numeric, True))
    try:
        contents = read_contents(frame, choices, options)
    except InputError as error:
        if error.message.key != "reading.levels_unused":
            raise
        return _contents(frame, numeric, replace(options, levels=None))

    forms = contents.reader.body.forms
    is_unreadable = is_present(forms) & ~is_number(forms) & np.isin(np.arange(forms.shape[1]), numeric)
    is_unreadable &= forms != Form.UNSAVED  # that is the whole file's fault, and has its own advice
    if is_unreadable.any():
        body = replace(frame.body, forms=np.where(is_unreadable, np.uint8(Form.MISSING), frame.body.forms))
        contents = read_contents(replace(frame, body=body), choices, options)
    for column in numeric:
        if column not in contents.numbers:
            contents.refuse(column)
    return contents, is_unreadable
