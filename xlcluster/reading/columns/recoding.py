"""Cells that stand for a number or a gap without being written as one: flags, ratings and codes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from xlcluster.reading.cells.forms import Form, any_by_column, forms_of, is_number, is_present, without_flag
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.wording import folded
from xlcluster.reading.columns.missing import MissingCodes
from xlcluster.reading.columns.ratings import labelled_scores, level_scores
from xlcluster.reading.layout.frame import Frame

_MISSING = "NA"


def recoded(
    frame: Frame, columns: Sequence[int], levels: Sequence[str] | str | None, codes: MissingCodes
) -> tuple[Frame, dict[str, list[int]]]:
    """The frame with those columns written plainly, and the columns that changed, by the key of the note for it."""
    body = frame.body
    has_words = any_by_column(is_present(body.forms) & ~is_number(body.forms))
    worded = [column for column in columns if has_words[column]]
    coded = _coded_gaps(body, worded, codes)
    body = _rewritten(body, coded)
    scored = {} if levels is None else level_scores(body, columns, levels)
    body = _rewritten(body, scored)
    labelled = labelled_scores(body, worded, codes.numbers)
    body = _rewritten(body, labelled)
    flagged = _flags(body, worded)
    body = _rewritten(body, flagged)
    changed = {
        "reading.codes_missing": list(coded),
        "reading.levels_scored": list(scored),
        "reading.labels_scored": list(labelled),
        "reading.flags_ignored": list(flagged),
    }
    return replace(frame, body=body), changed


def _coded_gaps(body: Grid, columns: Sequence[int], codes: MissingCodes) -> dict[int, dict[str, str]]:
    if not codes.words:
        return {}
    gaps = {at: {cell: _MISSING for cell in set(body.cells[:, at]) if folded(cell) in codes.words} for at in columns}
    return {column: cells for column, cells in gaps.items() if cells}


def _flags(body: Grid, columns: Sequence[int]) -> dict[int, dict[str, str]]:
    """`1 b` and `2 c` may be the names of classes, so some column must hold plain numbers beside its flagged ones."""
    is_flagged = body.forms == Form.FLAGGED
    flagged = [column for column in columns if is_flagged[:, column].any()]
    if not is_number(body.forms[:, flagged]).any():
        return {}
    return {at: {cell: without_flag(cell) for cell in body.cells[is_flagged[:, at], at]} for at in flagged}


def _rewritten(body: Grid, changes: Mapping[int, Mapping[str, str]]) -> Grid:
    if not changes:
        return body
    cells = body.cells.copy()
    forms = body.forms.copy()
    for column, new in changes.items():
        rows = np.flatnonzero([cell in new for cell in cells[:, column]])
        texts = [new[cell] for cell in cells[rows, column]]
        cells[rows, column] = texts
        forms[rows, column] = forms_of(texts)
    return replace(body, cells=cells, forms=forms)
