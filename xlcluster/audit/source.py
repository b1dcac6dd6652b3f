"""Whether the workbook's data is that of the table that it is said to come from."""

from __future__ import annotations

import json
import re
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import zip_longest
from operator import ne

import numpy as np

from xlcluster.audit.findings import Findings, Region, named_region
from xlcluster.format.document import Document
from xlcluster.format.inputs import Inputs
from xlcluster.format.settings import Settings
from xlcluster.language import InputError, Language
from xlcluster.methods.carrying import carried_columns
from xlcluster.reading import ReadOptions, RecordedOptions, labelled_rows, read_table
from xlcluster.table import Table

Content = float | str | None
Row = tuple[Content, ...]

_BESIDE = re.compile(r"input_(names|classes|labels|other_\d+)")
_MOST_TRIED_PAIRS = 250_000


def read_source(source: object, document: Document, settings: Settings, inputs: Inputs) -> Table:
    """With the options that it was first read with."""
    say = Language(settings.language)
    if _knows_reading(document, settings):
        try:
            given = dict(json.loads(settings.reading))
            start_column = given.pop("start_column", None)
            options = RecordedOptions(**given, holds=settings.holds)
        except (TypeError, ValueError):
            raise InputError("audit.not_ours", path=document.stored.path) from None
        table = read_table(source, options, say, start_column)
        return labelled_rows(table, table.start) if table.start and "input_labels" in inputs else table
    missing = "mean" if settings.fills_gaps else None
    headings = list(filter(None, inputs.texts("input_variables"))) if "input_variables" in inputs else []
    if headings and not (isinstance(source, str) and source == "-"):  # standard input cannot be read twice
        with suppress(InputError):
            return read_table(source, ReadOptions(columns=headings, missing=missing), say)
    return read_table(source, ReadOptions(missing=missing), say)


def check_source(table: Table, document: Document, settings: Settings, inputs: Inputs, findings: Findings) -> bool:
    """Returns whether the rows stand in another order. Sorting whole rows changes no data."""
    data = named_region(document, "input_data")
    assert data
    width = max(settings.variables, len(table.variables))
    columns = [(data, column) for column in range(width)]
    found = _columns(inputs.cells("input_data").T.tolist(), width)
    expected = _columns(table.cells().T.tolist(), width)
    if _knows_reading(document, settings):
        _check_headings(table, document, inputs, findings)
        beside = _beside_the_variables(table, settings)
        for name in filter(_BESIDE.fullmatch, inputs):
            # Labels that were given in Python are in no source.
            if (name in beside or name != "input_labels") and (region := named_region(document, name)):
                columns.append((region, 0))
                found.append(inputs.texts(name))
                expected.append(beside.texts(name) if name in beside else ())

    height = max(settings.rows, len(table.values))
    found_rows = _rows(found, height)
    expected_rows = _rows(expected, height)
    as_they_stand = sum(map(_distance, expected_rows, found_rows))
    paired = _paired(expected_rows, found_rows) if as_they_stand else expected_rows
    is_reordered = sum(map(_distance, paired, found_rows)) < as_they_stand
    for row, pair in enumerate(zip(paired if is_reordered else expected_rows, found_rows, strict=True)):
        for (region, column), theirs, ours in zip(columns, *pair, strict=True):
            if theirs != ours:
                _add(region, row, column, theirs, ours, findings)
    return is_reordered


def _beside_the_variables(table: Table, settings: Settings) -> Inputs:
    """The names, the classes and the columns that are only carried along, as a workbook stores them."""
    texts = {"input_names": table.names, "input_classes": table.classes, "input_labels": table.start}
    inputs = Inputs({name: np.array(text.cells, dtype=object) for name, text in texts.items() if text})
    if settings.described or not settings.lesson:  # any other lesson carries nothing, and its names stay text
        inputs.update(carried_columns(table, describes_unasked=False).inputs)
    return inputs


def _knows_reading(document: Document, settings: Settings) -> bool:
    """Format 1 did not record it, and a template's table was pasted."""
    return document.version > 1 and not settings.template


def _check_headings(table: Table, document: Document, inputs: Inputs, findings: Findings) -> None:
    if region := named_region(document, "input_variables"):
        for column, (theirs, ours) in enumerate(zip_longest(table.variables, inputs.texts("input_variables"))):
            if _content(theirs) != _content(ours):
                _add(region, 0, column, theirs, ours, findings)


def _add(region: Region, row: int, column: int, theirs: Content, ours: Content, findings: Findings) -> None:
    findings.add("source", region, (region.area.top + row, region.area.left + column), theirs, ours)


def _columns(columns: list[Sequence[Content]], width: int) -> list[Sequence[Content]]:
    return columns + [()] * (width - len(columns))


def _rows(columns: Sequence[Sequence[Content]], height: int) -> list[Row]:
    rows = [tuple(map(_content, row)) for row in zip_longest(*columns)]
    return rows + [(None,) * len(columns)] * (height - len(rows))


def _content(cell: Content) -> Content:
    """A number keeps the 15 digits that every spreadsheet saves."""
    if isinstance(cell, float):
        return float(f"{cell:.15g}") if cell == cell else None
    return cell or None


def _distance(one: Row, other: Row) -> int:
    return sum(map(ne, one, other))


def _paired(expected: Sequence[Row], found: Sequence[Row]) -> list[Row]:
    """The expected rows in the order of those found: equal ones together, and then the most alike."""
    waiting: dict[Row, deque[int]] = defaultdict(deque)
    for at, row in enumerate(expected):
        if row != found[at]:
            waiting[row].append(at)
    partners: dict[int, int] = {}
    for at, row in enumerate(found):
        if row == expected[at]:
            partners[at] = at
        elif waiting[row]:
            partners[at] = waiting[row].popleft()

    free = sorted(at for places in waiting.values() for at in places)
    alone = [at for at in range(len(found)) if at not in partners]
    if len(alone) ** 2 > _MOST_TRIED_PAIRS:
        partners.update(zip(alone, free, strict=True))
    else:
        taken = set()
        for _, at, other in sorted(
            (_distance(expected[other], found[at]), at, other) for at in alone for other in free
        ):
            if at not in partners and other not in taken:
                partners[at] = other
                taken.add(other)
    return [expected[partners[at]] for at in range(len(found))]
