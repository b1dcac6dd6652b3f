"""What every distance provides."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlcluster.measures.arrays import Booleans, Floats
from xlcluster.table import Holds


class Side(NamedTuple):
    """One row of a pair, written down a column with a line for each variable."""

    cell: object  # on the formula's own line
    column: object
    values: Floats


class Term(NamedTuple):
    """A further column of that table."""

    formula: str
    values: Floats | Booleans
    gathered_by: str = "SUM"  # or MAX, or nothing for a column that has no total


class Distance(ABC):
    holds = Holds.NUMBERS  # what the table must hold
    power = 1  # of the data's units: 2 for their square, and 0 for none
    weight_power: float | None = None  # a variable times its weight to this power counts so many times
    needs_origin = False  # moving one variable changes it, so unscaled values stay where they are
    needs_scaling = True  # variables in wider units would outweigh the others
    fewest_variables = 1
    # From the matrix X, the distances as SciPy's `pdist` and R's `dist` give them.
    python: str
    r: str

    @abstractmethod
    def between(self, points: Floats, others: Floats) -> Floats:
        """(n, d) and (k, d) to (n, k)."""

    @abstractmethod
    def formula(self, point: object, other: object) -> str:
        """The same for two ranges of one row each."""

    def spelled_out(self, point: Sequence[object], other: Sequence[object]) -> str | None:
        """The same from single cells, for a distance that is far quicker so."""
        return None

    @abstractmethod
    def terms(self, x: Side, y: Side) -> dict[str, Term]:
        """The working for one pair, as a textbook sets it out. The keys are those of the columns' titles."""

    def from_totals(self, totals: Mapping[str, object]) -> str:
        """The distance, from the totals of those columns."""
        return f"{list(totals.values())[-1]}"

    def is_defined(self, points: Floats) -> Booleans:
        """For each row, whether it has a distance to others."""
        return np.ones(len(points), dtype=bool)

    def is_defined_formula(self, point: object) -> str | None:
        """None if every row has."""
        return None


def by_variable(points: Floats, others: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each variable as (n, 1) and (k,), so that no array of n by k by d is ever held."""
    return ((column[:, None], other) for column, other in zip(points.T, others.T, strict=True))
