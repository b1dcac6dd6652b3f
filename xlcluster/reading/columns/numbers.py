"""Reading a frame's columns as numbers."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_MAGNITUDE
from xlcluster.reading.cells.forms import CURRENCY, MINUS, Form, is_number, is_present
from xlcluster.reading.cells.wording import quoted, some_quoted
from xlcluster.reading.layout.frame import Frame

_PROOFS = {".": Form.POINT, ",": Form.COMMA}
_SIGNS = re.compile(f"%|{CURRENCY}")
_DECORATION = re.compile(rf"{CURRENCY}|[^-0-9.eE\0]")


def read_numbers(frame: Frame, columns: Sequence[int], decimal: str | None) -> NDArray[np.float64]:
    """Rows by `columns`, with NaN for a missing value."""
    values = np.empty((len(frame.body), len(columns)))
    for position, column in enumerate(columns):
        _check_forms(frame, column)
        values[:, position] = frame.body.stored[:, column]
        written = frame.body.forms[:, column] > Form.STORED
        if written.any():
            text = "\0".join(frame.body.cells[written, column].tolist())
            values[written, position] = _parse(text, _decimal_mark(frame, column, decimal))
            _check_signs(frame, column, text, values[:, position])
        if (huge := np.abs(values[:, position]) > MAX_MAGNITUDE).any():
            raise InputError("reading.too_large", limit=MAX_MAGNITUDE, **frame.cell(int(huge.argmax()), column))
    return values


def percent_notes(frame: Frame, columns: Sequence[int]) -> list[Message]:
    body = frame.body
    last_rows = len(body) - 1 - is_number(body.forms[::-1]).argmax(axis=0)
    percent = [frame.headings[column] for column in columns if "%" in body.cells[last_rows[column], column]]
    return [Message("reading.percent", columns=some_quoted(percent))] if percent else []


def _check_forms(frame: Frame, column: int) -> None:
    forms = frame.body.forms[:, column]
    if (wrong := is_present(forms) & ~is_number(forms)).any():
        row = int(wrong.argmax())
        key = "reading.unsaved_formula" if forms[row] == Form.UNSAVED else "reading.not_a_number"
        raise InputError(key, **frame.cell(row, column))


def _parse(text: str, mark: str) -> list[float]:
    text = text.replace(",", "") if mark == "." else text.replace(".", "").replace(",", ".")
    if text.encode().translate(None, b"0123456789.eE+-\0"):
        for minus in "(" + MINUS:
            text = text.replace(minus, "-")
        text = _DECORATION.sub("", text)
    return list(map(float, text.split("\0")))


def _decimal_mark(frame: Frame, column: int, given: str | None) -> str:
    """From the column's own cells, then from the option, then from the other columns."""
    proofs = _proofs(frame, column)
    if len(proofs) > 1:
        forms = frame.body.forms[:, column]
        rare, usual = sorted(proofs, key=lambda mark: np.count_nonzero(forms == _PROOFS[mark]))
        example = quoted(frame.body.text(proofs[usual], column))
        raise InputError("reading.mixed_marks", other=example, **frame.cell(proofs[rare], column))
    doubtful = frame.body.forms[:, column] == Form.EITHER
    if not doubtful.any():
        return next(iter(proofs), ".")
    if given and proofs and given not in proofs:
        raise InputError("reading.against_decimal", mark=given, **frame.cell(min(proofs.values()), column))
    marks = {given} if given else set(proofs) or _marks_of_file(frame)
    if len(marks) != 1:
        raise InputError("reading.ambiguous_mark", **frame.cell(int(doubtful.argmax()), column))
    return marks.pop()


def _proofs(frame: Frame, column: int) -> dict[str, int]:
    """For each decimal mark, a row that can be read only with it."""
    forms = frame.body.forms[:, column]
    proofs = {mark: int(found.argmax()) for mark, form in _PROOFS.items() if (found := forms == form).any()}
    doubtful = np.flatnonzero(forms == Form.EITHER)
    text = "\0".join(frame.body.cells[doubtful, column].tolist())
    for mark in _PROOFS.keys() - proofs.keys():
        # 0.125 has no thousands.
        if mark in text and (zero := re.search(rf"0(?<!\d0)\d*[{mark}]", text)):
            proofs[mark] = int(doubtful[text.count("\0", 0, zero.start())])
    return proofs


def _marks_of_file(frame: Frame) -> set[str]:
    forms = frame.body.forms
    numeric = 2 * is_number(forms).sum(axis=0) > is_present(forms).sum(axis=0)
    return {mark for column in np.flatnonzero(numeric).tolist() for mark in _proofs(frame, column)}


def _check_signs(frame: Frame, column: int, text: str, values: NDArray[np.float64]) -> None:
    """5% beside 0.05, or dollars beside euros, cannot be put on one scale."""
    if text.isascii() and not any(letter in text for letter in "%$UBG"):
        return
    first_rows: dict[str, int] = {}
    for row in np.flatnonzero(np.abs(values) > 0):
        sign = _SIGNS.search(frame.body.cells[row, column])
        first_rows.setdefault(sign[0] if sign else "", int(row))
    if "%" not in first_rows:
        first_rows.pop("", None)  # accountants mark only the first amount
    if len(first_rows) > 1:
        first, second, *_ = first_rows.values()
        example = quoted(frame.body.text(first, column))
        raise InputError("reading.mixed_signs", other=example, **frame.cell(second, column))
