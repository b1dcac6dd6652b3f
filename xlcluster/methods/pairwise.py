"""What the methods share that need only the distance between every two rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated

import numpy as np

from xlcluster.format.settings import Settings
from xlcluster.language import InputError, Message
from xlcluster.measures.distances import DISTANCES
from xlcluster.methods.options import InView, OneOf, Options
from xlcluster.methods.problem import Problem
from xlcluster.reading.options import listed_columns
from xlcluster.reference.pairs import Pairs, stored_pairs
from xlcluster.table import Holds


@dataclass(frozen=True)
class PairwiseOptions(Options):
    """With no `distance` it is Euclidean, or what a matrix gives. `distances` declares that the data is one."""

    _: KW_ONLY
    distance: Annotated[str | None, OneOf(DISTANCES), InView()] = None
    distances: bool = False
    categories: Sequence[str | int] | str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.distances and self.distance:
            raise InputError("errors.distance_and_distances")
        if self.named_categories is not None and Holds.MIXED not in self.accepts:
            raise InputError("errors.categories_need_gower")

    @property
    def named_categories(self) -> Sequence[str | int] | str | None:
        return listed_columns("categories", self.categories)

    @property
    def distance_name(self) -> str:
        return self.distance or super().distance_name

    @property
    def accepts(self) -> tuple[Holds, ...]:
        if self.distances:
            return (Holds.DISTANCES,)
        return (DISTANCES[self.distance].holds,) if self.distance else (Holds.NUMBERS, Holds.DISTANCES)


def pairs_of(problem: Problem, settings: Settings) -> Pairs:
    """Refuses the options and the rows that the distance has no meaning for."""
    _check_options(problem)
    if problem.measure:
        _check_table(problem)
    return stored_pairs(settings, problem.inputs(settings))


def _check_options(problem: Problem) -> None:
    options = problem.options
    has_means = problem.table.holds is Holds.NUMBERS
    own_scale = "range" if problem.table.holds is Holds.MIXED else "none"
    is_misplaced = {
        "--scale": not has_means and options.scale not in ("auto", own_scale),
        "--log": not has_means and options.log is not None,
        "--missing mean": not has_means and bool(np.isnan(problem.table.values).any()),
        "--weights": options.weights is not None and not (problem.measure and problem.measure.weight_power),
    }
    for option, is_refused in is_misplaced.items():
        if is_refused:
            raise InputError("errors.not_for_distance", option=option, name=_name(problem))


def _check_table(problem: Problem) -> None:
    measure = problem.measure
    assert measure
    if len(problem.table.variables) < measure.fewest_variables:
        raise InputError("errors.too_few_for_distance", name=_name(problem), count=measure.fewest_variables)
    for row in np.flatnonzero(~measure.is_defined(problem.points.array))[:1].tolist():
        raise InputError("errors.flat_row", row=problem.table.source_rows[row])


def _name(problem: Problem) -> Message:
    return Message(f"about.distances.{problem.distance}")
