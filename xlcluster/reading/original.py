"""The source's own columns, for handing them back beside the clusters."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlcluster.reading.cells.forms import Form
from xlcluster.reading.cells.grid import Values
from xlcluster.reading.columns.contents import Contents
from xlcluster.reading.layout.frame import Frame
from xlcluster.table import Reason, SourceColumn

_EXACT_DIGITS = 15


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
        return self.contents.numbers.get(index)

    def _is_plain_code(self, index: int, texts: list[str]) -> bool:
        stored = self.frame.body.forms == Form.STORED
        # A spreadsheet that holds its codes as text will look them up as text.
        if stored.any() and not stored[:, index].any():
            return False
        codes = [text for text in texts if text]
        is_exact = all(code.isdecimal() and len(code) <= _EXACT_DIGITS for code in codes)
        return is_exact and (_padded_digits(texts) > 0 or not any(map(_has_leading_zero, codes)))


def _padded_digits(texts: list[str]) -> int:
    """4 for codes such as 0001 to 0200, and 0 unless all are padded to one width."""
    widths = {len(text) for text in texts if text}
    return widths.pop() if len(widths) == 1 and any(map(_has_leading_zero, texts)) else 0


def _has_leading_zero(text: str) -> bool:
    return len(text) > 1 and text[0] == "0" and text.isdecimal()
