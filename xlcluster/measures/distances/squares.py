"""Euclidean distance and its square: the ones that means belong with."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from xlcluster.measures.arrays import Floats
from xlcluster.measures.distances.base import Distance, Side, Term

_CACHE_SIZED = 50_000  # numbers


class SquaredEuclidean(Distance):
    power = 2
    weight_power = 0.5
    python = 'pdist(X, "sqeuclidean")'
    r = "dist(X)^2"

    def between(self, points: Floats, others: Floats) -> Floats:
        distances = np.zeros((len(others), len(points)))
        columns = np.ascontiguousarray(points.T)
        step = max(1, _CACHE_SIZED // max(len(points), 1))
        for first in range(0, len(others), step):
            for column, coordinates in zip(columns, others[first : first + step].T, strict=True):
                differences = column - coordinates[:, None]
                distances[first : first + step] += np.square(differences, out=differences)
        return distances.T

    def formula(self, point: object, other: object) -> str:
        return f"SUMXMY2({point},{other})"

    def terms(self, x: Side, y: Side) -> dict[str, Term]:
        return {
            "difference": Term(f"{x.cell}-{y.cell}", x.values - y.values, gathered_by=""),
            "square": Term(f"({x.cell}-{y.cell})^2", (x.values - y.values) ** 2),
        }


class Euclidean(Distance):
    weight_power = 0.5
    python = "pdist(X)"
    r = "dist(X)"

    def between(self, points: Floats, others: Floats) -> Floats:
        return np.sqrt(SQUARED.between(points, others))

    def formula(self, point: object, other: object) -> str:
        return f"SQRT({SQUARED.formula(point, other)})"

    def terms(self, x: Side, y: Side) -> dict[str, Term]:
        return SQUARED.terms(x, y)

    def from_totals(self, totals: Mapping[str, object]) -> str:
        return f"SQRT({totals['square']})"


SQUARED = SquaredEuclidean()
EUCLIDEAN = Euclidean()
