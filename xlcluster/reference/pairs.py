"""The distance between every two rows, however the workbook comes by it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.format.settings import Settings
from xlcluster.measures.arrays import Floats, Integers, means, ratio, sizes
from xlcluster.measures.distances import DISTANCES, EUCLIDEAN, Distance, Gower
from xlcluster.measures.ties import TieRule
from xlcluster.reference.answers import expected_answers, expected_without_centres
from xlcluster.reference.points import Expected, Points, expected_points, stored_points, stored_weights
from xlcluster.table import Holds


@dataclass(frozen=True, kw_only=True)
class Pairs:
    holds: Holds
    points: Points  # of words, their codes; of given distances, the whole matrix
    measure: Distance | None  # none for given distances

    @property
    def distance(self) -> Distance:
        """For the tie rule. Given distances are in their own units, as Euclidean ones are."""
        return self.measure or EUCLIDEAN

    @cached_property
    def matrix(self) -> Floats:
        """(n, n)."""
        array = self.points.array
        if not self.measure:
            return array
        measured = self.measure.between(array, array)
        return np.asarray(np.minimum(measured, measured.T) * (1 - np.eye(len(array))))

    @property
    def ties(self) -> TieRule:
        return self.points.ties(self.distance)

    def central_rows(self, labels: Integers, clusters: int) -> Integers:
        """Each cluster's first member of those with the least total distance to the others, from 1; 0 for none."""
        totals = self.totals(labels, clusters)
        return np.where(np.isnan(totals).all(axis=0), 0, self.ties.first_nearest(totals.T))

    def totals(self, labels: Integers, clusters: int) -> Floats:
        """(n, k): each row's summed distances to the members of its own cluster, and NaN under the others."""
        is_member = labels[:, None] == np.arange(1, clusters + 1)
        return np.where(is_member, self.matrix @ is_member, np.nan)


def stored_pairs(settings: Settings, inputs: Inputs) -> Pairs:
    """Raises UnusableInput."""
    holds = Holds(settings.holds)
    measure = None if holds is Holds.DISTANCES else DISTANCES[settings.distance]
    if isinstance(measure, Gower):
        weights = stored_weights(inputs)
        is_category = np.isin(np.arange(settings.variables), settings.worded)
        measure = replace(measure, is_category=is_category.astype(float), shares=weights / weights.sum())
    if holds is not Holds.NUMBERS:
        inputs = Inputs(inputs, input_data=_CODINGS[holds](settings, inputs))
    points = stored_points(settings, inputs)
    if measure:
        inputs.require("input_data", points.by_row(measure.is_defined(points.array), 1)[:, None])
    return Pairs(holds=holds, points=points, measure=measure)


def expected_pairs(pairs: Pairs, inputs: Inputs | None = None) -> Expected:
    """With the inputs, it includes the one pair that is worked out."""
    points = pairs.points
    matrix = points.by_row(points.by_row(pairs.matrix).T)
    arrays = expected_points(points) if pairs.holds is Holds.NUMBERS else {"code": points.array}
    arrays |= {"distance": matrix, "whole_matrix": matrix}
    rows = [(inputs or Inputs()).number(f"input_pair_{side}") for side in "ab"]
    if all(row in range(1, len(matrix) + 1) for row in rows):
        arrays["pair_distance"] = np.array(matrix[int(rows[0]) - 1, int(rows[1]) - 1])
    return arrays


def expected_pair_answers(
    settings: Settings, inputs: Inputs, pairs: Pairs, labels: Integers, clusters: int, medoids: Integers | None = None
) -> Expected:
    """A cluster's centre is its medoid where those are given, counted from 1; or else its mean, where there is one."""
    points = pairs.points
    if pairs.holds is not Holds.NUMBERS:
        medoids = pairs.central_rows(labels, clusters) if medoids is None else medoids
        arrays = expected_without_centres(settings, inputs, points, labels, clusters, pairs.matrix)
        arrays |= _expected_profile(settings, inputs, pairs, labels)
    else:
        unknown = np.full((clusters, points.array.shape[1]), np.nan)
        centres = means(points.array, labels, unknown) if medoids is None else points.array[medoids - 1]
        arrays = expected_answers(settings, inputs, points, labels, centres, pairs.distance)
    if medoids is not None:
        to_medoid = pairs.matrix[np.arange(len(labels)), medoids[labels - 1] - 1]
        arrays["result_medoids"] = np.where(medoids > 0, medoids, np.nan)
        arrays["result_cost"] = np.array(to_medoid.sum())
        arrays["distance_to_medoid"] = to_medoid
    return arrays


