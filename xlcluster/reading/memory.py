"""Arrays, lists of rows, dicts and DataFrames to a frame."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from numbers import Integral
from typing import Any

import numpy as np

from xlcluster.language import InputError
from xlcluster.reading.cells.addresses import parse_bounds
from xlcluster.reading.cells.forms import Form, is_present
from xlcluster.reading.cells.grid import (
    LONG_CODE,
    MAX_LINES,
    Grid,
    check_size,
    cropped,
    grid_of_numbers,
    grid_of_objects,
    side_by_side,
)
from xlcluster.reading.cells.wording import tidy
from xlcluster.reading.layout.distances import stop_at_distances
from xlcluster.reading.layout.finding import find_frame
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.options import ReadOptions

_Columns = Sequence[tuple[object, Any]]  # each one's label and cells


def frame_of_object(data: Any, options: ReadOptions) -> Frame:
    if hasattr(data, "read"):  # its lines would pass for rows of one cell
        raise InputError("reading.unsupported_object", type=type(data).__name__)
    if hasattr(data, "to_frame"):  # a Series
        data = data.to_frame()
    if isinstance(data, Mapping):
        return _of_dict(data, options)
    if hasattr(data, "columns"):
        return _of_data_frame(data, options)
    if getattr(getattr(data, "dtype", None), "names", None):
        return _of_columns([(name, data[name]) for name in data.dtype.names], options)
    if hasattr(data, "__array__"):
        return _of_array(data, options)
    if not _is_row(data):
        raise InputError("reading.unsupported_object", type=type(data).__name__)
    rows = list(islice(data, MAX_LINES + 1))
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = dict.fromkeys(key for row in rows for key in row)
        return _of_columns([(key, [row.get(key) for row in rows]) for key in keys], options)
    return _of_rows([list(row) if _is_row(row) else [row] for row in rows], options)


def _is_row(item: object) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str | bytes)


def _of_array(data: Any, options: ReadOptions) -> Frame:
    array = np.asarray(data)
    if array.ndim not in (1, 2):
        raise InputError("reading.dimensions", count=array.ndim)
    check_size(len(array))
    if array.dtype.kind not in "biuf":
        return frame_of_object(array.tolist(), options)
    values = array.astype(np.float64)
    if hasattr(data, "mask"):
        values[data.mask] = np.nan
    return _of_grid(grid_of_numbers(values if values.ndim == 2 else values[:, None]), options)


def _of_rows(rows: list[list[object]], options: ReadOptions) -> Frame:
    width = max(map(len, rows), default=0)
    check_size(len(rows), width)
    grid = grid_of_objects([row + [None] * (width - len(row)) for row in rows], range(1, len(rows) + 1))
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            stop_at_distances(grid, options)
            raise InputError("reading.ragged_in_memory", row=number, count=len(row), expected=len(rows[0]))
    return _of_grid(grid, options)


def _of_grid(grid: Grid, options: ReadOptions) -> Frame:
    """Bare numbers are taken as they are, and anything else is read like a sheet."""
    grid = cropped(grid, parse_bounds(options.range))
    if not grid.forms.any():
        raise InputError("reading.no_numbers")
    if options.header_rows or (is_present(grid.forms) & (grid.forms != Form.STORED)).any():
        return find_frame(grid.trimmed(), options, is_one_table=True)
    stop_at_distances(grid, options)
    return Frame(body=grid, headings=("",) * len(grid.columns), has_header=False, verbatim=True)


def _of_dict(data: Mapping[Any, Any], options: ReadOptions) -> Frame:
    """Each value is a column: a list, or a dict or Series by row name, as `DataFrame.to_dict()` gives."""
    if {"columns", "data"} <= data.keys() and _is_row(data["data"]) and all(map(_is_row, data["data"])):
        raise InputError("reading.dict_of_rows")  # to_dict("split")
    if not data or not all(map(_is_keyed, data.values())):
        if any(isinstance(cells, Mapping) for cells in data.values()):
            raise InputError("reading.unequal_columns")
        return _of_columns(list(data.items()), options)
    keyed = {label: dict(cells.items()) for label, cells in data.items()}
    names = list(dict.fromkeys(name for cells in keyed.values() for name in cells))
    is_numbered = all(isinstance(name, Integral) for name in names)
    if all(isinstance(label, Integral) for label in data) and not is_numbered and not options.transpose:
        raise InputError("reading.dict_of_rows")  # to_dict("index")
    columns = [(label, [cells.get(name) for name in names]) for label, cells in keyed.items()]
    return _of_columns(columns, options) if is_numbered else _of_named_rows("", names, columns, options)


def _is_keyed(cells: Any) -> bool:
    return isinstance(cells, Mapping) or getattr(getattr(cells, "index", None), "is_unique", False)


def _of_data_frame(data: Any, options: ReadOptions) -> Frame:
    columns = list(data.items()) if hasattr(data, "items") else [(name, data[name]) for name in data.columns]
    index = getattr(data, "index", None)
    # Unnamed whole numbers are the default index, or what filtering left of it.
    if index is None or (index.dtype.kind in "iu" and index.name is None):
        return _of_columns(columns, options)
    heading = " ".join(str(name) for name in index.names if name is not None)
    return _of_named_rows(heading, index, columns, options)


def _of_named_rows(heading: str, names: Iterable[object], columns: _Columns, options: ReadOptions) -> Frame:
    cells = [_joined(name) if isinstance(name, tuple) else name for name in names]
    frame = _of_columns([(heading, cells), *columns], options)
    return replace(frame, has_row_names=parse_bounds(options.range).left == 1)


def _joined(label: object) -> str:
    return tidy(" ".join(map(str, label)) if isinstance(label, tuple) else str(label))


def _of_columns(columns: _Columns, options: ReadOptions) -> Frame:
    if options.header_rows not in (None, 1):
        raise InputError("reading.already_headed")
    grids = [_column_grid(cells) for _, cells in columns]
    if len({len(grid) for grid in grids}) > 1:
        raise InputError("reading.unequal_columns")
    if not grids:
        raise InputError("reading.no_numbers")
    grid = replace(side_by_side(grids), columns=np.arange(len(grids)) + 1)
    body = cropped(grid, parse_bounds(options.range))
    if not body.forms.size:
        raise InputError("reading.no_numbers")
    headings = tuple(_joined(columns[number - 1][0]) for number in body.columns)
    stop_at_distances(body, options, headings)
    # A DataFrame made from a bare array numbers its columns from 0.
    return Frame(body=body, headings=headings, verbatim=headings == tuple(map(str, range(len(headings)))))


def _column_grid(cells: Any) -> Grid:
    if not _is_row(cells):
        raise InputError("reading.unequal_columns")
    dtype = getattr(cells, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "iuf" and cells.ndim == 1:
        check_size(len(cells))
        values = np.asarray(cells, np.float64)
        if dtype.kind == "f" or (np.abs(values) < LONG_CODE).all():
            return grid_of_numbers(values[:, None])
    rows = [[cell] for cell in islice(cells, MAX_LINES + 1)]
    check_size(len(rows))
    return grid_of_objects(rows, range(1, len(rows) + 1))
