"""The rows in use, scaled: what every method starts from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from xlcluster.format.inputs import Inputs
from xlcluster.format.settings import Settings
from xlcluster.limits import MAX_WEIGHT
from xlcluster.measures import ties
from xlcluster.measures.arrays import Booleans, Floats, Integers, placed
from xlcluster.measures.distances import Distance
from xlcluster.measures.scaling import SCALES, Scaling, applied_scale, scaling, weight_factors

# Arrays by their meaning, or by a result's defined name. NaN is where there is nothing to say.
Expected = dict[str, Floats]


@dataclass(frozen=True, kw_only=True)
class Points:
    scaling: Scaling
    rows: Integers  # where each stands among the workbook's rows
    room: int  # how many of those there are
    wanted: Booleans  # (d,): the variables in use; the others are 0
    relative: float = ties.RELATIVE
    rounding: float = ties.ROUNDING

    @cached_property
    def array(self) -> Floats:
        """(n, d)."""
        return self.scaling.apply(self.scaling.filled)

    @cached_property
    def small_value(self) -> float:
        return ties.small_value(self.array)

    def ties(self, distance: Distance) -> ties.TieRule:
        return ties.tie_rule(distance, self.small_value, self.relative, self.rounding)

    def by_row(self, values: ArrayLike, fill: float = np.nan) -> Floats:
        """Values of the rows in use, among the spare rows."""
        return placed(values, self.rows, self.room, fill=fill)


def points_of(
    values: Floats, scale: str | None, *, logs: Booleans | None = None, factors: Floats | None = None
) -> Points:
    count, variables = values.shape
    return Points(
        scaling=scaling(values, scale, logs=logs, factors=factors),
        rows=np.arange(count),
        room=count,
        wanted=np.ones(variables, bool),
    )


def stored_points(settings: Settings, inputs: Inputs) -> Points:
    """The points that a workbook's inputs give. Raises UnusableInput."""
    values = inputs.numbers("input_data")
    is_number = ~np.isnan(values)
    is_filled = inputs.filled("input_data")
    inputs.require("input_data", is_number | ~is_filled)

    used = np.asarray(is_number.any(axis=1) | (not settings.spare_room))
    wanted = np.asarray(is_number.any(axis=0) | (not settings.template))
    is_gap = ~is_filled & used[:, None] & wanted
    if not is_gap.sum() <= np.nan_to_num(inputs.number("input_gaps", 0)):
        inputs.require("input_data", ~is_gap)

    relative = inputs.number("input_tolerance", ties.RELATIVE)
    rounding = inputs.number("input_rounding", ties.ROUNDING)
    for name, tolerance in (("input_tolerance", relative), ("input_rounding", rounding)):
        if name in inputs:
            inputs.require(name, 0 <= tolerance < 1)
    scale = inputs.choice("input_scale", SCALES, settings.scale) if settings.scaled else None
    scale = applied_scale(scale, settings.keeps_origin)
    return Points(
        scaling=scaling(values[used], scale, logs=_logs(settings, inputs), factors=_factors(settings, inputs)),
        rows=np.flatnonzero(used),
        room=len(values),
        wanted=wanted,
        relative=relative,
        rounding=rounding,
    )


def _logs(settings: Settings, inputs: Inputs) -> Booleans | None:
    if not settings.logged:
        return None
    flags = inputs.numbers("input_logs")
    inputs.require("input_logs", (flags == 0) | (flags == 1))
    logs: Booleans = flags.ravel() == 1
    inputs.require("input_data", ~((inputs.numbers("input_data") <= -1) & logs))
    return logs


def _factors(settings: Settings, inputs: Inputs) -> Floats | None:
    return weight_factors(stored_weights(inputs), settings.weight_power) if settings.weighted else None


def stored_weights(inputs: Inputs) -> Floats:
    weights = inputs.numbers("input_weights")
    inputs.require("input_weights", (weights >= 0) & (weights <= MAX_WEIGHT) & (weights > 0).any())
    return weights.ravel()


def expected_points(points: Points) -> Expected:
    statistics = points.scaling.statistics
    return {"point": points.by_row(points.array), "mean": statistics.mean, "deviation": statistics.deviation}
