"""The columns that are not clustered. The workbook carries them to its results, and describes the clusters by some."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.format.inputs import Inputs
from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_CARRIED_CELLS, MAX_CATEGORIES, MAX_VARIABLES
from xlcluster.measures.agreement import class_list
from xlcluster.plan import SourcePlace
from xlcluster.table import Reason, Role, SourceColumn, Table

_MOST_CODES = 10  # whole numbers that are taken for categories
_MOST_CATEGORIES_UNASKED = 12
_MOST_DESCRIBED_UNASKED = 10
_FEWEST_ROWS_UNASKED = 20
_SPARE_CATEGORIES = 2
# A workbook is made to be shared, so what the user excluded must not travel in it.
_NEVER_CARRIED = (Reason.EXCLUDED, Reason.EMPTY)


@dataclass(kw_only=True)
class Carried:
    inputs: dict[str, NDArray[Any]] = field(default_factory=dict)  # a cell for each clustered row, or a heading
    order: list[SourcePlace] = field(default_factory=list)
    count: int = 0
    described: list[int] = field(default_factory=list)  # as in Settings
    categories: list[int] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


def carried_columns(table: Table, *, describes_unasked: bool) -> Carried:
    carried = Carried()
    if table.original is None:
        return carried
    others = [
        report
        for report in table.columns
        if report.role in (Role.LEFT_OUT, Role.START) and report.reason not in _NEVER_CARRIED
    ]
    has_room = len(others) <= MAX_VARIABLES and len(others) * len(table.values) <= MAX_CARRIED_CELLS
    if not has_room:
        carried.notes.append(Message("terminal.not_carried", count=len(others)))
    positions = table.positions()
    for index, report in enumerate(table.columns):
        is_asked = report.reason is Reason.DESCRIBING
        if report.role is Role.VARIABLE and report.heading in table.variables:
            carried.order.append(SourcePlace("input_data", table.variables.index(report.heading)))
        elif report.role is Role.LABELS:
            carried.order.append(SourcePlace("input_labels"))
        elif report.role is Role.CLASSES:
            carried.order.append(SourcePlace("input_classes"))
        elif report.role is Role.NAMES or is_asked or (has_room and report.reason not in _NEVER_CARRIED):
            column = table.original.column(index)
            cells = _cells(column, is_name=report.role is Role.NAMES)[positions]
            number = _carry(carried, column, cells, is_name=report.role is Role.NAMES)
            is_candidate = report.reason in (Reason.CATEGORY, Reason.TEXT) or report.role is Role.NAMES
            if is_asked or (describes_unasked and is_candidate and _is_telling(carried, cells)):
                carried.described.append(number)
                carried.categories.append(_category_room(column.heading, cells))
    return carried


def _cells(column: SourceColumn, *, is_name: bool) -> NDArray[Any]:
    if column.numbers is not None:
        return column.numbers
    # A name such as NA or - is a name.
    return np.where(column.is_missing & (not is_name), "", np.array(column.texts, dtype=object))


def _carry(carried: Carried, column: SourceColumn, cells: NDArray[Any], *, is_name: bool) -> int:
    """Returns the column's number among the others, or 0 for the names."""
    if is_name:
        carried.order.append(SourcePlace("input_names", digits=column.digits))
        if cells.dtype != object:
            carried.inputs["input_names"] = cells
        return 0
    carried.count += 1
    carried.order.append(SourcePlace(f"input_other_{carried.count}", digits=column.digits))
    carried.inputs[f"input_other_{carried.count}"] = cells
    carried.inputs[f"input_other_heading_{carried.count}"] = np.array(column.heading, dtype=object)
    return carried.count


def _is_telling(carried: Carried, cells: NDArray[Any]) -> bool:
    has_room = len(cells) >= _FEWEST_ROWS_UNASKED and len(carried.described) < _MOST_DESCRIBED_UNASKED
    most = _MOST_CATEGORIES_UNASKED if cells.dtype == object else _MOST_CODES
    return has_room and 2 <= len(set(cells.tolist() if cells.dtype == object else cells[cells == cells]) - {""}) <= most


def _category_room(heading: str, cells: NDArray[Any]) -> int:
    """0 for a column of amounts."""
    count = len(class_list(Inputs(cells=cells).texts("cells")))
    if cells.dtype != object and (count > _MOST_CODES or np.nansum(cells % 1) > 0):
        return 0
    if count > MAX_CATEGORIES:
        raise InputError("errors.too_many_categories", column=heading, count=count, limit=MAX_CATEGORIES)
    return count + _SPARE_CATEGORIES
