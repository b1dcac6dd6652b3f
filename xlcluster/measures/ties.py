"""When two distances count as equal, so that rounding never decides between clusters."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from xlcluster.measures.arrays import Floats, Integers
from xlcluster.measures.distances import Distance

RELATIVE = 1e-9  # of the smallest distance
ROUNDING = 1e-11  # of a small value of the data, for when the smallest distance is itself only rounding

Number = TypeVar("Number", float, Floats)


@dataclass(frozen=True)
class TieRule:
    leeway: float
    margin: float

    @property
    def relative(self) -> float:
        return self.leeway - 1

    def limit(self, smallest: Number) -> Number:
        """The largest distance that still ties with the smallest."""
        return smallest * self.leeway + self.margin

    def first_nearest(self, distances: Floats) -> Integers:
        """(n, k) to the lowest-numbered cluster among each row's nearest. NaN is no cluster."""
        labels: Integers = self._is_nearest(distances).argmax(axis=1) + 1
        return labels

    def rivals(self, distances: Floats) -> Integers:
        """How many other clusters are as near as the one that each row took."""
        counts: Integers = self._is_nearest(distances).sum(axis=1) - 1
        return counts

    def _is_nearest(self, distances: Floats) -> np.ndarray:
        return np.asarray(distances <= self.limit(np.fmin.reduce(distances, axis=1))[:, None])


def limit_formula(smallest: object, leeway: object, margin: object) -> str:
    return f"{smallest}*{leeway}+{margin}"


def small_value(points: Floats) -> float:
    """The lower quartile of the sizes that are not 0. Neither outliers nor one large variable can inflate it."""
    sizes = np.abs(points[points != 0])
    if not sizes.size:
        return 0.0
    from_below = sizes.size - int(sizes.size * 0.75) - 1
    return float(np.partition(sizes, from_below)[from_below])


def small_value_formula(points: object) -> str:
    return f"SQRT(SUMPRODUCT(LARGE({points}^2,INT(SUMPRODUCT(({points}^2>0)*1)*0.75)+1)))"


def tie_rule(distance: Distance, small: float, relative: float = RELATIVE, rounding: float = ROUNDING) -> TieRule:
    return TieRule(leeway=1 + relative, margin=(rounding * small) ** distance.power if distance.power else rounding)


def margin_formula(distance: Distance, small: object, rounding: object) -> str:
    return (f"{rounding}", f"{rounding}*{small}", f"({rounding}*{small})^2")[distance.power]
