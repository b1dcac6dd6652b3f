"""From the verdicts on the cells to a mark."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from xlcluster.classroom.marking.judging import Verdict
from xlcluster.methods.rubric import RESULT, RESULT_SHARE, Rubric

_WORKING_FOR_RESULT = 0.5  # the share of the steps' marks without which a right result counts for nothing


@dataclass(frozen=True, kw_only=True)
class Score:
    share: float  # of the whole mark
    steps: dict[str, float]  # the share earned of each step, and last of the result
    faults: list[Verdict]  # the cells that cost something, in the order that they are done


def score(verdicts: Sequence[Verdict], rubric: Rubric) -> Score:
    by_step = {step: _counted([each for each in verdicts if each.task.step == step]) for step in rubric.steps}
    steps = {step: fmean(each.credit for each in cells) for step, cells in by_step.items() if cells}
    if not any(share for step, share in steps.items() if rubric.steps[step].kind == "formula"):
        # Answers with no working behind them were guessed or copied.
        steps = dict.fromkeys(steps, 0.0)
    working = fmean(steps.values(), [rubric.steps[step].weight for step in steps])
    result = float(working >= _WORKING_FOR_RESULT and _reaches_result(verdicts, rubric))
    counted = {each for cells in by_step.values() for each in cells}
    return Score(
        share=(1 - RESULT_SHARE) * working + RESULT_SHARE * result,
        steps=steps | {RESULT: result},
        faults=[each for each in verdicts if each in counted and each.mistake],
    )


def percent(share: float) -> int:
    """Only a perfect score rounds to 100, and only nothing to 0."""
    is_whole = share < 1e-9 or share > 1 - 1e-9
    return round(100 * share) if is_whole else min(max(round(100 * share), 1), 99)


def _counted(step: list[Verdict]) -> list[Verdict]:
    return [each for each in step if not each.is_free] or step


def _reaches_result(verdicts: Sequence[Verdict], rubric: Rubric) -> bool:
    last = max(each.task.block for each in verdicts if each.task.step in rubric.result_steps)
    cells = [each for each in verdicts if each.task.block == last]
    return all(each.is_reached and (each.mistake != "typed" or each.is_free) for each in cells)
