"""What a method's exercise is marked on."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

RESULT = "result"
RESULT_SHARE = 0.25  # of the mark; the steps share the rest by their weights
NEAR_MISS_CREDIT = 2 / 3


@dataclass(frozen=True)
class NearMiss:
    """A well-known mistake that still shows the step understood."""

    name: str  # its key in classroom.toml
    power: float = 1  # of the right value
    factor: Callable[[int], float] = lambda rows: 1

    def of(self, right: float, rows: int) -> float:
        return float(abs(right) ** self.power * self.factor(rows))


@dataclass(frozen=True)
class StepRule:
    weight: int
    _: KW_ONLY
    # A choice or an answer may be typed. Later steps build on a choice, so it must hold on the other data too.
    kind: Literal["formula", "choice", "answer"] = "formula"
    near_miss: NearMiss | None = None
    needs_anchors: bool = False  # its formula is filled, and goes wrong without $
    lists_clusters: bool = False  # other data must leave none of them empty
    may_be_blank: bool = False  # which of its cells are blank follows the data
    unordered: bool = False  # its cells on one line may stand in any order


@dataclass(frozen=True, kw_only=True)
class Rubric:
    steps: Mapping[str, StepRule]  # in the order of the report
    result_steps: Sequence[str]  # the last block of any of these is the final result
    marked_as: Mapping[str, str] = field(default_factory=dict)  # for a step of the sheets that counts as another


SQUARE_ROOT = NearMiss("square_root", power=0.5)
NO_SQUARE_ROOT = NearMiss("no_square_root", power=2)
STATISTICS = StepRule(6, near_miss=NearMiss("sample", factor=lambda rows: (rows / (rows - 1)) ** 0.5))
QUESTIONS = StepRule(10, kind="answer")
