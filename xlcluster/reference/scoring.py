"""The rule for a new row: it is scaled as the data was, and joins the nearest final centre."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.measures.arrays import Booleans, Floats, Integers
from xlcluster.measures.distances import EUCLIDEAN, SQUARED, Distance
from xlcluster.measures.scaling import logged
from xlcluster.measures.ties import TieRule
from xlcluster.reference.points import Points

_MOST_DISTANCES_AT_ONCE = 2_000_000


@dataclass(frozen=True, kw_only=True)
class Rule:
    logs: Booleans  # (d,), as are the next two
    centre: Floats
    spread: Floats
    centres: Floats  # (k, d), scaled; NaN for a cluster that is not in use
    distance: Distance
    ties: TieRule

    def scaled(self, values: Floats) -> Floats:
        return (logged(values, self.logs) - self.centre) / self.spread

    def labels(self, values: Floats) -> Integers:
        """(n, d) in original units to each row's cluster; 0 for a row with a gap, or with no distance."""
        points = self.scaled(values)
        rows = np.flatnonzero(np.isfinite(points).all(axis=1) & self.distance.is_defined(points))
        in_use = np.flatnonzero(~np.isnan(self.centres).any(axis=1))
        labels = np.zeros(len(values), dtype=np.intp)
        for batch in np.array_split(rows, 1 + len(rows) * len(in_use) // _MOST_DISTANCES_AT_ONCE):
            distances = self.distance.between(points[batch], self.centres[in_use])
            labels[batch] = in_use[self.ties.first_nearest(distances) - 1] + 1
        return labels


def compared(distance: Distance) -> Distance:
    """The square keeps the order, and is what k-means itself compares."""
    return SQUARED if distance is EUCLIDEAN else distance


def rule_of(points: Points, centres: Floats, distance: Distance) -> Rule:
    """Over the variables in use."""
    scaling = points.scaling
    wanted = points.wanted
    return Rule(
        logs=scaling.logs[wanted],
        centre=scaling.centre[wanted],
        spread=scaling.spread[wanted],
        centres=centres[:, wanted],
        distance=compared(distance),
        ties=points.ties(compared(distance)),
    )
