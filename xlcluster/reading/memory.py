"""Arrays, lists of rows and DataFrames to a frame."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import InputError
from xlcluster.reading.cells.addresses import Bounds
from xlcluster.reading.cells.forms import Form, is_present
from xlcluster.reading.cells.grid import MAX_LINES, Grid, check_size, cropped, grid_of_numbers, grid_of_objects
from xlcluster.reading.cells.wording import tidy
from xlcluster.reading.layout.finding import find_frame
from xlcluster.reading.layout.frame import Frame


def frame_of_object(data: Any, bounds: Bounds) -> Frame:
    if hasattr(data, "read"):  # its lines would pass for rows of one cell
        raise InputError("reading.unsupported_object", type=type(data).__name__)
    if hasattr(data, "to_frame"):  # a Series
        data = data.to_frame()
    if isinstance(data, Mapping):
        return _of_columns(list(data.items()), bounds)
    if hasattr(data, "columns"):
        return _of_data_frame(data, bounds)
    if getattr(getattr(data, "dtype", None), "names", None):
        return _of_columns([(name, data[name]) for name in data.dtype.names], bounds)
    if hasattr(data, "__array__"):
        return _of_array(data, bounds)
    if not _is_row(data):
        raise InputError("reading.unsupported_object", type=type(data).__name__)
    rows = list(islice(data, MAX_LINES + 1))
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = dict.fromkeys(key for row in rows for key in row)
        return _of_columns([(key, [row.get(key) for row in rows]) for key in keys], bounds)
    return _of_rows([list(row) if _is_row(row) else [row] for row in rows], bounds)


def _is_row(item: object) -> bool:
    return isinstance(item, Iterable) and not isinstance(item, str | bytes)


def _of_array(data: Any, bounds: Bounds) -> Frame:
    array = np.asarray(data)
    if array.ndim not in (1, 2):
        raise InputError("reading.dimensions", count=array.ndim)
    check_size(len(array))
    if array.dtype.kind not in "biuf":
        return frame_of_object(array.tolist(), bounds)
    values = array.astype(np.float64)
    if hasattr(data, "mask"):
        values[data.mask] = np.nan
    return _as_it_is(cropped(grid_of_numbers(values if values.ndim == 2 else values[:, None]), bounds))


def _of_rows(rows: list[list[object]], bounds: Bounds) -> Frame:
    width = len(rows[0]) if rows else 0
    check_size(len(rows), width)
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise InputError("reading.ragged_in_memory", row=number, count=len(row), expected=width)
    grid = cropped(grid_of_objects(rows, range(1, len(rows) + 1)), bounds)
    if (is_present(grid.forms) & (grid.forms != Form.STORED)).any():
        return find_frame(grid.trimmed(), split=False)
    return _as_it_is(grid)


def _as_it_is(grid: Grid) -> Frame:
    if not grid.forms.size:
        raise InputError("reading.no_numbers")
    return Frame(grid, ("",) * len(grid.columns), has_header=False, verbatim=True)


def _of_data_frame(data: Any, bounds: Bounds) -> Frame:
    columns = list(data.items()) if hasattr(data, "items") else [(name, data[name]) for name in data.columns]
    index = getattr(data, "index", None)
    # Unnamed whole numbers are the default index, or what filtering left of it.
    if index is None or (index.dtype.kind in "iu" and index.name is None):
        return _of_columns(columns, bounds)
    heading = " ".join(str(name) for name in index.names if name is not None)
    names = [_joined(label) if isinstance(label, tuple) else label for label in index]
    return replace(_of_columns([(heading, names), *columns], bounds), has_row_names=bounds.left == 1)


def _joined(label: object) -> str:
    return tidy(" ".join(map(str, label)) if isinstance(label, tuple) else str(label))


def _of_columns(columns: Sequence[tuple[object, Any]], bounds: Bounds) -> Frame:
    grids = [_column_grid(cells) for _, cells in columns]
    if not grids or not len(grids[0]):
        raise InputError("reading.no_numbers")
    if len({len(grid) for grid in grids}) > 1:
        raise InputError("reading.unequal_columns")
    parts: list[NDArray[Any]] = [
        np.hstack([getattr(grid, part) for grid in grids]) for part in ("cells", "forms", "stored")
    ]
    body = cropped(Grid(parts[0], parts[1], parts[2], grids[0].rows, np.arange(len(grids)) + 1), bounds)
    headings = tuple(_joined(columns[number - 1][0]) for number in body.columns)
    # A DataFrame made from a bare array numbers its columns from 0.
    return Frame(body, headings, verbatim=headings == tuple(map(str, range(len(headings)))))


def _column_grid(cells: Any) -> Grid:
    if not _is_row(cells):
        raise InputError("reading.unequal_columns")
    dtype = getattr(cells, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "iuf" and cells.ndim == 1:
        check_size(len(cells))
        return grid_of_numbers(np.asarray(cells, np.float64)[:, None])
    rows = [[cell] for cell in islice(cells, MAX_LINES + 1)]
    check_size(len(rows))
    return grid_of_objects(rows, range(1, len(rows) + 1))
