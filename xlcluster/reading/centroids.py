"""Starting centroids from a file."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import InputError, Language
from xlcluster.reading.cells.forms import any_by_column, is_meant_as_number
from xlcluster.reading.cells.wording import folded, position_of, some_quoted, words
from xlcluster.reading.columns.numbers import NumberReader
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.layout.transposing import transposed
from xlcluster.reading.options import ReadOptions
from xlcluster.reading.sources import load_frame

# How SPSS names a standardised variable. Such centres are read, so that they can be refused for their units.
_Z_SCORE = re.compile(r"(?:zscore|escore z|z)\W*(.+?)\)?", re.IGNORECASE)


def read_centroids(
    path: object, variables: Sequence[str], options: ReadOptions, language: Language
) -> NDArray[np.float64]:
    """Clusters by `variables`. Of the options, which describe the data, only encoding and decimal apply."""
    try:
        frame = _load(path, ReadOptions(encoding=options.encoding, decimal=options.decimal, columns=variables))
        frame = (transposed(frame) if _is_on_its_side(frame, variables) else frame).labelled(language)
        columns = _columns(frame, variables)
        reader = NumberReader(frame, options.decimal_mark)
        centroids = np.column_stack([reader.read(column) for column in columns])
        for row, position in np.argwhere(np.isnan(centroids))[:1]:
            raise InputError("reading.centroid_missing", place=frame.place(row, columns[position]))
    except InputError as error:
        raise InputError("reading.in_centroids", problem=error.message) from None
    return centroids


def _load(path: object, options: ReadOptions) -> Frame:
    try:
        return load_frame(path, options)
    except InputError as error:
        if error.message.key != "reading.doubtful_header":
            raise
        # --header-rows describes the data, not this file. If the row is no centroid, their number will be wrong.
        return load_frame(path, replace(options, header_rows=cast(int, error.message.fields["as_data"])))


def _is_on_its_side(frame: Frame, variables: Sequence[str]) -> bool:
    """As SPSS prints it: a row for each variable, and a column for each cluster."""
    has_numbers = any_by_column(is_meant_as_number(frame.body.forms))
    if has_numbers[0] or any(position_of(name, frame.headings) is not None for name in variables):
        return False
    names = [_plain_name(name, variables) for name in frame.body.column_texts(0)]
    if sum(position_of(name, names) is not None for name in variables) * 2 >= len(variables):
        return True
    # SPSS may print the variables' labels instead of their names. It still numbers the clusters.
    headings = [words(frame.headings[column]) for column in np.flatnonzero(has_numbers)]
    return all(heading in (f"{number}", f"cluster {number}") for number, heading in enumerate(headings, 1))


def _plain_name(heading: str, variables: Sequence[str]) -> str:
    found = _Z_SCORE.fullmatch(heading)
    return found[1] if found and position_of(heading, variables) is None else heading


def _headed(frame: Frame, name: str, variables: Sequence[str]) -> int | None:
    """A variable whose heading was joined from several rows, such as `Height cm`, also answers to `Height`."""
    headings = [_plain_name(heading, variables) for heading in frame.headings]
    if (column := position_of(name, headings)) is not None:
        return column
    shorter = [
        column
        for column, heading in enumerate(frame.headings)
        if f" {folded(heading)} " in f" {folded(name)} " and position_of(heading, variables) is None
    ]
    return shorter[0] if len(shorter) == 1 else None


def _columns(frame: Frame, variables: Sequence[str]) -> list[int]:
    found = [_headed(frame, name, variables) if frame.has_header else None for name in variables]
    matched = [column for column in found if column is not None]
    if len(set(matched)) == len(variables):
        return matched
    numeric: list[int] = np.flatnonzero(is_meant_as_number(frame.body.forms).any(axis=0)).tolist()
    if len(numeric) == len(variables) + 1 and frame.has_header and frame.body.counts_rows(numeric[0]):
        del numeric[0]  # the clusters' numbers, since there is a column to spare
    if any(column not in frame.invented for column in matched):  # position could contradict those headings
        absent = [name for name, column in zip(variables, found, strict=True) if column is None]
        raise InputError("reading.centroid_headings", columns=some_quoted(absent or variables))
    if len(numeric) != len(variables):
        raise InputError("reading.centroid_width", count=len(numeric), columns=some_quoted(variables))
    return numeric
