"""The distance from a newly merged group to another group: each rule's NumPy, beside its formula."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from xlcluster.measures.arrays import Floats

Figure = TypeVar("Figure", covariant=True)


@dataclass(frozen=True, kw_only=True)
class Terms(Generic[Figure]):
    """Groups a and b merge into the new group. As arrays over the other groups, or as formulas."""

    to_a: Figure
    to_b: Figure
    size_a: Figure
    size_b: Figure
    size_new: Figure
    size_other: Figure
    squared_gap: Figure  # between the centres of the new group and the other


class Linkage(ABC):
    uses_means = False  # it measures between the groups' centres, and so needs Euclidean distances
    at_midpoint = False  # a new group's centre is halfway between its parts' centres, not the mean of its rows

    @abstractmethod
    def distances(self, terms: Terms[Floats]) -> Floats: ...

    @abstractmethod
    def formula(self, terms: Terms[object]) -> str: ...


class Ward(Linkage):
    uses_means = True

    def distances(self, terms: Terms[Floats]) -> Floats:
        weight = 2 * terms.size_new * terms.size_other / (terms.size_new + terms.size_other)
        return np.sqrt(weight * terms.squared_gap)

    def formula(self, terms: Terms[object]) -> str:
        weight = f"2*{terms.size_new}*{terms.size_other}/({terms.size_new}+{terms.size_other})"
        return f"SQRT({weight}*{terms.squared_gap})"


class Centroid(Linkage):
    uses_means = True

    def distances(self, terms: Terms[Floats]) -> Floats:
        return np.sqrt(terms.squared_gap)

    def formula(self, terms: Terms[object]) -> str:
        return f"SQRT({terms.squared_gap})"


class Median(Centroid):
    at_midpoint = True


class Average(Linkage):
    def distances(self, terms: Terms[Floats]) -> Floats:
        return (terms.size_a * terms.to_a + terms.size_b * terms.to_b) / terms.size_new

    def formula(self, terms: Terms[object]) -> str:
        return f"({terms.size_a}*{terms.to_a}+{terms.size_b}*{terms.to_b})/{terms.size_new}"


class Weighted(Linkage):
    def distances(self, terms: Terms[Floats]) -> Floats:
        return (terms.to_a + terms.to_b) / 2

    def formula(self, terms: Terms[object]) -> str:
        return f"({terms.to_a}+{terms.to_b})/2"


class Complete(Linkage):
    def distances(self, terms: Terms[Floats]) -> Floats:
        return np.maximum(terms.to_a, terms.to_b)

    def formula(self, terms: Terms[object]) -> str:
        return f"MAX({terms.to_a},{terms.to_b})"


class Single(Linkage):
    def distances(self, terms: Terms[Floats]) -> Floats:
        return np.minimum(terms.to_a, terms.to_b)

    def formula(self, terms: Terms[object]) -> str:
        return f"MIN({terms.to_a},{terms.to_b})"


LINKAGES: dict[str, Linkage] = {
    "ward": Ward(),
    "centroid": Centroid(),
    "median": Median(),
    "average": Average(),
    "weighted": Weighted(),
    "complete": Complete(),
    "single": Single(),
}


def linkages_for(distance: str) -> list[str]:
    """Those that suit a distance. The first is its default."""
    return [name for name, linkage in LINKAGES.items() if distance == "euclidean" or not linkage.uses_means]
