"""The labels under review, from a column or from Python."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import InputError, Language
from xlcluster.limits import MAX_CLUSTERS
from xlcluster.measures.agreement import class_list
from xlcluster.methods.problem import Problem
from xlcluster.reading import labelled_rows
from xlcluster.table import Table, TextColumn


def with_labels(problem: Problem, given: object) -> tuple[Problem, TextColumn]:
    """The problem without the rows that have no label, and the labels of the rest."""
    column = problem.table.start or TextColumn("", _given_in_python(problem.table, given))
    table = labelled_rows(problem.table, replace(column, heading=column.heading or problem.say("blocks.label")))
    assert table.start
    count = len(class_list(table.start.cells))
    if not 2 <= count <= MAX_CLUSTERS:
        raise InputError("errors.label_count", column=table.start.heading, count=count, limit=MAX_CLUSTERS)
    return Problem(table, problem.options, problem.say), table.start


def label_list(labels: Sequence[str]) -> list[str]:
    """Numbers in their order, and words in the order of their first rows."""
    listed = class_list(labels)
    return sorted(listed, key=int) if all(map(_is_whole, listed)) else listed


def cluster_names(listed: Sequence[str], say: Language) -> list[str]:
    """A label such as 0 must not be taken for the cluster's number, which counts from 1."""
    if list(listed) == [str(number) for number in range(1, len(listed) + 1)]:
        return [say("live.cluster", number=label) for label in listed]
    return [say("live.label", label=label) if _is_whole(label) else label for label in listed]


def as_cells(labels: Sequence[str]) -> NDArray[Any]:
    """Numbers stay numbers, unless there are words among them."""
    return np.array(labels, dtype=float if all(map(_is_whole, set(labels))) else object)


def _is_whole(label: str) -> bool:
    """Spelled as a spreadsheet would spell it."""
    return label.removeprefix("-").isdecimal() and len(label) < 10 and str(int(label)) == label


def _given_in_python(table: Table, given: object) -> tuple[str, ...]:
    """One for each row that is clustered, or for each row of the source."""
    try:
        cells = np.array(given, dtype=object)
    except ValueError:
        cells = np.array(None)
    if table.original and cells.shape == (len(table.original.source_rows),):
        cells = cells[table.positions()]
    if cells.shape != (len(table.values),):
        raise InputError("errors.labels_given", count=len(table.values))
    return tuple("" if cell is None else str(cell).replace("\0", "") for cell in cells.tolist())
