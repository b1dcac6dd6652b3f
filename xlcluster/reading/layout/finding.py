"""Finding the table in a grid, among titles and notes."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from xlcluster.language import InputError, Message, some
from xlcluster.reading.cells.answers import answer_cells
from xlcluster.reading.cells.forms import Form, is_meant_as_number, is_number
from xlcluster.reading.cells.grid import Grid, Positions
from xlcluster.reading.layout.distances import stop_at_distances
from xlcluster.reading.layout.fields import check_field_counts, lacks_first_heading
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.layout.header import find_header
from xlcluster.reading.layout.headings import heading_parts
from xlcluster.reading.layout.regions import find_regions
from xlcluster.reading.layout.rows import Outline, is_remark, last_row_of_data, outline_of
from xlcluster.reading.options import ReadOptions

_COMMENT_MARK = re.compile(r"^# (?!of |de )")


def find_frame(whole: Grid, options: ReadOptions, is_one_table: bool) -> Frame:
    """Unless `is_one_table`, a grid that holds several is refused."""
    answers = answer_cells(whole, options.levels)
    if not answers.any():
        return _find(whole, options, is_one_table)
    # Answers show where the data is, as numbers do. They get their own form back, to be scored column by column.
    frame = _find(replace(whole, forms=np.where(answers, np.uint8(Form.WHOLE), whole.forms)), options, is_one_table)
    inside = np.ix_(np.searchsorted(whole.rows, frame.body.rows), np.searchsorted(whole.columns, frame.body.columns))
    return replace(frame, body=replace(frame.body, forms=whole.forms[inside]))


def _find(whole: Grid, options: ReadOptions, is_one_table: bool) -> Frame:
    regions = [] if is_one_table else find_regions(whole)
    if len(regions) > 1:
        raise InputError("reading.several_tables", ranges=some([region.span for region in regions]))
    grid = regions[0] if regions else whole
    stop_at_distances(grid, options)
    outline = outline_of(grid)
    if is_meant_as_number(grid.forms).any():
        header = find_header(grid, outline, options.header_rows)
    else:
        header = _header_over_words(grid, outline, options.header_rows)
    if options.transpose and options.header_rows is None:
        header = _without_named_rows(grid, header)
    rows = _data_rows(grid, outline, header)
    if not rows.size:
        raise InputError("reading.no_numbers")
    is_unbroken = rows[-1] - rows[0] + 1 == len(rows)
    body = grid.take_rows(slice(rows[0], rows[-1] + 1) if is_unbroken else rows)  # a slice copies nothing
    frame = _headed(grid.take_rows(header), body, outline)
    kept = np.zeros(whole.rows[-1] + 1, bool)
    kept[body.rows] = True
    kept[grid.rows[header]] = True
    if (skipped := whole.rows[~kept[whole.rows]]).size:
        frame = frame.noting(Message("reading.rows_skipped", rows=_listed(skipped)))
    return frame


def _header_over_words(grid: Grid, outline: Outline, count: int | None) -> range:
    """With no numbers to go by, the first full row is headings, unless the rows below repeat its words."""
    first = int(outline.records[0])
    if count is None:
        repeated = (grid.cells[first + 1 :] == grid.cells[first]).any(axis=0) & (grid.forms[first] != Form.BLANK)
        count = 0 if 2 * repeated.sum() > len(repeated) else 1
    return range(first, min(first + count, len(grid)))


def _without_named_rows(grid: Grid, header: range) -> range:
    """In a table on its side, named words under the items' names are a text column, such as their classes."""
    while len(header) > 1 and grid.forms[header[-1], 0] and grid.forms[header[-2], 1:].all():
        header = header[:-1]
    return header


def _data_rows(grid: Grid, outline: Outline, header: range) -> Positions:
    is_data = np.zeros(len(grid), bool)
    is_data[header.stop : last_row_of_data(grid, outline) + 1] = True
    doubtful = is_data.copy()
    doubtful[outline.records] = False
    headings = [grid.row_texts(row) for row in header]
    for row in np.flatnonzero(doubtful).tolist():
        is_comment = not is_number(grid.forms[row]).any() and is_remark(grid, row)
        is_data[row] = not is_comment and grid.row_texts(row) not in headings
    return np.flatnonzero(is_data)


def _headed(header: Grid, body: Grid, outline: Outline) -> Frame:
    texts = [header.row_texts(row) for row in range(len(header))] or [[""] * len(body.columns)]
    header_end = int(header.ends.max()) if len(header) and header.ends is not None else None
    notes = _header_notes(header, body)
    has_row_names = len(header) == 1 and lacks_first_heading(header, body)
    first = texts[0]
    if has_row_names and header_end:
        texts = [["", *first[:-1]]]
        header_end += 1
        notes.append(Message("reading.header_short"))
    elif first[0] == "#" and first[-1] and not outline.used[-1]:  # NumPy's "# x y"
        texts[0] = [*first[1:], ""]
    texts[0][0] = _COMMENT_MARK.sub("", texts[0][0])
    check_field_counts(body, outline.numeric, header_end)
    used = np.flatnonzero(body.forms.any(axis=0) | np.array(texts, bool).any(axis=0))
    parts = heading_parts([[row[column] for column in used] for row in texts])
    return Frame(
        body=body if len(used) == len(body.columns) else body.take_columns(used),
        headings=tuple(map(" ".join, parts)),
        heading_parts=tuple(parts),
        notes=tuple(notes),
        has_header=len(header) > 0,
        has_row_names=has_row_names,
    )


def _header_notes(header: Grid, body: Grid) -> list[Message]:
    if not len(header):
        return [Message("reading.no_header", row=int(body.rows[0]))]
    if len(header) > 1:
        return [Message("reading.headings_joined", rows=_listed(header.rows))]
    if is_number(header.forms).any():
        return [Message("reading.numbers_as_headings", row=int(header.rows[0]))]
    return []


def _listed(numbers: Positions) -> object:
    """Such as 1–3, 7."""
    spans = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return some([f"{span[0]}–{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans])
