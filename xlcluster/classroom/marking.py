"""Marking one hand-in, cell by cell.

A cell is right when it equals the key, or what the key's formula makes of the student's own earlier cells, or the key
once the earlier slips are mended. It counts as typed when it does not follow the data.
"""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from openpyxl.utils.cell import range_boundaries

from xlcluster.audit.agreement import agree
from xlcluster.audit.engines import from_formualizer, open_in_formualizer, strip_values
from xlcluster.audit.spelling import has_other_references, references
from xlcluster.audit.stored import Stored, Value
from xlcluster.grid.addresses import area, formulas
from xlcluster.grid.blocks import Block
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.feedback import scored_cells

_SHADOW = "xlcluster shadow"
_CLOSE_ENOUGH = 1e-6
_MOST_SECONDS = 10
_MOST_CELLS_FOLLOWED = 5000

Where = tuple[str, int, int]


@dataclass(eq=False)
class Mark:
    step: str
    block: Block
    row: int
    column: int
    where: Where
    formula: str  # the key's, with every reference naming its sheet
    slack: float
    found: Value = None
    verdict: str = "right"  # right, carried (right given an earlier slip), empty, typed, text or wrong

    @property
    def expected(self) -> float:
        return float(self.block.values[self.row, self.column])

    @property
    def earns(self) -> bool:
        return self.verdict in ("right", "carried")


def mark(key: Draft, hand_in: Stored) -> list[Mark]:
    """Every cell of every step, in the order of the method. The key's blocks must stand where the hand-in's do."""
    marks = list(_marks(key))
    bare = io.BytesIO()
    strip_values(hand_in.path, bare)
    workbook = open_in_formualizer(bare.getvalue(), hand_in, _MOST_SECONDS)
    _restore_given(workbook, key, hand_in)
    workbook.add_sheet(_SHADOW)
    workbook.set_formulas_batch(_SHADOW, 1, 1, [[f"={cell.formula}"] for cell in marks])
    steps = {cell.where for cell in marks}
    sources = _sources(key) | steps
    for cell, value, shadow in zip(marks, *_calculate(workbook, marks), strict=True):
        cell.found = value
        if _is_empty(hand_in, cell.where):
            cell.verdict = "empty"
        elif not _reaches(hand_in, cell.where, sources):
            cell.verdict = "typed"
        elif not _same(cell.expected, value, cell.slack):
            follows = isinstance(shadow, float | str) and _same(shadow, value, cell.slack)
            is_carried = follows and _has_earlier_work(hand_in, cell, steps)
            cell.verdict = "carried" if is_carried else "text" if isinstance(value, str) and value else "wrong"
    _mend_in_order(workbook, marks)
    _find_unmoving(workbook, key, marks)
    return marks


def _mend(workbook: Any, cells: list[Mark]) -> None:
    for cell in cells:
        sheet, row, column = cell.where
        workbook.set_formula(sheet, row + 1, column + 1, f"={cell.formula}")


def _mend_in_order(workbook: Any, marks: list[Mark]) -> None:
    """Put the key's formula in place of each step's slips, and credit the later cells that this sets right."""
    for block in dict.fromkeys(cell.block for cell in marks):
        slips = [cell for cell in marks if cell.block is block and not cell.earns]
        if not slips:
            continue
        _mend(workbook, slips)
        later = [cell for cell in marks[marks.index(slips[-1]) + 1 :] if cell.verdict in ("wrong", "text")]
        for cell, value in zip(later, _calculate(workbook, later)[0] if later else [], strict=True):
            if _same(cell.expected, value, cell.slack):
                cell.verdict = "carried"


def _find_unmoving(workbook: Any, key: Draft, marks: list[Mark]) -> None:
    """Mark as typed each cell that stays put on other data while the key's formula would move."""
    own, shadows = _calculate(workbook, marks)
    data = key.book.named()["input_data"]
    _put(workbook, key, data, _other_data(data.values))
    while any(cell.earns for cell in marks):
        moved, should_move = set(), set()
        for cell, value, shadow, now, shadow_now in zip(marks, own, shadows, *_calculate(workbook, marks), strict=True):
            if cell.earns and not _same(value, now):
                moved.add(cell)
            if cell.earns and not _same(shadow, shadow_now):
                should_move.add(cell)
        # A cluster number may rightly stay put, so a column of them in which none moves is judged as a whole.
        frozen = {cell.block for cell in should_move} - {cell.block for cell in moved}
        typed = [
            cell for cell in marks if cell.earns and cell not in moved and (cell in should_move or cell.block in frozen)
        ]
        if not typed:
            return
        for cell in typed:
            cell.verdict = "typed"
        # A typed cell would hold still all that follows it.
        _mend(workbook, typed)


