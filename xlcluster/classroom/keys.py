"""A key, as its file describes it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from xlcluster.classroom import version1
from xlcluster.classroom.model import Model, Where, cells_in, model_of
from xlcluster.classroom.parts import exercise_part, with_exercise
from xlcluster.classroom.roster import Student
from xlcluster.format.document import Document, map_sheet, open_document
from xlcluster.format.settings import PREFIX, Settings
from xlcluster.format.stored import Stored
from xlcluster.language import InputError
from xlcluster.limits import MAX_HAND_IN_BYTES
from xlcluster.methods.rubric import Rubric, StepRule
from xlcluster.notation.addresses import Range

# Defined names on an exercise's first sheet.
STUDENT_NAME = "input_student"
CODE_NAME = "exercise_code"
# Properties of a key.
PARTICIPANT = PREFIX + "participant"  # the student's number in a Moodle assignment
EMAIL = PREFIX + "email"
PRACTICE = PREFIX + "practice"
SETUP = PREFIX + "setup"  # equal for the keys of one exercise
SHIFT = PREFIX + "shift"  # how far its working sheets are moved, as JSON


@dataclass(frozen=True, kw_only=True, eq=False)
class Task:
    """One cell that the student fills."""

    where: Where
    step: str
    rule: StepRule
    block: int  # counted in the order of the method
    turn: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Key:
    document: Document
    settings: Settings
    student: Student
    data: Range

    @property
    def path(self) -> Path:
        return self.document.stored.path

    @property
    def is_practice(self) -> bool:
        return PRACTICE in self.document.properties

    @property
    def setup(self) -> str | None:
        return self.document.properties.get(SETUP)

    @property
    def shift(self) -> tuple[int, int]:
        rows, columns = json.loads(self.document.properties.get(SHIFT, "[0, 0]"))
        return rows, columns

    @property
    def rubric(self) -> Rubric:
        return exercise_part(self.settings.method).RUBRIC

    @cached_property
    def model(self) -> Model:
        """Without the map, and without the checks that no working sheet reads."""
        whole = self._whole_model
        sheets = {self.data.sheet} | {where[0] for where, _, _ in self._task_cells}
        needed = whole.upstream(where for where in whole.formulas if where[0] in sheets)
        return Model(constants=whole.constants, formulas={where: whole.formulas[where] for where in needed})

    @cached_property
    def tasks(self) -> list[Task]:
        """In the order that they can be done."""
        cells = [cell for cell in self._task_cells if cell[0] in self.model.formulas]
        if not cells or len(cells) < len(self._task_cells):
            raise InputError("classroom.damaged_key", path=self.path)
        turns = self._whole_model.turns({where for where, _, _ in cells})
        tasks = [
            Task(where=where, step=step, rule=self.rubric.steps[step], block=block, turn=turns[where])
            for where, step, block in cells
        ]
        return sorted(tasks, key=lambda task: (task.rule.kind == "answer", task.turn, task.block, task.where))

    @cached_property
    def _whole_model(self) -> Model:
        stored = self.document.stored
        return model_of(stored, stored.values.keys() - {map_sheet(stored)})

    @cached_property
    def _task_cells(self) -> list[tuple[Where, str, int]]:
        if self.document.version == 1:
            return list(version1.task_cells(self.document.stored))
        return list(self._mapped_cells())

    def _mapped_cells(self) -> Iterator[tuple[Where, str, int]]:
        blocks = self.document.map
        for entry in blocks.entries:
            if not entry.step:
                continue
            now = blocks.now[entry]
            if now is None or not blocks.is_in_shape(entry) or entry.step not in self.rubric.steps:
                raise InputError("classroom.damaged_key", path=self.path)
            filled = entry.filled.mask(now.area.height, now.area.width).ravel()
            for where, is_filled in zip(cells_in(now), filled, strict=True):
                if is_filled:
                    yield where, entry.step, int(entry.number)


def key_files(folder: Path) -> list[Path]:
    """Without the lock files that a spreadsheet keeps beside an open workbook."""
    found = (folder / "keys").glob("*.xlsx")
    return sorted(path for path in found if path.is_file() and not path.name.startswith(("~$", ".")))


def read_key(path: Path) -> Key:
    document = open_document(path, MAX_HAND_IN_BYTES)
    settings = document.settings(Settings)
    name = named_text(document.stored, STUDENT_NAME)
    data = document.stored.locate("input_data")
    if settings.role != "key" or settings.method not in with_exercise() or not name or not data:
        raise InputError("classroom.not_a_key", path=path)
    properties = document.properties
    student = Student(name, participant=properties.get(PARTICIPANT, ""), email=properties.get(EMAIL, ""))
    return Key(document=document, settings=settings, student=student, data=data)


def named_text(stored: Stored, name: str) -> str:
    """The first cell of a defined name."""
    where = stored.locate(name)
    value = stored.values[where.sheet].get((where.area.top, where.area.left)) if where else None
    return "" if value is None else str(value)
