"""Putting variables on one scale: subtract a centre, then divide by a spread."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from xlcluster.measures.arrays import Booleans, Floats

# `auto` takes z-scores when one variable's standard deviation is over this many times another's.
WIDELY_DIFFERENT = 5
# One unscaled variable with more of the variance than this decides the clusters almost alone.
DOMINANT_SHARE = 0.9
# A variable this many of its own spreads from 0 wastes digits, so its median is subtracted even when it is not scaled.
FAR_FROM_ZERO = 1e4
# Past this many, rounding could decide the clusters if it were not.
TOO_FAR_FROM_ZERO = 1e7
# Stands for a weight of 0. It is too small to count, and yet can be undone, for showing a centroid in its own units.
LEAST_FACTOR = 1e-30

Figures = TypeVar("Figures", covariant=True)


@dataclass(frozen=True, kw_only=True)
class Statistics(Generic[Figures]):
    """A figure for each variable: as arrays, or as the cells that hold them."""

    count: Figures  # of rows; one figure for all
    mean: Figures
    deviation: Figures
    low: Figures
    high: Figures
    offset: Figures  # the median of a variable that lies far from 0, and otherwise 0


class Scale(Protocol):
    def arrays(self, of: Statistics[Floats]) -> tuple[Floats, Floats]:
        """The centre and the spread."""

    def formulas(self, of: Statistics[object]) -> tuple[str, str]: ...


class Unscaled:
    def arrays(self, of: Statistics[Floats]) -> tuple[Floats, Floats]:
        return of.offset, np.ones_like(of.offset)

    def formulas(self, of: Statistics[object]) -> tuple[str, str]:
        return f"{of.offset}", "1"


class ZScores:
    def arrays(self, of: Statistics[Floats]) -> tuple[Floats, Floats]:
        return of.mean, of.deviation

    def formulas(self, of: Statistics[object]) -> tuple[str, str]:
        return f"{of.mean}", f"{of.deviation}"


class SampleZScores:
    """With n - 1, as R and SPSS have it."""

    def arrays(self, of: Statistics[Floats]) -> tuple[Floats, Floats]:
        return of.mean, of.deviation * np.sqrt(of.count / np.maximum(of.count - 1, 1))

    def formulas(self, of: Statistics[object]) -> tuple[str, str]:
        return f"{of.mean}", f"{of.deviation}*SQRT({of.count}/({of.count}-1))"


class ZeroToOne:
    def arrays(self, of: Statistics[Floats]) -> tuple[Floats, Floats]:
        return of.low, of.high - of.low

    def formulas(self, of: Statistics[object]) -> tuple[str, str]:
        return f"{of.low}", f"{of.high}-{of.low}"


SCALES: dict[str, Scale] = {
    "none": Unscaled(),
    "zscore": ZScores(),
    "range": ZeroToOne(),
    "zscore-sample": SampleZScores(),
}


@dataclass(frozen=True, kw_only=True)
class Scaling:
    filled: Floats  # (n, d): the values, with each NaN replaced by its variable's mean
    logs: Booleans  # (d,): the variables that become ln(1 + x) first. The figures below are of the results.
    statistics: Statistics[Floats]
    median: Floats
    middle_spread: Floats  # the interquartile range, or the whole range where that is 0
    centre: Floats
    spread: Floats  # with the weight in it

    def apply(self, values: Floats) -> Floats:
        return (logged(values, self.logs) - self.centre) / self.spread

    def undo(self, points: Floats) -> Floats:
        values = points * self.spread + self.centre
        with np.errstate(over="ignore"):
            return np.where(self.logs, np.expm1(values), values) if self.logs.any() else values


def logged(values: Floats, logs: Booleans) -> Floats:
    """NaN where there is no logarithm."""
    return np.where(logs, np.log1p(np.where(values > -1, values, np.nan)), values) if logs.any() else values


def weight_factors(weights: Floats, power: float) -> Floats:
    return np.asarray(np.maximum(weights**power, LEAST_FACTOR))


def applied_scale(scale: str | None, keeps_origin: bool) -> str | None:
    """Some distances change when a variable is moved, so for them `none` leaves every value as it is."""
    return None if keeps_origin and scale == "none" else scale


def scaling(
    values: Floats, scale: str | None, *, logs: Booleans | None = None, factors: Floats | None = None
) -> Scaling:
    """For (n, d) values. A constant variable becomes exactly 0. With no scale at all, values stay as they are.

    Each scaled variable is then multiplied by its one of the `factors`.
    """
    filled = np.where(np.isnan(values), _means(values), values)
    if logs is not None:
        values = logged(filled, logs)
    known = ~np.isnan(values)
    mean = _means(values)
    # A row for each variable; one with no value at all counts as 0.
    quartiles = [_quartiles(column[kept]) for column, kept in zip(values.T, known.T, strict=True)]
    low, first, median, third, high = np.array(quartiles).T
    middle_spread = np.where(third > first, third - first, high - low)
    statistics = Statistics(
        count=np.array(float(len(values))),
        mean=mean,
        deviation=np.where(known, values, mean).std(axis=0) * (low < high) if len(values) else mean,
        low=low,
        high=high,
        offset=np.where(np.abs(median) > FAR_FROM_ZERO * middle_spread, median, 0),
    )
    centre = np.zeros_like(mean)
    spread = np.ones_like(mean)
    if scale:
        centre, spread = SCALES[scale].arrays(statistics)
        centre = np.where(low == high, low, centre)
        spread = np.where(low == high, 1, spread)
    return Scaling(
        filled=filled,
        logs=np.zeros(len(mean), dtype=bool) if logs is None else logs,
        statistics=statistics,
        median=median,
        middle_spread=middle_spread,
        centre=centre,
        spread=spread if factors is None else spread / factors,
    )


def _means(values: Floats) -> Floats:
    """A constant's mean is the constant itself, or a gap that it fills would make the variable vary."""
    known = ~np.isnan(values)
    means = np.where(known, values, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    low = values.min(axis=0, where=known, initial=np.inf)
    return np.asarray(np.where(low == values.max(axis=0, where=known, initial=-np.inf), low, means))


def one_dominates(variances: Floats) -> bool:
    return bool((variances > 0).sum() > 1 and variances.max() > DOMINANT_SHARE * variances.sum())


def _quartiles(known: Floats) -> Floats:
    """The minimum, the three quartiles and the maximum, as QUARTILE interpolates them."""
    if not known.size:
        return np.zeros(5)
    return np.interp(np.linspace(0, known.size - 1, 5), np.arange(known.size), np.sort(known))
