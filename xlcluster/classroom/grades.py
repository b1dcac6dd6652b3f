"""What `grade` returns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from xlcluster.classroom.marking.judging import Verdict
from xlcluster.classroom.marking.scoring import Score, percent
from xlcluster.classroom.model import Where, spelled
from xlcluster.language import Language

_LONGEST_FOUND = 200  # characters


@dataclass(frozen=True, kw_only=True)
class Mistake:
    """One kind of mistake within one step."""

    kind: str  # such as missing_anchor, in every language
    step: str
    name: str
    advice: str  # a sentence for the student
    cells: Sequence[Where]  # in the order that they are done


@dataclass
class Grade:
    student: str  # empty for a file that matches nobody
    file: str  # empty for a missing hand-in
    total: int | None = None  # from 0 to 100
    steps: dict[str, int] = field(default_factory=dict)  # each step's name and its score from 0 to 100
    first_wrong: str = ""
    meaning: str = ""  # that cell's step
    expected: float | None = None
    found: float | str | None = None
    problem: str = ""
    typed_cells: int | None = None
    notes: list[str] = field(default_factory=list)  # for the teacher only: they may name another student
    mistakes: list[Mistake] = field(default_factory=list)
    participant: str = ""  # the student's number in a Moodle assignment
    email: str = ""

    def out_of(self, most: float) -> float | None:
        return None if self.total is None else round(self.total * most / 100, 4)

    def record(self, score: Score, say: Language) -> None:
        self.total = percent(score.share)
        self.steps = {_step_name(step, say): percent(share) for step, share in score.steps.items()}
        self.typed_cells = sum(fault.mistake == "typed" for fault in score.faults)
        self.mistakes = _mistakes(score.faults, say)
        if score.faults:
            first = score.faults[0]
            self.first_wrong = spelled(first.where)
            self.meaning = self.mistakes[0].step
            self.problem = self.mistakes[0].name
            self.expected = first.expected
            found = first.found
            self.found = found if found is None or isinstance(found, float) else str(found)[:_LONGEST_FOUND]


def _step_name(step: str, say: Language) -> str:
    return say(f"classroom.steps.{step}.name")


def _mistakes(faults: Sequence[Verdict], say: Language) -> list[Mistake]:
    cells = defaultdict(list)
    for fault in faults:
        cells[fault.task.step, fault.mistake].append(fault.where)
    return [
        Mistake(
            kind=kind,
            step=_step_name(step, say),
            name=say(f"classroom.mistakes.{kind}.name"),
            advice=say(f"classroom.mistakes.{kind}.advice"),
            cells=found,
        )
        for (step, kind), found in cells.items()
    ]