def _marks(key: Draft) -> Iterator[Mark]:
    for task in key.tasks:
        for block in task.blocks:
            _, sheet, top, left = key.book.places[block.serial]
            scored, slack = scored_cells(block), 1e-9 * np.nanmax(np.abs(block.values))
            for row, column, formula in sorted(formulas(key.book.places, block, sheet=_SHADOW)):
                if scored[row, column]:
                    yield Mark(task.key, block, row, column, (sheet, top + row, left + column), formula, slack)


def _restore_given(workbook: Any, key: Draft, hand_in: Stored) -> None:
    """Only the student's own cells are marked: the data and the formulas that were given come from the key."""
    steps = {block for task in key.tasks for block in task.blocks}
    for block in key.book.blocks():
        _, sheet, top, left = key.book.places[block.serial]
        if block in steps or block.look == "unseen" or sheet not in hand_in.values:
            continue
        if block.role == "formula":
            for row, column, formula in formulas(key.book.places, block):
                workbook.set_formula(sheet, top + row + 1, left + column + 1, f"={formula}")
        elif block.role == "input" or block.values.dtype != object:
            _put(workbook, key, block, block.values)


def _put(workbook: Any, key: Draft, block: Block, values: np.ndarray) -> None:
    _, sheet, top, left = key.book.places[block.serial]
    workbook.set_values_batch(
        sheet, top + 1, left + 1, [[cell if cell == cell else None for cell in row] for row in values.tolist()]
    )


def _other_data(values: np.ndarray) -> np.ndarray:
    random = np.random.default_rng(0)
    return np.asarray(np.roll(values, 1, axis=0) + random.normal(size=values.shape) * values.std(axis=0))


def _calculate(workbook: Any, marks: list[Mark]) -> tuple[list[Value], list[Value]]:
    workbook.evaluate_all()
    own = [workbook.get_value(sheet, row + 1, column + 1) for sheet, row, column in (cell.where for cell in marks)]
    shadows = [workbook.get_value(_SHADOW, index + 1, 1) for index in range(len(marks))]
    # TRUE is as good as 1 for a yes or a no.
    return [float(value) if isinstance(value, bool) else from_formualizer(value) for value in own], list(
        map(from_formualizer, shadows)
    )


def _same(expected: Value, found: Value, slack: float = 0.0) -> bool:
    return agree(expected, found, slack, _CLOSE_ENOUGH)


def _is_empty(hand_in: Stored, where: Where) -> bool:
    sheet, cell = where[0], where[1:]
    return cell not in hand_in.formulas[sheet] and hand_in.values[sheet].get(cell) in (None, "")


def _sources(key: Draft) -> set[Where]:
    """The cells that carry the data: its inputs, and the numbers that the given formulas make of them."""
    cells: set[Where] = set()
    for block in key.book.blocks():
        is_numbering = block.title is not None and block.title.key == "blocks.cluster"
        if block.role != "constant" and block.values.dtype != object and block.look != "unseen" and not is_numbering:
            top, left, bottom, right = area(key.book.places, block)
            sheet = key.book.places[block.serial].sheet
            cells.update((sheet, row, column) for row in range(top, bottom + 1) for column in range(left, right + 1))
    return cells


def _named_cells(formula: str, sheet: str) -> Iterator[Where]:
    for owner, first, last in references(formula, sheet):
        left, top, right, bottom = (int(bound or 1) for bound in range_boundaries(f"{first}:{last}"))
        rows = range(top - 1, min(bottom, top + 100))
        yield from ((owner, row, column) for row in rows for column in range(left - 1, min(right, left + 50)))


def _reaches(hand_in: Stored, where: Where, sources: set[Where]) -> bool:
    """Whether a formula leads to the data or to an earlier step, perhaps through the student's own scratch cells."""
    pending, seen = [where], {where}
    while pending and len(seen) < _MOST_CELLS_FOLLOWED:
        sheet, row, column = pending.pop()
        formula = hand_in.formulas.get(sheet, {}).get((row, column), "")
        if has_other_references(formula, hand_in.names):
            return True
        for cell in _named_cells(formula, sheet):
            if cell in sources:
                return True
            if cell not in seen:
                seen.add(cell)
                pending.append(cell)
    return False


def _has_earlier_work(hand_in: Stored, cell: Mark, steps: set[Where]) -> bool:
    """A formula over nothing but empty cells gives 0, and so would any other."""
    earlier = [where for where in _named_cells(cell.formula, _SHADOW) if where in steps]
    return not earlier or not all(_is_empty(hand_in, where) for where in earlier)
