"""A small, seeded variant of the data for each student, all equally hard."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.language import InputError, Message
from xlcluster.measures import arrays
from xlcluster.measures.arrays import Integers
from xlcluster.methods.exercises import ExercisePart, Rehearsal
from xlcluster.methods.problem import Problem
from xlcluster.methods.starts import Start
from xlcluster.plan import Plan
from xlcluster.table import Table, TextColumn

_ATTEMPTS = 1500
_TRIALS = 80
_PREFERRED_ROUNDS = 3
_MOST_DRAWN_ROUNDS = 5
_PRACTICE_SHARE = 8  # one variant in so many is kept for practice, and never set for marks


@dataclass(frozen=True)
class Variant:
    part: ExercisePart
    problem: Problem
    start: Start | None
    rehearsal: Rehearsal

    @cached_property
    def plan(self) -> Plan:
        return self.part.plan(self.problem, self.start, self.rehearsal.rounds)

    @cached_property
    def identity(self) -> str:
        return identity(self.part, self.plan.inputs)


def identity(part: ExercisePart, inputs: Inputs) -> str:
    """Equal for two variants that differ only in the order of their rows or the numbers of their clusters."""
    rows = [" ".join(f"{value:.12g}" for value in row) for row in inputs.numbers("input_data").tolist()]
    groups = sorted(sorted(rows[row] for row in group) for group in part.start_groups(inputs))
    return hashlib.sha256(repr((sorted(rows), groups)).encode()).hexdigest()


class Variants:
    def __init__(self, part: ExercisePart, problem: Problem, rows: int, *, for_practice: bool) -> None:
        self._part = part
        self._problem = problem
        self._rows = rows
        self._for_practice = for_practice
        self._pool = arrays.distinct_rows(problem.points.array)
        self._varies = np.ptp(problem.points.array, axis=0) > 0
        # The number of rounds comes from the data alone, so the class list has no say in it.
        trials = list(self._draws("", _TRIALS))
        lengths = Counter(variant.rehearsal.rounds for variant in trials)
        if not lengths:
            raise InputError("classroom.no_variants", rows=rows)
        is_common = lengths[_PREFERRED_ROUNDS] >= lengths.total() / 5
        self.rounds = _PREFERRED_ROUNDS if is_common else lengths.most_common(1)[0][0]
        # However few variants the table gives, this one is there to practise on.
        self.spare = next(variant for variant in trials if variant.rehearsal.rounds == self.rounds)

    def of_student(self, file: str) -> Iterator[Variant]:
        """This student's own candidates, always in the same order."""
        for variant in self._draws(file, _ATTEMPTS):
            if variant.rehearsal.rounds == self.rounds and self._is_for_practice(variant) == self._for_practice:
                yield variant

    def _is_for_practice(self, variant: Variant) -> bool:
        return int(variant.identity, 16) % _PRACTICE_SHARE == 0 or variant.identity == self.spare.identity

    def _draws(self, file: str, attempts: int) -> Iterator[Variant]:
        random = np.random.default_rng([self._problem.options.seed, *hashlib.sha256(file.encode()).digest()])
        for _ in range(attempts):
            sample = _sample(self._problem, self._pool[random.choice(len(self._pool), self._rows, replace=False)])
            if ((np.ptp(sample.table.values, axis=0) > 0) != self._varies).any():
                continue
            variant = _rehearsed(self._part, sample, self._part.random_start(sample, random))
            if variant.rehearsal.is_clear and (variant.start is None or variant.rehearsal.rounds <= _MOST_DRAWN_ROUNDS):
                yield variant


def whole_table(part: ExercisePart, problem: Problem, start: Start | None) -> tuple[Variant, list[Message]]:
    """The one variant of `--same-data`, with any warning. Without a start, it draws the clearest that it can."""
    sample = _sample(problem, np.arange(problem.rows))
    random = problem.random()
    starts = [start] if start else [part.random_start(sample, random) for _ in range(_TRIALS)]
    variants = [_rehearsed(part, sample, each) for each in (starts if starts[0] else [None])]
    usable = [variant for variant in variants if variant.rehearsal.rounds]
    if not usable:
        raise InputError("classroom.unusable_example")
    best = min(usable, key=lambda each: (not each.rehearsal.is_clear, abs(each.rehearsal.rounds - _PREFERRED_ROUNDS)))
    return best, [] if best.rehearsal.is_clear else [Message("classroom.example_has_ties")]


def _rehearsed(part: ExercisePart, problem: Problem, start: Start | None) -> Variant:
    return Variant(part, problem, start, part.rehearse(problem, start))


def _sample(problem: Problem, rows: Integers) -> Problem:
    """With its gaps filled and without any known classes."""
    source = problem.table
    names = source.names and TextColumn(source.names.heading, tuple(source.names.cells[row] for row in rows))
    table = Table(problem.points.scaling.filled[rows], source.variables, tuple(range(1, len(rows) + 1)), names=names)
    return replace(problem, table=table)
