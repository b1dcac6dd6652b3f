"""Compare a workbook, cell by cell, with what its plan and its present inputs should give."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from xlcluster.audit.agreement import Slack, agree, expected_value
from xlcluster.audit.engines import ENGINES, libreoffice_program, recalculate
from xlcluster.audit.rebuilding import current_inputs, follow_sheets
from xlcluster.audit.report import KINDS, Difference, Report
from xlcluster.audit.spelling import canonical
from xlcluster.audit.stored import CellError, Stored, Value, Values, read_workbook
from xlcluster.grid.addresses import address, area, formulas, reference
from xlcluster.grid.blocks import Block
from xlcluster.grid.book import Book
from xlcluster.language import InputError, Language, speaking
from xlcluster.limits import MAX_AUDITED_BYTES, MAX_MERGED_IN_FORMUALIZER
from xlcluster.planning.job import check_choice
from xlcluster.sheets.build import build
from xlcluster.sheets.draft import Draft, numbers
from xlcluster.sheets.exercise import exercise_draft
from xlcluster.sheets.plan import Plan

_BYTES_PER_CUBED_ROW = 630


def verify(workbook: str | os.PathLike[str], engine: str | None = None, lang: str | None = None) -> Report:
    """Audit a workbook. Cells are described in `lang`, or else in the workbook's own language."""
    with speaking(lang or "en"):
        check_choice("--engine", engine or "formualizer", ENGINES)
        stored = read_workbook(Path(workbook), MAX_AUDITED_BYTES, must_be_ours=True)
        engine = engine or _default_engine(stored.plan())
        return compare(stored, recalculate(stored, engine), engine, lang)


def _default_engine(plan: Plan) -> str:
    """formualizer's graph of a hierarchical workbook grows with n³, to more memory than most computers have."""
    if plan.method != "hierarchical" or plan.rows <= MAX_MERGED_IN_FORMUALIZER:
        return "formualizer"
    if libreoffice_program():
        return "libreoffice"
    gigabytes = math.ceil(_BYTES_PER_CUBED_ROW * plan.rows**3 / 1e9)
    raise InputError("audit.needs_libreoffice", limit=MAX_MERGED_IN_FORMUALIZER, gigabytes=gigabytes)


def compare(stored: Stored, recalculated: Values, engine: str, lang: str | None = None) -> Report:
    plan = stored.plan()
    inputs = current_inputs(stored, recalculated)
    try:
        draft = (exercise_draft if plan.role else build)(plan, inputs)
    except (LookupError, ValueError) as error:  # a plan that no version wrote
        raise InputError("audit.not_ours", path=stored.path) from error
    say = Language(lang or plan.language)
    differences = [
        Difference(
            "structure",
            now[0] if now else sheet.name,
            extent.a1(),
            say("audit.whole_sheet"),
            extent.a1(),
            now and now[1].a1(),
        )
        for sheet, extent, now in follow_sheets(draft.book, stored)
    ]
    differences, checked = differences or _misplaced_names(draft.book, stored), 0
    if not differences:
        audit = _Audit(draft, stored, recalculated, say)
        differences, checked = (sorted(audit.differences(), key=lambda found: KINDS.index(found.kind)), audit.checked)
    return Report(str(stored.path), engine, checked, differences, _status(stored, recalculated))


def _status(stored: Stored, recalculated: Values) -> str:
    found = stored.locate("result_status")
    return str(recalculated.get(found[0], {}).get(found[1][:2]) or "") if found else ""


def _misplaced_names(book: Book, stored: Stored) -> list[Difference]:
    """Scripts read results through the defined names, and this audit reads the inputs through them."""
    differences = []
    for name, block in book.named().items():
        sheet, cells = book.places[block.serial].sheet, area(book.places, block)
        if stored.locate(name) != (sheet, cells):
            expected = reference(book.places, block)
            differences.append(Difference("name", sheet, cells.a1(), name, expected, stored.names.get(name)))
    return differences


class _Audit:
    def __init__(self, draft: Draft, stored: Stored, recalculated: Values, say: Language) -> None:
        self._draft, self._stored, self._recalculated, self._say = draft, stored, recalculated, say
        self._places = draft.book.places
        self._slack = Slack(numbers(draft.book.named()["input_data"]), draft.plan.scaled)
        self.checked = 0

    def differences(self) -> Iterator[Difference]:
        faults = list(self._unusable_inputs())
        yield from faults
        # The reference has no answer for unusable inputs, nor for an exercise that is only partly done.
        has_answer = not faults and self._draft.book.saves_values
        audited = {sheet.key for sheet in self._draft.book.sheets if self._draft.book.extent(sheet)}
        blocks = [place.block for sheet in self._draft.book.sheets if sheet.key in audited for place in sheet.places]
        # Blocks are made in the order of calculation.
        for block in sorted(blocks, key=lambda block: block.serial):
            if block.role == "formula":
                yield from self._formulas(block, has_answer)
            elif block.role == "constant" and block.values.dtype != object:
                yield from self._constants(block)

    def _unusable_inputs(self) -> Iterator[Difference]:
        for block, unusable in self._draft.faults:
            for row, column in np.argwhere(unusable).tolist():
                cell = block.values[row, column]
                yield self._difference(
                    "input", block, row, column, self._say("audit.usable"), cell if cell == cell else None
                )

    def _constants(self, block: Block) -> Iterator[Difference]:
        _, sheet, top, left = self._places[block.serial]
        for (row, column), expected in np.ndenumerate(block.values):
            self.checked += 1
            cell = top + row, left + column
            formula = self._stored.formulas[sheet].get(cell)
            found = f"={formula}" if formula else self._stored.values[sheet].get(cell)
            if not agree(float(expected), found):
                yield self._difference("typed_over", block, row, column, float(expected), found)

    def _formulas(self, block: Block, has_answer: bool) -> Iterator[Difference]:
        _, sheet, top, left = self._places[block.serial]
        written, saved, calculated = (
            self._stored.formulas[sheet],
            self._stored.values[sheet],
            self._recalculated.get(sheet, {}),
        )
        slack, values = self._slack.of(block), block.values.tolist()
        for row, column, formula in formulas(self._places, block):
            self.checked += 1
            cell = top + row, left + column
            found = written.get(cell)
            if found is None:
                yield self._difference("typed_over", block, row, column, f"={formula}", saved.get(cell))
            elif found != formula and canonical(found, sheet) != canonical(formula, sheet):
                yield self._difference("formula", block, row, column, f"={formula}", f"={found}")
            elif has_answer:
                expected, result = expected_value(block, values[row][column]), calculated.get(cell)
                if not agree(expected, result, slack):
                    yield self._difference("value", block, row, column, expected, result)
                elif cell in saved and not agree(expected, saved[cell], slack):
                    yield self._difference("stale", block, row, column, expected, saved[cell])

    def _difference(self, kind: str, block: Block, row: int, column: int, expected: Value, found: Value) -> Difference:
        _, sheet, top, left = self._places[block.serial]
        expected, found = (str(value) if isinstance(value, CellError) else value for value in (expected, found))
        return Difference(
            kind, sheet, address(top + row, left + column), meaning(block, row, column, self._say), expected, found
        )


def meaning(block: Block, row: int, column: int, say: Language) -> str:
    """Such as "Centroid, cluster 2, variable 3"."""
    words = [say.say(block.title) if block.title else say("audit.heading")]
    for axis, index in ((block.rows, row), (block.columns, column)):
        if axis:
            words.append(say(f"audit.axes.{axis.name}", number=index + axis.first))
    return ", ".join(words)
