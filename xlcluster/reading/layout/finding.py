"""Finding the table in a grid, among titles and notes."""

from __future__ import annotations

import re

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.reading.cells.forms import Form, is_number
from xlcluster.reading.cells.grid import Grid, Positions
from xlcluster.reading.cells.wording import some
from xlcluster.reading.layout.fields import check_field_counts, lacks_first_heading
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.layout.header import find_header, is_subheading
from xlcluster.reading.layout.regions import find_regions
from xlcluster.reading.layout.rows import Outline, is_remark, last_row_of_data, outline_of

_COMMENT_MARK = re.compile(r"^# (?!of |de )")


def find_frame(whole: Grid, split: bool) -> Frame:
    """Without `split`, the user has said that the grid is one table."""
    tables = find_regions(whole) if split else []
    if len(tables) > 1:
        raise InputError("reading.several_tables", ranges=some([table.span for table in tables]))
    grid = tables[0] if tables else whole
    outline = outline_of(grid)
    header = find_header(grid, outline)
    rows = _data_rows(grid, outline, header)
    if not rows.size:
        raise InputError("reading.no_numbers")
    body = grid.take_rows(slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] + 1 == len(rows) else rows)
    frame = _headed(grid, header, body, outline)
    kept = np.zeros(whole.rows[-1] + 1, bool)
    kept[body.rows] = kept[grid.rows[rows[0] if header is None else header]] = True
    if (skipped := whole.rows[~kept[whole.rows]]).size:
        frame = frame.noting(Message("reading.rows_skipped", rows=some(_runs(skipped))))
    return frame


def _data_rows(grid: Grid, outline: Outline, header: int | None) -> Positions:
    first = int(outline.records[0])
    if header is None:
        while first and (grid.forms[first - 1, outline.numeric] >= Form.MISTYPED).any():
            first -= 1
    else:
        first = header + 1
        while first < outline.records[0] and is_subheading(grid, first, outline):
            first += 1
    is_data = np.zeros(len(grid), bool)
    is_data[first : last_row_of_data(grid, outline) + 1] = True
    doubtful = is_data.copy()
    doubtful[outline.records] = False
    headings = None if header is None else grid.row_texts(header)
    for row in np.flatnonzero(doubtful).tolist():
        is_comment = not is_number(grid.forms[row]).any() and is_remark(grid, row)
        is_data[row] = not is_comment and grid.row_texts(row) != headings
    return np.flatnonzero(is_data)


def _headed(grid: Grid, header: int | None, body: Grid, outline: Outline) -> Frame:
    headings, notes = [""] * len(grid.columns), []
    end, has_row_names = None, False
    if header is None:
        notes.append(Message("reading.no_header", row=int(body.rows[0])))
    else:
        headings = grid.row_texts(header)
        end = None if grid.ends is None else int(grid.ends[header])
        if has_row_names := lacks_first_heading(grid.take_rows([header]), body):
            headings, end = ["", *headings[:-1]], end and end + 1
            notes.append(Message("reading.header_short"))
        elif headings[0] == "#" and headings[-1] and not outline.used[-1]:  # NumPy's "# x y"
            headings = [*headings[1:], ""]
        headings[0] = _COMMENT_MARK.sub("", headings[0])
        if is_number(grid.forms[header]).any():
            notes.append(Message("reading.numbers_as_headings", row=int(grid.rows[header])))
    check_field_counts(body, outline.numeric, end)
    used = np.flatnonzero(body.forms.any(axis=0) | np.array(headings, bool))
    if len(used) < len(headings):
        body, headings = body.take_columns(used), [headings[column] for column in used]
    return Frame(body, tuple(headings), tuple(notes), header is not None, has_row_names)


def _runs(numbers: Positions) -> list[str]:
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
