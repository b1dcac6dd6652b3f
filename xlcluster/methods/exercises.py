"""What a method provides for its exercise. A method that has these two modules needs no code in classroom/."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.measures.arrays import Integers
from xlcluster.measures.ties import TieRule
from xlcluster.methods.problem import Problem
from xlcluster.methods.rubric import Rubric
from xlcluster.methods.starts import Start
from xlcluster.plan import Plan

if TYPE_CHECKING:
    from xlcluster.workbook.draft import Draft

MOST_ROUNDS = 8


@dataclass(frozen=True, kw_only=True)
class Rehearsal:
    """How a variant's run goes."""

    rounds: int  # iterations, passes or merges; 0 if it cannot be set, as when a cluster ends up empty
    is_clear: bool = False  # no choice in it is a near tie


class ExercisePart(Protocol):
    """methods/<name>/exercise.py, which imports no sheet builder."""

    RUBRIC: Rubric
    USUAL_ROWS: int
    FEWEST_SPARE_ROWS: int  # beyond one for each cluster
    DEFAULTS: Mapping[str, str | None]  # options whose default differs in an exercise

    def random_start(self, problem: Problem, random: np.random.Generator) -> Start | None: ...

    def rehearse(self, problem: Problem, start: Any) -> Rehearsal: ...

    def plan(self, problem: Problem, start: Any, rounds: int) -> Plan: ...

    def start_groups(self, inputs: Inputs) -> list[Integers]:
        """The rows that the start sets apart, whatever the clusters' numbers."""


class SheetsPart(Protocol):
    """methods/<name>/exercise_sheets.py."""

    def add_exercise(self, draft: Draft, settings: Any) -> None:
        """The inputs, the steps and the questions."""


def near_ties(relative: float) -> TieRule:
    """Far wider than a workbook's own rule, so that no student's rounding can change a choice."""
    return TieRule(leeway=1 + relative, margin=0)