def mates(codes: Floats, labels: Integers) -> Integers:
    """(n, c): how many rows of its own cluster have each row's category, itself included."""
    together = labels[:, None] == labels
    return np.column_stack([(together & (column[:, None] == column)).sum(axis=1) for column in codes.T])


def commonest(counts: Integers, labels: Integers, clusters: int) -> tuple[Integers, Floats]:
    """From those counts, (k, c) twice: the first row that has each cluster's commonest category, and its share."""
    own = np.array([counts * (labels == number)[:, None] for number in range(1, clusters + 1)])
    return own.argmax(axis=1) + 1, ratio(own.max(axis=1), sizes(labels, clusters)[:clusters, None])


def _expected_profile(settings: Settings, inputs: Inputs, pairs: Pairs, labels: Integers) -> Expected:
    if pairs.holds is Holds.DISTANCES:
        return {}
    codes = pairs.points.array
    worded = list(settings.worded)
    amounts = codes if pairs.holds is Holds.YES_NO else np.delete(inputs.numbers("input_data"), worded, axis=1)
    arrays = {"profile_mean": means(amounts, labels, np.full((settings.clusters, amounts.shape[1]), np.nan))}
    if worded:
        arrays["commonest_share"] = commonest(mates(codes[:, worded], labels), labels, settings.clusters)[1]
    return arrays


def comparable(text: str) -> str:
    """As LOWER(TRIM(…)) leaves a word."""
    return " ".join(filter(None, text.lower().split(" ")))


def comparable_cells(inputs: Inputs) -> np.ndarray:
    words = list(map(comparable, inputs.texts("input_data")))
    return np.array(words, dtype=object).reshape(inputs.cells("input_data").shape)


def _answer_codes(settings: Settings, inputs: Inputs) -> Floats:
    words = comparable_cells(inputs)
    is_yes, is_no = (
        np.isin(words, [word.lower() for word in inputs.texts(name)]) for name in ("input_yes", "input_no")
    )
    inputs.require("input_data", (is_yes | is_no) & inputs.filled("input_data"))
    return is_yes.astype(float)


def _mixed_codes(settings: Settings, inputs: Inputs) -> Floats:
    """A number goes from 0 to 1 over its range. A category's code is the first row that has it."""
    words = comparable_cells(inputs)
    numbers = inputs.numbers("input_data")
    is_category = np.isin(np.arange(settings.variables), settings.worded)
    inputs.require("input_data", np.where(is_category, words != "", ~np.isnan(numbers)))
    ranges = np.ptp(numbers, axis=0)
    codes = (numbers - numbers.min(axis=0)) / np.where(ranges > 0, ranges, 1)
    for variable in settings.worded:
        first_rows: dict[str, int] = {}
        codes[:, variable] = [first_rows.setdefault(word, row) for row, word in enumerate(words[:, variable], 1)]
    return np.asarray(codes)


def _given_matrix(settings: Settings, inputs: Inputs) -> Floats:
    """Each distance stands on either side of the diagonal, or the same on both."""
    numbers = inputs.numbers("input_data")
    is_filled = inputs.filled("input_data")
    matrix: Floats = np.fmax(numbers, numbers.T)
    is_sound = np.where(np.eye(len(numbers)), numbers == 0, (numbers == matrix) & (numbers >= 0))
    may_be_empty = is_filled.T | ~np.tri(len(numbers), dtype=bool)
    inputs.require("input_data", np.where(is_filled, is_sound, may_be_empty))
    return matrix


_CODINGS = {Holds.YES_NO: _answer_codes, Holds.MIXED: _mixed_codes, Holds.DISTANCES: _given_matrix}
