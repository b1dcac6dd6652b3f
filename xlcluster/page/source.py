"""The user's file, read within the browser's limits."""

from __future__ import annotations

from pathlib import Path

from xlcluster.language import InputError
from xlcluster.limits import MAX_PAGE_CELLS, MAX_PAGE_FILE_BYTES
from xlcluster.methods.options import Options
from xlcluster.methods.problem import problem_of
from xlcluster.notation.addresses import letters
from xlcluster.page.form import arguments_asked
from xlcluster.page.request import Request
from xlcluster.reading.layout.distances import MatrixFound
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.steps import read_frame
from xlcluster.table import Table

_ANY_COUNT = "2"


class MatrixFrame(Frame):
    """The cells of a matrix of distances, whose columns have no roles."""


def frame_of(request: Request) -> Frame:
    """Its headings and cells, which can be shown even when they cannot be clustered."""
    if Path(request.path).stat().st_size > MAX_PAGE_FILE_BYTES:
        raise InputError("page.file_too_large", file=request.data, limit=MAX_PAGE_FILE_BYTES >> 20)
    try:
        frame = read_frame(request.path, options_of(request), request.say)
    except MatrixFound as found:
        frame = MatrixFrame(
            body=found.grid, headings=tuple(letters(column - 1) for column in found.grid.columns.tolist())
        )
    if (cells := frame.body.forms.size) > MAX_PAGE_CELLS:
        raise InputError("page.table_too_large", count=cells, limit=MAX_PAGE_CELLS)
    return frame


def table_of(request: Request) -> Table:
    return problem_of(options_of(request), request.say).table


def options_of(request: Request) -> Options:
    """For reading: the method's, even before a count is filled in. While any of them is wrong, the reader's alone."""
    counts = [each.name for each in arguments_asked(request.method) if each.required and each.kind is int]
    counted = request.with_values({**request.values, **dict.fromkeys(counts, _ANY_COUNT)})
    try:
        return request.chosen_method.options(**counted.method_keywords())
    except InputError:
        return Options(request.path, **request.reading_keywords())
