"""Putting variables on one scale."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.reference.geometry import Floats

SCALES = ("none", "zscore", "range")
# One unscaled variable with more of the variance than this decides the clusters almost alone.
DOMINANT_SHARE = 0.9


@dataclass(frozen=True)
class Scaling:
    filled: Floats  # the values, with each NaN replaced by its variable's mean
    mean: Floats
    deviation: Floats
    low: Floats
    high: Floats
    centre: Floats
    spread: Floats

    def apply(self, values: Floats) -> Floats:
        return (values - self.centre) / self.spread

    def undo(self, points: Floats) -> Floats:
        return points * self.spread + self.centre


def scaling(values: Floats, scale: str) -> Scaling:
    """A constant variable becomes exactly 0, so it adds nothing to any distance."""
    known = ~np.isnan(values)
    mean = np.where(known, values, 0).sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    low, high = np.nan_to_num(low), np.nan_to_num(high)
    filled = np.where(known, values, mean)
    deviation = filled.std(axis=0) * (low < high)
    choices = {"none": (0 * mean, 0 * mean + 1), "zscore": (mean, deviation), "range": (low, high - low)}
    centre, spread = choices[scale]
    constant = low == high
    return Scaling(filled, mean, deviation, low, high, np.where(constant, low, centre), np.where(constant, 1, spread))


def one_dominates(variances: Floats, scale: str) -> bool:
    return bool(scale == "none" and (variances > 0).sum() > 1 and variances.max() > DOMINANT_SHARE * variances.sum())
