"""The other distances between rows of numbers."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce

import numpy as np

from xlcluster.measures.arrays import Booleans, Floats, ratio
from xlcluster.measures.distances.base import Distance, Side, Term, by_variable


class Manhattan(Distance):
    weight_power = 1.0
    python = 'pdist(X, "cityblock")'
    r = 'dist(X, "manhattan")'

    def between(self, points: Floats, others: Floats) -> Floats:
        return reduce(np.add, (np.abs(x - y) for x, y in by_variable(points, others)))

    def formula(self, point: object, other: object) -> str:
        return f"SUMPRODUCT(ABS({point}-{other}))"

    def terms(self, x: Side, y: Side) -> dict[str, Term]:
        return {"absolute": Term(f"ABS({x.cell}-{y.cell})", np.abs(x.values - y.values))}


class Chebyshev(Distance):
    weight_power = 1.0
    python = 'pdist(X, "chebyshev")'
    r = 'dist(X, "maximum")'

    def between(self, points: Floats, others: Floats) -> Floats:
        return reduce(np.maximum, (np.abs(x - y) for x, y in by_variable(points, others)))

    def formula(self, point: object, other: object) -> str:
        return f"SUMPRODUCT(MAX(ABS({point}-{other})))"

    def terms(self, x: Side, y: Side) -> dict[str, Term]:
        return {"absolute": Term(f"ABS({x.cell}-{y.cell})", np.abs(x.values - y.values), gathered_by="MAX")}


class Canberra(Distance):
    """A variable in which both rows are 0 adds nothing, as in SciPy. R's `dist` scales the sum up instead."""

    power = 0
    needs_origin = True
    needs_scaling = False
    python = 'pdist(X, "canberra")'
    r = "as.dist(apply(X, 1, function(x) colSums(abs(t(X) - x) / (abs(t(X)) + abs(x)), na.rm = TRUE)))"

    def between(self, points: Floats, others: Floats) -> Floats:
        return reduce(np.add, (self._share(x, y) for x, y in by_variable(points, others)))

    def formula(self, point: object, other: object) -> str:
        return f"SUMPRODUCT({self._share_formula(point, other)})"

    def terms(self, x: Side, y: Side) -> dict[str, Term]:
        return {
            "absolute": Term(f"ABS({x.cell}-{y.cell})", np.abs(x.values - y.values), gathered_by=""),
            "sizes": Term(f"ABS({x.cell})+ABS({y.cell})", np.abs(x.values) + np.abs(y.values), gathered_by=""),
            "share": Term(self._share_formula(x.cell, y.cell), self._share(x.values, y.values)),
        }

    def _share(self, x: Floats, y: Floats) -> Floats:
        return np.asarray(np.abs(x - y) / (np.abs(x) + np.abs(y) + (x == y)))

    def _share_formula(self, x: object, y: object) -> str:
        return f"ABS({x}-{y})/(ABS({x})+ABS({y})+({x}={y}))"


class Correlation(Distance):
    """One minus Pearson's correlation between two rows."""

    power = 0
    needs_origin = True
    fewest_variables = 3  # with two, every correlation is 1 or -1
    python = 'pdist(X, "correlation")'
    r = "as.dist(1 - cor(t(X)))"

    def between(self, points: Floats, others: Floats) -> Floats:
        return np.asarray(np.maximum(1 - self._directions(points) @ self._directions(others).T, 0))

    def formula(self, point: object, other: object) -> str:
        return f"1-CORREL({point},{other})"

    def terms(self, x: Side, y: Side) -> dict[str, Term]:
        first, second = (f"({side.cell}-AVERAGE({side.column}))" for side in (x, y))
        first_values, second_values = (side.values - side.values.mean() for side in (x, y))
        return {
            "product": Term(f"{first}*{second}", first_values * second_values),
            "first_square": Term(f"{first}^2", first_values**2),
            "second_square": Term(f"{second}^2", second_values**2),
        }

    def from_totals(self, totals: Mapping[str, object]) -> str:
        return f"1-{totals['product']}/SQRT({totals['first_square']}*{totals['second_square']})"

    def is_defined(self, points: Floats) -> Booleans:
        return np.asarray(points.max(axis=1) > points.min(axis=1))

    def is_defined_formula(self, point: object) -> str:
        return f"MAX({point})>MIN({point})"

    def _directions(self, points: Floats) -> Floats:
        deviations = points - points.mean(axis=1, keepdims=True)
        return ratio(deviations, np.linalg.norm(deviations, axis=1, keepdims=True))
