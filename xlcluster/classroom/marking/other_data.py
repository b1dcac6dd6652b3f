"""The key worked out on its own data, and on other data that tells a formula from a typed number."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from xlcluster.classroom.keys import Key
from xlcluster.classroom.marking.calculating import Calculator
from xlcluster.classroom.model import Cells, Where, cells_in
from xlcluster.format.stored import CellError, Value
from xlcluster.language import InputError
from xlcluster.measures.arrays import Floats

_CLOSE_ENOUGH = 1e-6  # relative
_CANDIDATES = 24
_MOST_DRAWS = 200
_MOST_CASES = 6
_FEWEST_CASES = 3
_NOISES = (1, 0.003, 0.3, 0.03)  # in standard deviations


class Solutions:
    """Case 0 is the key's own data."""

    def __init__(self, key: Key) -> None:
        self._key = key
        self._calculator = Calculator(key.model)
        self._data_cells = cells_in(key.data)
        own = [key.model.constants.get(where) for where in self._data_cells]
        if not all(isinstance(value, float) for value in own):
            raise InputError("classroom.damaged_key", path=key.path)
        data = np.array(own).reshape(key.data.area.height, key.data.area.width)
        self._answers = self._answers_on(data)
        if any(isinstance(value, CellError) for value in self._answers.values()):
            raise InputError("classroom.damaged_key", path=key.path)
        self._slack = self._slacks()
        self.data = [self._as_cells(values) for values in (data, *self._chosen(data))]
        # The data and the value of every formula.
        self.cases = [case | self._calculator.calculate(case, key.model.formulas) for case in self.data]

    def agree(self, where: Where, expected: Value, found: Value) -> bool:
        """TRUE is as good as 1 for a yes or a no."""
        if isinstance(expected, float | bool) and isinstance(found, float | bool):
            return abs(expected - found) <= _CLOSE_ENOUGH * abs(expected) + self._slack[where]
        return expected == found

    def is_steady(self, where: Where) -> bool:
        """Whether its answer is the same on all the data, as a row's distance to itself is."""
        return all(self.agree(where, self.cases[0][where], case[where]) for case in self.cases)

    def _as_cells(self, values: Floats) -> Cells:
        return dict(zip(self._data_cells, values.ravel().tolist(), strict=True))

    def _answers_on(self, values: Floats) -> Cells:
        return self._calculator.calculate(self._as_cells(values), [task.where for task in self._key.tasks])

    def _slacks(self) -> dict[Where, float]:
        """A figure that should be 0 is rounding dust, so it is measured against its block's largest."""
        largest = defaultdict[int, float](float)
        for task in self._key.tasks:
            if isinstance(value := self._answers[task.where], float):
                largest[task.block] = max(largest[task.block], abs(value))
        return {task.where: 1e-9 * largest[task.block] for task in self._key.tasks}

    def _chosen(self, data: Floats) -> list[Floats]:
        """A few tables that between them change as many of the answers as can be changed."""
        candidates = self._candidates(data)
        chosen: list[Floats] = []
        covered: set[Where] = set()
        while candidates and len(chosen) < _MOST_CASES - 1:
            gains = [len(changed - covered) for _, changed in candidates]
            if not max(gains) and len(chosen) >= _FEWEST_CASES - 1:
                break
            values, changed = candidates.pop(int(np.argmax(gains)))
            chosen.append(values)
            covered |= changed
        return chosen

    def _candidates(self, data: Floats) -> list[tuple[Floats, set[Where]]]:
        """Fair tables, each with the answers that it changes."""
        candidates = []
        unchanged = {task.where for task in self._key.tasks if task.rule.kind == "formula"}
        for values in islice(_draws(data), _MOST_DRAWS):
            answers = self._answers_on(values)
            if self._is_fair(answers):
                changed = self._changed(answers)
                candidates.append((values, changed))
                unchanged -= changed
            if len(candidates) >= (_CANDIDATES if unchanged else _FEWEST_CASES):
                break
        return candidates

    def _changed(self, answers: Cells) -> set[Where]:
        return {where for where, value in answers.items() if not self.agree(where, self._answers[where], value)}

    def _is_fair(self, answers: Cells) -> bool:
        """Whether it asks no more of a formula than the student's own data did."""
        clusters = defaultdict[int, set[Value]](set)
        own_clusters = defaultdict[int, set[Value]](set)
        for task in self._key.tasks:
            own = self._answers[task.where]
            other = answers[task.where]
            is_alike = type(own) is type(other) or (task.rule.may_be_blank and "" in (own, other))
            if not is_alike or (task.rule.kind == "choice" and own != other):
                return False
            if task.rule.lists_clusters:
                own_clusters[task.block].add(own)
                clusters[task.block].add(other)
        return clusters == own_clusters


def _draws(data: Floats) -> Iterator[Floats]:
    random = np.random.default_rng(0)
    spreads = data.std(axis=0)
    # In other units every choice stays as it was, even in a tie.
    yield 1.37 * data + 0.61 * spreads
    for number in count():
        noise = _NOISES[number % len(_NOISES)] * spreads * random.normal(size=data.shape)
        yield (random.permutation(data) if number % 3 == 2 else data) + noise
