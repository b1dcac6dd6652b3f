"""Dashes and empty cells as zeros: when the user says so, or when the table's totals leave no room for more."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from xlcluster.language import Message
from xlcluster.reading.cells.forms import Form, Mask, any_by_column, any_by_row, is_number, is_present, is_word
from xlcluster.reading.cells.grid import Values
from xlcluster.reading.cells.vocabulary import TOTAL
from xlcluster.reading.cells.wording import folded
from xlcluster.reading.columns.contents import Contents
from xlcluster.reading.columns.missing import dashes_of, vacant_rows
from xlcluster.reading.columns.numbers import NumberReader
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.options import ReadOptions
from xlcluster.reading.totals.finding import FoundTotals
from xlcluster.reading.totals.rounding import allowance, steps_of


def read_zeros(
    whole: Frame,
    contents: Contents,
    amounts: Mapping[int, Values],
    totals: FoundTotals,
    variables: list[int],
    options: ReadOptions,
) -> tuple[Values, list[Message]]:
    """Rows by `variables`, with zeros where they belong. `whole` still has its closing totals."""
    values = np.column_stack([contents.numbers[column] for column in variables])
    if options.missing not in (None, "zero") or not np.isnan(values).any():
        return values, []
    body = contents.reader.body
    dashes = dashes_of(body, variables)
    zeros = dashes | (body.forms[:, variables] == Form.BLANK)
    if len(amounts) > 1:  # a row with nothing in it is the title of a section, or an item that is gone
        zeros[vacant_rows(np.column_stack(list(amounts.values()))) & ~any_by_row(dashes)] = False
    if is_word(body.forms).any():  # where rows have names, dashes with no name are a ruled line or units
        zeros[~any_by_row(is_present(body.forms))] = False
    zeros[totals.rows] = False
    if not zeros.any():
        return values, []
    if options.missing is None:
        closing = _closing_totals(whole, len(body), variables, options.decimal_mark)
        proved = _proved_by_rows(values, totals.rows, closing) | _proved_by_columns(amounts, totals, variables)
        if not proved[zeros].all():
            return values, []
    values[zeros] = 0
    key = "reading.zeros_given" if options.missing else "reading.zeros_proved"
    return values, [Message(key, count=int(zeros.sum()))]


def _closing_totals(whole: Frame, first: int, variables: list[int], decimal: str | None) -> Values:
    """The closing rows labelled as totals, by `variables`. They are read with the rest, to share its decimal mark."""
    body = whole.body
    rows = [row for row in range(first, len(body)) if TOTAL.match(folded(body.label(row)))]
    stated = np.full((len(rows), len(variables)), np.nan)
    if rows:
        only_numbers = replace(body, forms=np.where(is_number(body.forms), body.forms, np.uint8(Form.BLANK)))
        numbers = NumberReader(replace(whole, body=only_numbers), decimal).read_those_that_can_be(variables)
        for position, column in enumerate(variables):
            if column in numbers:
                stated[:, position] = numbers[column][rows]
    return stated


def _proved_by_rows(values: Values, total_rows: list[int], closing: Values) -> Mask:
    """For each variable, whether a grand total, or else the subtotals together, equal the numbers that are there."""
    parts = np.delete(values, total_rows, axis=0)
    stated = np.vstack([closing, values[total_rows]])
    if not len(stated):
        return np.zeros(values.shape[1], bool)
    stated = np.vstack([stated, np.nansum(stated, axis=0)])
    adds_up = np.abs(stated - np.nansum(parts, axis=0)) <= allowance(stated, steps_of(values), len(parts))
    return any_by_column(adds_up)


def _proved_by_columns(amounts: Mapping[int, Values], totals: FoundTotals, variables: list[int]) -> Mask:
    """Rows by `variables`: whether the variable is part of a total that equals the numbers in that row."""
    proved = np.zeros((len(amounts[variables[0]]), len(variables)), bool)
    for column, parts in totals.columns.items():
        stated = np.nan_to_num(amounts[column])
        summed = np.nansum([amounts[part] for part in parts], axis=0)
        adds_up = np.abs(stated - summed) <= allowance(stated, steps_of(stated[:, None]), len(parts))
        proved |= adds_up[:, None] & np.isin(variables, [column, *parts])
    return proved
