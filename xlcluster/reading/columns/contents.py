"""Every column of a frame, read as far as it can be, before any is chosen."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.language import InputError
from xlcluster.reading.cells.forms import Form
from xlcluster.reading.cells.grid import Values, distinct
from xlcluster.reading.columns.choosing import Choices
from xlcluster.reading.columns.kinds import Kinds, kinds_by_form, with_categories, with_identifiers
from xlcluster.reading.columns.missing import parse_codes
from xlcluster.reading.columns.numbers import NumberReader
from xlcluster.reading.columns.recoding import recoded
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.options import ReadOptions
from xlcluster.table import Holds, Reason


@dataclass(frozen=True, kw_only=True)
class Contents:
    reader: NumberReader
    kinds: Kinds
    numbers: dict[int, Values]  # the numeric columns that have no fault
    recoded: dict[str, list[int]]  # the columns that were not read just as written, by the key of the note

    def refuse(self, column: int) -> None:
        """Raises the fault that kept the column out of `numbers`."""
        words = np.flatnonzero(self.reader.body.forms[:, column] == Form.TEXT)
        if column in self.recoded["reading.levels_scored"] and words.size:
            raise InputError("reading.not_a_level", **self.reader.frame.cell(words[0], column))
        self.reader.read(column)


def read_contents(frame: Frame, choices: Choices, options: ReadOptions) -> Contents:
    codes = parse_codes(options.missing_code)
    free = [column for column in range(frame.has_row_names, len(frame.headings)) if column not in choices.reserved]
    levels = None if Holds.YES_NO in options.accepts else options.levels  # there they name a no and a yes
    plain, changed = recoded(frame, free, levels, codes)
    reader = NumberReader(plain, options.decimal_mark)
    kinds = kinds_by_form(plain)
    named = choices.variables or {}
    numbers = reader.read_those_that_can_be(at for at, kind in enumerate(kinds) if kind is None or at in named)
    kinds = with_identifiers(plain, kinds, numbers)
    for column, values in numbers.items():
        is_coded = np.isin(values, list(codes.numbers))
        if is_coded.any() and (kinds[column] is not Reason.IDENTIFIER or column in named):
            values[is_coded] = np.nan
            changed["reading.codes_missing"].append(column)
    # Two labelled answers are a category, such as `1 - Male`, and more are a scale.
    scales = [at for at in changed["reading.labels_scored"] if at in numbers and len(distinct(numbers[at])) > 2]
    amounts = {column: values for column, values in numbers.items() if column in free}
    kinds = with_categories(plain, kinds, amounts, ratings=scales + changed["reading.levels_scored"])
    return Contents(reader=reader, kinds=kinds, numbers=numbers, recoded=changed)
