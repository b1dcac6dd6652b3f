"""A hand-in laid over its key, and the trials that test its formulas."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from xlcluster.classroom.keys import Key, Task
from xlcluster.classroom.marking.aligning import align
from xlcluster.classroom.marking.calculating import Engine, Trial
from xlcluster.classroom.marking.other_data import Solutions
from xlcluster.classroom.model import Cells, Model, Where, model_of
from xlcluster.format.document import map_sheet
from xlcluster.format.stored import Stored, Value
from xlcluster.notation.addresses import Range, sheet_prefix
from xlcluster.notation.formulas import TOKEN, references
from xlcluster.notation.patterns import parse_pattern

_WHOLE_LINES = re.compile(r"(?<![\w!$:'\".])(\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?![\w(!'])")
_SPILL = re.compile(r"_xlfn\.ANCHORARRAY\(([^()]+)\)")


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What each task cell gives in each case, by its place in the key."""

    together: list[Cells]  # with the student's own earlier cells
    alone: list[Cells]  # with the key's


class Work:
    """Only the student's own cells count. The data and the formulas that were given come from the key."""

    def __init__(self, key: Key, hand_in: Stored) -> None:
        self.key = key
        self.stored = hand_in
        self.found = model_of(hand_in, hand_in.values.keys() - {map_sheet(hand_in)})
        self.alignment = align(key, self.found)
        self.places = {task.where: self.alignment.move(*task.where) for task in key.tasks}
        given = [
            *key.model.constants,
            *((sheet, *cell) for sheet, cells in key.document.stored.formulas.items() for cell in cells),
        ]
        self._taken = {self.alignment.move(*where) for where in given} - set(self.places.values())
        self._own_formulas = {
            where: self._without_spills(formula, where[0])
            for where, formula in self.found.formulas.items()
            if where not in self._taken
        }
        self.whole = self._whole()

    def source(self, task: Task) -> Where | None:
        """The cell whose formula fills this one: itself, or the first of an array."""
        where = self.places[task.where]
        if where in self._own_formulas:
            return where
        arrays = self.found.arrays.items()
        holding = (first for first, area in arrays if first[0] == where[0] and area.holds(*where[1:]))
        return next((first for first in holding if first in self._own_formulas), None)

    def formula(self, task: Task) -> str | None:
        source = self.source(task)
        return self._own_formulas[source] if source else None

    def key_formula(self, task: Task) -> str:
        return self._moved(self.key.model.formulas[task.where], task.where[0])

    def reads_ahead(self, task: Task) -> bool:
        """Whether its formula reads a cell that, in the key, is worked out from this one."""
        where = self.places[task.where]
        return where in self._solved.upstream(self._solved.named_by(self.formula(task) or "", where[0]))

    @cached_property
    def _solved(self) -> Model:
        answers = {self.places[task.where]: self.key_formula(task) for task in self.key.tasks}
        return Model(formulas=self.whole.formulas | answers)

    def saved(self, task: Task) -> Value:
        sheet, row, column = self.places[task.where]
        return self.stored.values.get(sheet, {}).get((row, column))

    def run(self, engine: Engine, solutions: Solutions) -> Outcome:
        alone, shadows = self._alone()
        trials = [
            Trial(self.whole, [self._placed(case) for case in solutions.data], self.places.values()),
            Trial(alone, [self._placed(case) for case in solutions.cases], shadows.values()),
        ]
        together, apart = engine(trials)
        return Outcome(
            together=[self._by_task(cells, self.places) for cells in together],
            alone=[self._by_task(cells, shadows) for cells in apart],
        )

    def following(self, engine: Engine, own: Cells) -> Cells:
        """What the key's formulas make of the student's own values."""
        model = self.key.model
        shadows = _shadows(list(own), model.sheets)
        formulas = {where: formula for where, formula in model.formulas.items() if where not in own}
        formulas |= {shadows[where]: _qualified(model.formulas[where], where[0]) for where in own}
        trial = Trial(Model(constants=model.constants | own, formulas=formulas), [{}], shadows.values())
        return self._by_task(engine([trial])[0][0], shadows)

    def _whole(self) -> Model:
        model = self.key.model
        given = {
            self.alignment.move(*where): self._moved(formula, where[0])
            for where, formula in model.formulas.items()
            if where not in self.places
        }
        constants = {where: value for where, value in self.found.constants.items() if where not in self._taken}
        return Model(
            constants=constants | self._placed(model.constants),
            formulas=given | self._own_formulas,
            arrays={where: area for where, area in self.found.arrays.items() if where in self._own_formulas},
        )

    def _alone(self) -> tuple[Model, dict[Where, Where]]:
        """Each task cell holds the key's value, and the student's cell stands at its address on a shadow sheet."""
        sources = {source for task in self.key.tasks if (source := self.source(task))}
        places = set(self.places.values())
        shadows = _shadows([*places, *sources], self.whole.sheets)
        model = Model(
            constants={where: value for where, value in self.whole.constants.items() if where not in places},
            formulas={where: formula for where, formula in self._own_formulas.items() if where not in sources},
            arrays={where: area for where, area in self.whole.arrays.items() if where not in sources},
        )
        for where in (self.places[task.where] for task in self.key.tasks if not self.source(task)):
            model.constants[shadows[where]] = self.whole.constants.get(where)
        for where in sources:
            model.formulas[shadows[where]] = _qualified(self._own_formulas[where], where[0])
            if where in self.whole.arrays:
                model.arrays[shadows[where]] = self.whole.arrays[where]
        return model, {where: shadows[place] for where, place in self.places.items()}

    def _placed(self, cells: Cells) -> Cells:
        if self.alignment.is_unchanged:
            return cells
        return {self.alignment.move(*where): value for where, value in cells.items()}

    def _moved(self, formula: str, sheet: str) -> str:
        if self.alignment.is_unchanged:
            return formula
        return parse_pattern(formula, sheet, move=self.alignment.move).at(0, 0)

    def _by_task(self, cells: Cells, places: Mapping[Where, Where]) -> Cells:
        values = {where: cells[place] for where, place in places.items()}
        rows = defaultdict(list)
        for task in self.key.tasks:
            if task.rule.unordered:
                rows[task.step, task.where[:2]].append(task.where)
        for row in rows.values():
            numbers = [value for where in row if isinstance(value := values[where], float)]
            if len(numbers) == len(row):
                values.update(zip(sorted(row), sorted(numbers), strict=True))
        return values

    def _without_spills(self, formula: str, sheet: str) -> str:
        """A reference such as L5# becomes the range that it stands for, and a leading @ is dropped."""

        def spilled(found: re.Match[str]) -> str:
            for owner, first in references(found[1], sheet):
                if area := self.found.arrays.get((owner, first.top, first.left)):
                    return str(Range(owner, area))
            return found[1]

        return _SPILL.sub(spilled, formula).replace("_xlfn.SINGLE(", "(")


def _shadows(cells: Sequence[Where], sheets: Sequence[str]) -> dict[Where, Where]:
    names = {sheet: f"xlcluster shadow {number}" for number, sheet in enumerate(sheets)}
    return {where: (names[where[0]], *where[1:]) for where in cells}


def _qualified(formula: str, sheet: str) -> str:
    """With every reference naming its sheet."""
    prefix = sheet_prefix(sheet)
    named = TOKEN.sub(lambda token: prefix + token[0] if token["first"] and not token["sheet"] else token[0], formula)
    return _WHOLE_LINES.sub(lambda lines: prefix + lines[0], named)
