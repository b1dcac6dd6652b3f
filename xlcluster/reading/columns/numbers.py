"""Reading a frame's columns as numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import InputError
from xlcluster.limits import MAX_MAGNITUDE
from xlcluster.reading.cells.forms import CURRENCY, MINUS, Form, is_number, is_present
from xlcluster.reading.cells.grid import Values
from xlcluster.reading.cells.wording import quoted
from xlcluster.reading.columns.damage import check_lost_marks
from xlcluster.reading.layout.frame import Frame

_PROOFS = {".": Form.POINT, ",": Form.COMMA}
_SIGNS = re.compile(f"%|{CURRENCY}")
_DECORATION = re.compile(rf"{CURRENCY}|[^-0-9.eE\0]")
_BATCH = 1000


class NumberReader:
    """`decimal` is the mark that the user gave, if any."""

    def __init__(self, frame: Frame, decimal: str | None) -> None:
        self.frame = frame
        self.body = frame.body
        self.decimal = decimal

    def read(self, column: int) -> Values:
        """One value for each row, with NaN for a gap."""
        self._check_forms(column)
        values = self.body.stored[:, column].copy()
        written = self.body.forms[:, column] > Form.STORED
        if written.any():
            cells = self.body.cells[:, column] if written.all() else self.body.cells[written, column]
            text = _joined(cells)
            values[written] = _parse(text, self._decimal_mark(column))
            self._check_signs(column, text, values)
            check_lost_marks(self.frame, column, values)
        if (huge := np.abs(values) > MAX_MAGNITUDE).any():
            raise InputError("reading.too_large", limit=MAX_MAGNITUDE, **self.frame.cell(int(huge.argmax()), column))
        return values

    def read_those_that_can_be(self, columns: Iterable[int]) -> dict[int, Values]:
        """A fault in a column matters only if it proves to be a variable, and `read` reports it then."""
        numbers = {}
        for column in columns:
            try:
                numbers[column] = self.read(column)
            except InputError:
                continue
        return numbers

    def _check_forms(self, column: int) -> None:
        forms = self.body.forms[:, column]
        wrong = is_present(forms) & ~is_number(forms)
        if not wrong.any():
            return
        row = int(wrong.argmax())
        cell = self.frame.cell(row, column)
        if forms[row] == Form.UNSAVED:
            raise InputError("reading.unsaved_formula", **cell)
        may_be_heading = row == 0 and forms[row] == Form.TEXT and not is_number(self.body.forms[row]).any()
        if may_be_heading and self.frame.source and not self.frame.transposed:
            raise InputError("reading.not_a_number_at_top", **cell)
        raise InputError("reading.not_a_number", **cell)

    def _decimal_mark(self, column: int) -> str:
        """From the column's own cells, then from the option, then from the other columns."""
        forms = self.body.forms[:, column]
        proofs = self._proofs(column)
        if len(proofs) > 1:
            rare, usual = sorted(proofs, key=lambda mark: np.count_nonzero(forms == _PROOFS[mark]))
            example = quoted(self.body.text(proofs[usual], column))
            raise InputError("reading.mixed_marks", other=example, **self.frame.cell(proofs[rare], column))
        doubtful = forms == Form.EITHER
        if not doubtful.any():
            return next(iter(proofs), ".")
        if self.decimal and proofs and self.decimal not in proofs:
            cell = self.frame.cell(min(proofs.values()), column)
            raise InputError("reading.against_decimal", mark=self.decimal, **cell)
        marks = {self.decimal} if self.decimal else set(proofs) or self._marks_of_file
        if len(marks) != 1:
            raise InputError("reading.ambiguous_mark", **self.frame.cell(int(doubtful.argmax()), column))
        return next(iter(marks))

    def _proofs(self, column: int) -> dict[str, int]:
        """For each decimal mark, a row that can be read only with it."""
        forms = self.body.forms[:, column]
        proofs = {mark: int(found.argmax()) for mark, form in _PROOFS.items() if (found := forms == form).any()}
        doubtful = np.flatnonzero(forms == Form.EITHER)
        text = "\0".join(self.body.cells[doubtful, column].tolist())
        for mark in _PROOFS.keys() - proofs.keys():
            # 0.125 has no thousands.
            if mark in text and (zero := re.search(rf"0(?<!\d0)\d*[{mark}]", text)):
                proofs[mark] = int(doubtful[text.count("\0", 0, zero.start())])
        return proofs

    @cached_property
    def _marks_of_file(self) -> set[str]:
        forms = self.body.forms
        numeric = 2 * is_number(forms).sum(axis=0) > is_present(forms).sum(axis=0)
        return {mark for column in np.flatnonzero(numeric).tolist() for mark in self._proofs(column)}

    def _check_signs(self, column: int, text: str, values: Values) -> None:
        """5% beside 0.05, or dollars beside euros, cannot be put on one scale."""
        if text.isascii() and not any(letter in text for letter in "%$UBG"):
            return
        first_rows: dict[str, int] = {}
        for row in np.flatnonzero(np.abs(values) > 0):
            sign = _SIGNS.search(self.body.cells[row, column])
            first_rows.setdefault(sign[0] if sign else "", int(row))
        if "%" not in first_rows:
            first_rows.pop("", None)  # accountants mark only the first amount
        if len(first_rows) > 1:
            first, second, *_ = first_rows.values()
            example = quoted(self.body.text(first, column))
            raise InputError("reading.mixed_signs", other=example, **self.frame.cell(second, column))


def percentages(frame: Frame, columns: Sequence[int]) -> list[int]:
    """Those of the columns that are written with %."""
    body = frame.body
    last_rows = {column: len(body) - 1 - is_number(body.forms[::-1, column]).argmax() for column in columns}
    return [column for column, row in last_rows.items() if "%" in body.cells[row, column]]


def _joined(cells: NDArray[np.object_]) -> str:
    """A column's cells lie far apart in memory. A batch of them stays in the processor's cache while it is joined."""
    batches = (cells[start : start + _BATCH].tolist() for start in range(0, len(cells), _BATCH))
    return "\0".join(map("\0".join, batches))


def _parse(text: str, mark: str) -> Values:
    text = text.replace(",", "") if mark == "." else text.replace(".", "").replace(",", ".")
    if text.encode().translate(None, b"0123456789.eE+-\0"):
        for minus in "(" + MINUS:
            text = text.replace(minus, "-")
        text = _DECORATION.sub("", text)
    return np.loadtxt([text.replace("\0", ";")], delimiter=";", ndmin=1)
