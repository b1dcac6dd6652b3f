"""A verdict on each cell.

A formula is right when it gives the key's value on the student's data and on other data, either from the key's
earlier cells or from the student's own.
"""

from __future__ import annotations

import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from xlcluster.audit.engines import libreoffice_program
from xlcluster.classroom.keys import Task
from xlcluster.classroom.marking.calculating import in_formualizer, in_libreoffice, names_other_file
from xlcluster.classroom.marking.other_data import Solutions
from xlcluster.classroom.marking.work import Outcome, Work
from xlcluster.classroom.model import Cells, Where
from xlcluster.format.stored import CellError, Value
from xlcluster.language import InputError
from xlcluster.methods.rubric import NEAR_MISS_CREDIT
from xlcluster.notation.formulas import TOKEN, canonical, function_name, has_other_references, references
from xlcluster.notation.patterns import parse_pattern

# What an engine gives for a formula that is beyond it, and for some mistakes too.
_PUZZLED = {CellError(code) for code in ("#NAME?", "#VALUE!", "#REF!", "#ERROR!")}
_CIRCULAR = CellError("#ERROR!")
_UNEXPLAINED = ("error", "text", "range", "value", "particular", "circular")
_DECIMAL = re.compile(r"\d\.\d")


@dataclass(kw_only=True, eq=False)
class Verdict:
    task: Task
    where: Where  # in the hand-in
    expected: float
    found: Value
    credit: float = 0
    mistake: str = ""  # its key in classroom.toml
    is_free: bool = False  # its answer is the same on all data, so getting it right earns nothing
    is_unchecked: bool = False  # no engine could calculate it
    is_reached: bool = False  # the student's own working arrives at the key's value


def judge(work: Work) -> list[Verdict]:
    """In the order that the cells can be done."""
    return _Judge(work).verdicts


