"""Distances between rows."""

from __future__ import annotations

from typing import Protocol

import numpy as np

from xlcluster.measures.arrays import Floats

_CACHE_SIZED = 50_000  # numbers


class Distance(Protocol):
    power: int  # 2 if it is in the data's units squared

    def between(self, points: Floats, others: Floats) -> Floats:
        """(n, d) and (k, d) to (n, k)."""

    def formula(self, point: object, other: object) -> str:
        """The same for two ranges of one row each."""


class SquaredEuclidean:
    power = 2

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


class Euclidean:
    power = 1

    def between(self, points: Floats, others: Floats) -> Floats:
        return np.sqrt(SQUARED.between(points, others))

    def formula(self, point: object, other: object) -> str:
        return f"SQRT({SQUARED.formula(point, other)})"


SQUARED = SquaredEuclidean()
EUCLIDEAN = Euclidean()
