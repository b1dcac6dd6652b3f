"""The source's own columns, for handing them back beside the clusters."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlcluster.reading.cells.forms import Form
from xlcluster.reading.cells.grid import Values
from xlcluster.reading.columns.contents import Contents
from xlcluster.reading.layout.frame import Frame
from xlcluster.table import Reason, SourceColumn

_EXACT_DIGITS = 15
_DIALLED = re.compile(r"\+[\d ]{9,}")


@dataclass
class FrameColumns:
    """An `Original`. Each column is spelled out only when it is asked for, since most runs need few."""

    frame: Frame
    contents: Contents

    @cached_property
    def source_rows(self) -> tuple[int, ...]:
        return tuple(self.frame.body.rows.tolist())

    def column(self, index: int) -> SourceColumn:
        body = self.frame.body
        forms = body.forms[:, index]
        texts = body.cells[:, index].tolist()
        is_stored = forms == Form.STORED
        for row, number in zip(np.flatnonzero(is_stored).tolist(), body.stored[is_stored, index].tolist(), strict=True):
            texts[row] = repr(number).removesuffix(".0")
        is_missing = forms <= Form.MISSING
        numbers = self._numbers(index, texts)
        digits = _padded_digits(texts) if numbers is not None else 0
        heading = self.frame.headings[index]
        return SourceColumn(heading=heading, texts=texts, is_missing=is_missing, numbers=numbers, digits=digits)

    def _numbers(self, index: int, texts: list[str]) -> Values | None:
        """None where numbers would lose something of the text."""
        recoded = self.contents.recoded
        if index in recoded["reading.labels_scored"] or index in recoded["reading.levels_scored"]:
            return None
        if self.contents.kinds[index] is Reason.IDENTIFIER and not self._is_plain_code(index, texts):
            return None
        numbers = self.contents.numbers.get(index)
        return None if numbers is None or _has_fragile_codes(texts) else numbers

    def _is_plain_code(self, index: int, texts: list[str]) -> bool:
        stored = self.frame.body.forms == Form.STORED
        # A spreadsheet that holds its codes as text will look them up as text.
        if stored.any() and not stored[:, index].any():
            return False
        return all(text.isdecimal() for text in texts if text)


def _has_fragile_codes(texts: list[str]) -> bool:
    """Whether a number would lose a last digit, a leading zero or a telephone's plus, under any heading."""
    if any(text.isdecimal() and len(text) > _EXACT_DIGITS for text in texts):
        return True
    if not _padded_digits(texts) and any(map(_has_leading_zero, texts)):
        return True
    return any(map(_DIALLED.fullmatch, texts))


def _padded_digits(texts: list[str]) -> int:
    """4 for codes such as 0001 to 0200, and 0 unless all are padded to one width."""
    widths = {len(text) for text in texts if text}
    return widths.pop() if len(widths) == 1 and any(map(_has_leading_zero, texts)) else 0


def _has_leading_zero(text: str) -> bool:
    return len(text) > 1 and text[0] == "0" and text.isdecimal()
