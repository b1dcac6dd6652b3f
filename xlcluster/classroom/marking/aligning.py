"""Where each cell of a key stands in a hand-in, whose sheets may be renamed and whose rows may have moved.

It goes by what the student was given, such as headings and row numbers, and so needs no map.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

import numpy as np

from xlcluster.classroom.keys import Key
from xlcluster.classroom.model import Model, Where, cells_in
from xlcluster.notation.addresses import Cell
from xlcluster.notation.formulas import TOKEN

Landmarks = dict[Cell, set[Hashable]]  # what can be recognised in each cell of a sheet

_SHIFTS = np.arange(-15, 61)
_INSERTING_COSTS = 0.4  # in landmarks
_DELETING_COSTS = 1.5
_MOVING_COSTS = np.select([_SHIFTS[:, None] > _SHIFTS, _SHIFTS[:, None] < _SHIFTS], [_INSERTING_COSTS, _DELETING_COSTS])


@dataclass
class Alignment:
    sheets: dict[str, str] = field(default_factory=dict)  # a lost sheet keeps its name
    rows: dict[str, list[int]] = field(default_factory=dict)  # by the key's sheet: how far each has moved
    columns: dict[str, list[int]] = field(default_factory=dict)
    lost: list[str] = field(default_factory=list)
    disturbed: list[str] = field(default_factory=list)  # more has moved on these than whole rows and columns

    def move(self, sheet: str, row: int, column: int) -> Where:
        return self.sheets.get(sheet, sheet), _moved(row, self.rows.get(sheet)), _moved(column, self.columns.get(sheet))

    @property
    def is_unchanged(self) -> bool:
        shifts = (*self.rows.values(), *self.columns.values())
        return not any(map(any, shifts)) and all(old == new for old, new in self.sheets.items())


def align(key: Key, work: Model) -> Alignment:
    changeable = {task.where for task in key.tasks} | set(cells_in(key.data))
    given = _landmarks(key.model, changeable)
    found = _landmarks(work, set())
    alignment = Alignment()
    unclaimed = {name: cells for name, cells in found.items() if name not in given}
    for sheet, cells in given.items():
        name = sheet if sheet in found else _likeliest(cells, unclaimed)
        if name is None:
            alignment.lost.append(sheet)
            continue
        unclaimed.pop(name, None)
        alignment.sheets[sheet] = name
        alignment.rows[sheet] = _shifts(_lines(cells, 0), _lines(found[name], 0))
        alignment.columns[sheet] = _shifts(_lines(cells, 1), _lines(found[name], 1))
        if _is_disturbed(sheet, cells, found[name], alignment):
            alignment.disturbed.append(name)
    return alignment


def _moved(line: int, shifts: list[int] | None) -> int:
    return max(line + shifts[min(line, len(shifts) - 1)], 0) if shifts else line


def _landmarks(model: Model, left_out: set[Where]) -> dict[str, Landmarks]:
    sheets: dict[str, Landmarks] = defaultdict(dict)
    for where, value in model.constants.items():
        if where not in left_out:
            sheets[where[0]][where[1:]] = {value}
    for where, formula in model.formulas.items():
        if where not in left_out:
            # Its addresses may have changed, but not that it is a formula, nor which other sheets it reads.
            tokens = TOKEN.finditer(formula) if "!" in formula else ()
            read = {token["sheet"].strip("'") for token in tokens if token["sheet"]}
            sheets[where[0]][where[1:]] = {("formula", sheet) for sheet in ("", *read - {where[0]})}
    return dict(sheets)


def _words(cells: Landmarks) -> set[Hashable]:
    return {mark for marks in cells.values() for mark in marks if isinstance(mark, str)}


def _likeliest(cells: Landmarks, candidates: Mapping[str, Landmarks]) -> str | None:
    """The sheet that has most of these words, if it has over half."""
    words = _words(cells)
    shared = {name: len(words & _words(other)) for name, other in candidates.items()}
    best = max(shared, key=shared.__getitem__, default=None)
    return best if best is not None and 2 * shared[best] > len(words) else None


def _lines(cells: Landmarks, axis: int) -> dict[int, set[Hashable]]:
    lines = defaultdict[int, set[Hashable]](set)
    for cell, marks in cells.items():
        lines[cell[axis]] |= marks
    return lines


def _shifts(given: Mapping[int, set[Hashable]], found: Mapping[int, set[Hashable]]) -> list[int]:
    """The shift of each line that recognises the most landmarks with the fewest changes (Viterbi's algorithm)."""
    lines = range(max(given) + 1)
    if all(marks <= found.get(line, set()) for line, marks in given.items()):
        return [0]
    best = -_MOVING_COSTS[:, _SHIFTS == 0].ravel()
    came_from = []
    for line in lines:
        routes = best - _MOVING_COSTS
        came_from.append(routes.argmax(axis=1))
        marks = given.get(line, set())
        best = routes.max(axis=1) + [len(marks.intersection(found.get(line + shift, ()))) for shift in _SHIFTS.tolist()]
    path = [int(best.argmax())]
    for earlier in reversed(came_from[1:]):
        path.append(int(earlier[path[-1]]))
    return [int(_SHIFTS[state]) for state in reversed(path)]


def _is_disturbed(sheet: str, given: Landmarks, found: Landmarks, alignment: Alignment) -> bool:
    """Whether some words are still on the sheet, but not where they should be. One may be the student's own."""
    present = _words(found)
    astray = [
        cell for cell, marks in given.items() if marks & present - found.get(alignment.move(sheet, *cell)[1:], set())
    ]
    return len(astray) > 1
