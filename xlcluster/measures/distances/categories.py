"""Distances between rows of answers. They read codes: 1 for yes and 0 for no, or a whole number for each category."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from xlcluster.measures.arrays import Floats
from xlcluster.measures.distances.base import Distance, Side, Term, by_variable
from xlcluster.measures.distances.squares import SQUARED
from xlcluster.table import Holds


class _YesOrNo(Distance):
    """Its working is the counts a, b, c and d. Between rows of 1 and 0, the squared distance is b + c."""

    holds = Holds.YES_NO
    power = 0

    def terms(self, x: Side, y: Side) -> dict[str, Term]:
        answers = {"both": (1, 1), "only_first": (1, 0), "only_second": (0, 1), "neither": (0, 0)}
        return {
            key: Term(f"IF(AND({x.cell}={first},{y.cell}={second}),1,0)", (x.values == first) & (y.values == second))
            for key, (first, second) in answers.items()
        }


class Jaccard(_YesOrNo):
    """Two rows with no yes between them are 0 apart."""

    python = 'pdist(X, "jaccard")'
    r = 'dist(X, "binary")'

    def between(self, points: Floats, others: Floats) -> Floats:
        differing = SQUARED.between(points, others)
        return np.asarray(differing / np.maximum(differing + points @ others.T, 1))

    def formula(self, point: object, other: object) -> str:
        differing = SQUARED.formula(point, other)
        return f"{differing}/MAX({differing}+SUMPRODUCT({point},{other}),1)"

    def from_totals(self, totals: Mapping[str, object]) -> str:
        a, b, c, _ = totals.values()
        return f"({b}+{c})/MAX({a}+{b}+{c},1)"


class Matching(_YesOrNo):
    python = 'pdist(X, "hamming")'
    r = 'dist(X, "manhattan") / ncol(X)'

    def between(self, points: Floats, others: Floats) -> Floats:
        return np.asarray(SQUARED.between(points, others) / points.shape[1])

    def formula(self, point: object, other: object) -> str:
        return f"{SQUARED.formula(point, other)}/COLUMNS({point})"

    def from_totals(self, totals: Mapping[str, object]) -> str:
        a, b, c, d = totals.values()
        return f"({b}+{c})/({a}+{b}+{c}+{d})"


@dataclass(frozen=True, kw_only=True)
class GowerCells:
    is_category: object  # these two are columns, with a line for each variable
    shares: object
    each_share: Sequence[object]
    number_shares: object  # these two are rows, with 0 under the variables of the other kind
    category_shares: object


@dataclass(frozen=True, kw_only=True, eq=False)
class Gower(Distance):
    """Its numbers have been scaled from 0 to 1. Each workbook tells it which variables are which, and their weights."""

    holds = Holds.MIXED
    power = 0
    weight_power = 1.0
    python = "pdist(X, lambda x, y: np.average(np.where(category, x != y, abs(x - y)), weights=weights))"
    r = 'cluster::daisy(X, "gower", weights = weights)'

    is_category: Floats = field(default_factory=lambda: np.zeros(0))  # (d,): 1 or 0
    shares: Floats = field(default_factory=lambda: np.zeros(0))  # (d,): each weight over their sum
    cells: GowerCells | None = None

    def between(self, points: Floats, others: Floats) -> Floats:
        variables = zip(by_variable(points, others), self.is_category, self.shares, strict=True)
        parts = (share * ((x != y) if kind else np.abs(x - y)) for (x, y), kind, share in variables)
        return np.asarray(reduce(np.add, parts))

    def formula(self, point: object, other: object) -> str:
        assert self.cells
        parts = {
            f"SUMPRODUCT({self.cells.number_shares},ABS({point}-{other}))": not self.is_category.all(),
            f"SUMPRODUCT({self.cells.category_shares}*({point}<>{other}))": self.is_category.any(),
        }
        return "+".join(part for part, is_needed in parts.items() if is_needed)

    def spelled_out(self, point: Sequence[object], other: Sequence[object]) -> str:
        assert self.cells
        variables = zip(self.cells.each_share, self.is_category, point, other, strict=True)
        return "+".join(f"{share}*({x}<>{y})" if kind else f"{share}*ABS({x}-{y})" for share, kind, x, y in variables)

    def terms(self, x: Side, y: Side) -> dict[str, Term]:
        assert self.cells
        formula = f"IF({self.cells.is_category}=1,IF({x.cell}={y.cell},0,1),ABS({x.cell}-{y.cell}))"
        differences = np.where(self.is_category, x.values != y.values, np.abs(x.values - y.values))
        return {
            "unlikeness": Term(formula, differences, gathered_by=""),
            "weight_share": Term(f"{self.cells.shares}", self.shares, gathered_by=""),
            "weighted": Term(f"{self.cells.shares}*{formula}", self.shares * differences),
        }
