"""Refusing a workbook that would be too large, with a size that truly fits."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from xlcluster.format.settings import Settings
from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_CARRIED_CELLS, MAX_FORMULAS
from xlcluster.methods.problem import Problem

Planned = TypeVar("Planned")

_TRIALS = 5


class TooLarge(Exception):
    def __init__(self, formulas: int, advice: Message | None) -> None:
        super().__init__(formulas)
        self.formulas = formulas
        self.advice = advice


def shared_formulas(settings: Settings) -> int:
    """About how many formulas the sheets of every method take, apart from its working."""
    preparing = settings.variables * (settings.scaled + settings.fills_gaps + settings.logged)
    handed_over = settings.rows * (settings.variables + settings.others)
    return settings.rows * (9 + preparing) + (handed_over if handed_over <= MAX_CARRIED_CELLS else 0)


def check_size(formulas: int, advice: Message | None = None) -> None:
    if formulas > MAX_FORMULAS:
        raise TooLarge(formulas, advice)


def within_size(problem: Problem, cluster: Callable[[Problem], Planned]) -> Planned:
    try:
        return cluster(problem)
    except TooLarge as excess:
        rows = _rows_that_fit(problem, cluster, excess.formulas)
        fewer = Message("errors.fewer_rows", rows=rows) if rows else Message("errors.fewer_columns")
        raise InputError(
            "errors.too_large",
            count=round(excess.formulas, -4),
            limit=MAX_FORMULAS,
            advice=Message("errors.either", first=excess.advice, second=fewer) if excess.advice else fewer,
        ) from None


def _rows_that_fit(problem: Problem, cluster: Callable[[Problem], object], formulas: int) -> int | None:
    """Found by trial, since fewer rows also take another number of iterations."""
    rows = problem.rows
    for _ in range(_TRIALS):
        rows = int(float(f"{0.8 * rows * MAX_FORMULAS / formulas:.2g}"))
        try:
            cluster(problem.first_rows(rows))
        except TooLarge as excess:
            formulas = excess.formulas
        except InputError:
            return None
        else:
            return rows
    return None
