"""A small, seeded variant of the data for each student, all equally hard."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from xlcluster.language import InputError
from xlcluster.planning.job import Job
from xlcluster.reference import geometry, starts
from xlcluster.reference.geometry import Floats, Integers, Tolerance
from xlcluster.reference.hierarchical import grow
from xlcluster.reference.kmeans import Iteration, iterate
from xlcluster.reference.sequential import Pass, passes
from xlcluster.sheets.plan import Inputs, Plan
from xlcluster.table import Table, TextColumn

_ATTEMPTS = 1500
_TRIALS = 80
_MOST_STEPS = 5
_PREFERRED_STEPS = 3
# Far wider than the workbook's rule, so that no student's rounding can change a choice.
_NEAR_TIE = Tolerance(relative=1e-4)


@dataclass(frozen=True)
class Variant:
    plan: Plan
    inputs: Inputs
    identity: Hashable  # equal for two variants that differ only in order or numbering


class Variants:
    def __init__(self, job: Job, method: str, clusters: int, rows: int, linkage: str) -> None:
        self._job, self._method, self._clusters, self._rows, self._linkage = (job, method, clusters, rows, linkage)
        self._pool = geometry.distinct_rows(job.points)
        self._varies = job.scaling.low < job.scaling.high
        # The number of steps comes from the data alone, so the class list has no say in it.
        trials = Counter(variant.plan.iterations for variant in self._draws("", _TRIALS))
        if not trials:
            raise InputError("classroom.no_variants", rows=rows)
        is_common = trials[_PREFERRED_STEPS] >= trials.total() / 5
        self.steps = _PREFERRED_STEPS if is_common else trials.most_common(1)[0][0]

    def of_student(self, identity: str) -> Iterator[Variant]:
        """This student's own candidates, always in the same order."""
        return (variant for variant in self._draws(identity, _ATTEMPTS) if variant.plan.iterations == self.steps)

    def _draws(self, identity: str, attempts: int) -> Iterator[Variant]:
        random = np.random.default_rng([self._job.seed, *hashlib.sha256(identity.encode()).digest()])
        for _ in range(attempts):
            rows = self._pool[random.choice(len(self._pool), self._rows, replace=False)]
            if variant := self._variant(rows, random):
                yield variant

    def _variant(self, rows: Integers, random: np.random.Generator) -> Variant | None:
        source = self._job.table
        names = source.names and TextColumn("", tuple(source.names.cells[row] for row in rows))
        job = replace(
            self._job, table=Table(self._job.scaling.filled[rows], source.variables, tuple(rows + 1), names=names)
        )
        if ((job.scaling.low < job.scaling.high) != self._varies).any():
            return None
        start, groups = np.zeros(0, dtype=np.int64), frozenset([frozenset(rows)])
        if self._method == "hierarchical":
            steps = 0 if grow(job.points, self._linkage, _NEAR_TIE).tied.any() else len(rows) - 1
            plan = job.plan("hierarchical", 1, linkage=self._linkage, scaled=True)
        elif self._method == "sequential":
            start = starts.random_rows(job.points, self._clusters, random) + 1
            steps, groups = self._steps(job.points, start), groups | {frozenset(rows[start - 1])}
            plan = job.plan("sequential", self._clusters)
        else:
            start = starts.random_partition(len(rows), self._clusters, random)
            steps, groups = (self._steps(job.points, start), frozenset(frozenset(rows[start == j]) for j in set(start)))
            plan = job.plan("steps", self._clusters, start="partition")
        if not steps:
            return None
        code = (
            hashlib.sha256(f"{plan.method}{job.table.values.tolist()}{start.tolist()}".encode())
            .hexdigest()[:10]
            .upper()
        )
        return Variant(
            replace(plan, iterations=steps, variant=code),
            job.inputs(plan) | {"input_start": start.astype(float)},
            groups,
        )

    def _steps(self, points: Floats, start: Integers) -> int:
        """How many steps the run takes, or 0 if it is trivial or long, or meets a tie or an empty cluster."""
        run: Iterator[Pass | Iteration] = (
            passes(points, start - 1, _NEAR_TIE)
            if self._method == "sequential"
            else iterate(points, start, points[: self._clusters], _NEAR_TIE)
        )
        for number, step in enumerate(islice(run, _MOST_STEPS), 1):
            if geometry.ties(step.distances, step.limit).any() or len(set(step.after)) < self._clusters:
                return 0
            if step.converged:
                return number if number > 1 else 0
        return 0