class _Judge:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.solutions = Solutions(work.key)
        self.outcome = work.run(in_formualizer, self.solutions)
        # Format 1 has cells for distances to groups that have already merged. They stay empty.
        tasks = [task for task in work.key.tasks if isinstance(self.solutions.cases[0][task.where], float)]
        self.verdicts = [self._verdict(task, self.outcome) for task in tasks]
        self._name_slid_references()
        self._reconsider([verdict for verdict in self.verdicts if self._is_in_doubt(verdict)])
        self._follow_wrong_choices()

    def _verdict(self, task: Task, outcome: Outcome) -> Verdict:
        expected = self.solutions.cases[0][task.where]
        assert isinstance(expected, float)
        found = outcome.together[0][task.where]
        verdict = Verdict(task=task, where=self.work.places[task.where], expected=expected, found=found)
        verdict.is_reached = self.solutions.agree(task.where, expected, found)
        verdict.mistake = self._mistake(verdict, outcome)
        if not verdict.mistake:
            verdict.credit = 1
        elif task.rule.near_miss and verdict.mistake == task.rule.near_miss.name:
            verdict.credit = NEAR_MISS_CREDIT
        if task.rule.kind == "formula" and self.solutions.is_steady(task.where):
            is_blank_zero = verdict.mistake == "empty" and self.solutions.agree(task.where, expected, 0.0)
            is_typed_rightly = verdict.mistake == "typed" and verdict.is_reached
            verdict.is_free = not verdict.mistake or is_blank_zero or is_typed_rightly
        return verdict

    def _mistake(self, verdict: Verdict, outcome: Outcome) -> str:
        task = verdict.task
        formula = self.work.formula(task)
        if formula is None and self.work.saved(task) in (None, ""):
            return "empty"
        if formula and names_other_file(formula):
            return "link"
        answers = _of(task, self.solutions.cases)
        together = _of(task, outcome.together)
        alone = _of(task, outcome.alone)
        if task.rule.kind != "formula":
            return self._wrong_answer(task, answers, together, alone)
        if not formula or not (any(references(formula, "")) or has_other_references(formula, ())):
            return "typed"
        if self.outcome.together[0][task.where] == _CIRCULAR and self.work.reads_ahead(task):
            return "circular"
        if self._agree(task, answers, together) or self._agree(task, answers, alone):
            return ""
        return self._wrong_formula(task, formula, answers, alone)

    def _wrong_formula(self, task: Task, formula: str, answers: list[Value], alone: list[Value]) -> str:
        if near_miss := task.rule.near_miss:
            rows = self.work.key.settings.rows
            missed = [near_miss.of(answer, rows) for answer in answers if isinstance(answer, float)]
            if self._agree(task, missed, alone):
                return near_miss.name
        if self._agree(task, answers[:1], alone[:1]):
            is_fixed_number = len(set(alone)) == 1 and not _functions(formula)
            return "typed" if is_fixed_number or _DECIMAL.search(formula) else "particular"
        if isinstance(alone[0], CellError):
            return "error"
        if isinstance(alone[0], str):
            return "text"
        return "range" if self._reads_other_cells(task, formula) else "value"

    def _wrong_answer(self, task: Task, answers: list[Value], together: list[Value], alone: list[Value]) -> str:
        """It may be typed. A formula in its place must still be a right one."""
        for values in (together, alone):
            if self._agree(task, answers, values) or self._agree(task, [answers[0]] * len(values), values):
                return ""
        return "particular" if self._agree(task, answers[:1], alone[:1]) else task.rule.kind

    def _agree(self, task: Task, expected: Sequence[Value], found: Sequence[Value]) -> bool:
        return all(self.solutions.agree(task.where, *pair) for pair in zip(expected, found, strict=True))

    def _reads_other_cells(self, task: Task, formula: str) -> bool:
        """Whether it has the key's functions, over cells that the key's formula does not read."""
        wanted = self.work.key_formula(task)
        sheet = self.work.places[task.where][0]
        is_alike = set() < _functions(formula) <= _functions(wanted)
        return is_alike and not set(references(formula, sheet)) <= set(references(wanted, sheet))

    def _name_slid_references(self) -> None:
        """A wrong formula that is a copy of a right one in its block lacks a $, or has one too many."""
        sound = [verdict for verdict in self.verdicts if verdict.credit and self.work.formula(verdict.task)]
        for verdict in self.verdicts:
            if verdict.task.rule.needs_anchors and verdict.mistake in _UNEXPLAINED:
                slides = (self._slide(other, verdict) for other in sound if other.task.block == verdict.task.block)
                verdict.mistake = next(filter(None, slides), verdict.mistake)

    def _slide(self, original: Verdict, copy: Verdict) -> str:
        sheet, row, column = original.where
        formula = self.work.formula(original.task) or ""
        found = self.work.formula(copy.task) or ""
        down = copy.where[1] - row
        across = copy.where[2] - column
        if down < 0 or across < 0:
            return ""
        if canonical(parse_pattern(formula, sheet).at(down, across), sheet) != canonical(found, sheet):
            return ""
        return "extra_anchor" if formula == found else "missing_anchor"

    def _is_in_doubt(self, verdict: Verdict) -> bool:
        """Whether the engine may be at fault, and not the student."""
        if verdict.credit or verdict.mistake in ("link", "circular", "missing_anchor", "extra_anchor"):
            return False
        saved = self.work.saved(verdict.task)
        if not self.work.formula(verdict.task) or isinstance(saved, CellError):
            return False
        was_right = self.solutions.agree(verdict.task.where, verdict.expected, saved)
        return self.outcome.alone[0][verdict.task.where] in _PUZZLED or (was_right and not verdict.is_reached)

    def _reconsider(self, doubted: list[Verdict]) -> None:
        """LibreOffice decides. Where there is none, or it is puzzled too, the saved value does."""
        second = None
        if doubted and libreoffice_program():
            with suppress(subprocess.SubprocessError, InputError):
                second = self.work.run(in_libreoffice, self.solutions)
        if second:
            self.verdicts = [self._with_second_opinion(each, second, each in doubted) for each in self.verdicts]
            still_puzzled = (each for each in doubted if second.alone[0][each.task.where] in _PUZZLED)
            doubted = [each for each in still_puzzled if self.work.saved(each.task) is not None]
        if doubted:
            self._trust_saved_values(doubted)

    def _with_second_opinion(self, first: Verdict, second: Outcome, is_doubted: bool) -> Verdict:
        again = self._verdict(first.task, second)
        is_settled = is_doubted and second.alone[0][first.task.where] not in _PUZZLED
        chosen = again if is_settled or again.credit > first.credit else first
        chosen.is_reached = first.is_reached or again.is_reached
        return chosen

    def _trust_saved_values(self, doubted: list[Verdict]) -> None:
        for verdict in self.verdicts:
            saved = self.work.saved(verdict.task)
            is_right = self.solutions.agree(verdict.task.where, verdict.expected, saved)
            # All that follows an uncalculated cell is uncalculated too.
            verdict.is_reached |= is_right
            if verdict in doubted:
                verdict.is_unchecked = True
                verdict.found = saved
                verdict.credit = float(is_right)
                verdict.mistake = "" if is_right else "unchecked"

    def _follow_wrong_choices(self) -> None:
        """After a wrong choice the student works on other groups than the key's, and is marked on those."""
        wrong = [verdict.task.turn for verdict in self.verdicts if verdict.mistake == "choice"]
        if not wrong:
            return
        own = self.outcome.together[0]
        following = self.work.following(in_formualizer, own)
        for verdict in self.verdicts:
            where = verdict.task.where
            if verdict.task.turn <= min(wrong) or verdict.mistake in ("", "empty", "typed", "link", "circular"):
                continue
            if (
                isinstance(own[where], float)
                and own[where]
                and self.solutions.agree(where, following[where], own[where])
            ):
                verdict.credit = 1
                verdict.mistake = ""


def _of(task: Task, cases: Sequence[Cells]) -> list[Value]:
    return [case[task.where] for case in cases]


def _functions(formula: str) -> set[str]:
    return {function_name(token) for token in TOKEN.finditer(formula) if token["function"]}
