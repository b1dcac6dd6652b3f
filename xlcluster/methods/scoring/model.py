"""All that a finished clustering fixes for new rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.format.settings import Settings
from xlcluster.language import InputError, Language
from xlcluster.measures.arrays import Booleans, Floats, Integers
from xlcluster.measures.distances import DISTANCES
from xlcluster.reference.pairs import comparable, comparable_cells, stored_pairs
from xlcluster.reference.points import Expected, stored_points
from xlcluster.reference.scoring import Rule, rule_of
from xlcluster.table import Holds

Codes = Mapping[int, Mapping[str, float]]  # for each variable that holds words, the number of each comparable word


@dataclass(frozen=True, kw_only=True)
class Model:
    settings: Settings
    variables: list[str]
    cluster_names: list[str]
    rule: Rule
    known: Floats  # (n, d): the rows that were clustered, in original units
    codes: Codes = field(default_factory=dict)


def model_of(settings: Settings, inputs: Inputs, expected: Expected) -> Model:
    """`expected` is the method's reference for those inputs."""
    if settings.holds == Holds.DISTANCES:
        raise InputError("assigning.only_distances")
    if "result_cluster" not in expected:
        has_run = "result_converged" in expected
        raise InputError("assigning.not_converged" if has_run else "assigning.no_single_result")
    if settings.has_means:
        points = stored_points(settings, inputs)
        rule = rule_of(points, expected["centre"], DISTANCES[settings.distance])
        codes: Codes = {}
    else:
        pairs = stored_pairs(settings, inputs)
        points = pairs.points
        medoids = np.nan_to_num(expected["result_medoids"]).astype(np.intp)
        centres = np.where(medoids[:, None] > 0, points.array[medoids - 1], np.nan)
        rule = rule_of(points, centres, pairs.distance)
        if settings.holds == Holds.YES_NO:
            rule, codes = _for_answers(rule, inputs)
        else:
            rule, codes = _for_categories(rule, inputs, settings.worded, medoids[medoids > 0] - 1)

    say = Language(settings.language)
    headings = _named(inputs, "input_variables", settings.variables, say, "live.variable")
    return Model(
        settings=settings,
        variables=list(compress(headings, points.wanted)),
        cluster_names=_named(inputs, "input_clusters", len(rule.centres), say, "live.cluster"),
        rule=rule,
        known=points.scaling.filled[:, points.wanted] if settings.has_means else inputs.numbers("input_data"),
        codes=codes,
    )


def coded(words: Sequence[str], codes: Mapping[str, float], holds: str) -> Floats:
    """A category that no centre has is 0, and so differs from all. An unknown answer is NaN, as a gap is."""
    unknown = np.nan if holds == Holds.YES_NO else 0
    numbers = {word: codes.get(comparable(word), unknown) if comparable(word) else np.nan for word in set(words)}
    return np.array([numbers[word] for word in words], dtype=float)


def filled(values: Floats, is_unreadable: Booleans, means: Floats) -> Floats:
    """A row with no number at all is never filled in, and neither is a cell that holds something else."""
    has_number = ~np.isnan(values).all(axis=1, keepdims=True)
    return np.where(np.isnan(values) & ~is_unreadable & has_number, means, values)


def _named(inputs: Inputs, name: str, count: int, say: Language, usual: str) -> list[str]:
    """As typed, or else by number."""
    typed = [*(inputs.texts(name) if name in inputs else ()), *[""] * count]
    return [typed[index] if typed[index].strip() else say(usual, number=index + 1) for index in range(count)]


def _for_answers(rule: Rule, inputs: Inputs) -> tuple[Rule, Codes]:
    """No is coded 1 and yes 2, since 0 is for a word that is not known. Scaling then subtracts the 1."""
    numbered = ((1.0, "input_no"), (2.0, "input_yes"))
    answers = {word.lower(): code for code, name in numbered for word in inputs.texts(name) if word}
    return replace(rule, centre=rule.centre + 1), dict.fromkeys(range(len(rule.centre)), answers)


def _for_categories(rule: Rule, inputs: Inputs, worded: Sequence[int], rows: Integers) -> tuple[Rule, Codes]:
    """Numbers go from 0 to 1 over the range that they had. Only the categories of the centres' rows need a code."""
    numbers = np.nan_to_num(inputs.numbers("input_data"))
    numbers[:, list(worded)] = 0
    ranges = np.ptp(numbers, axis=0)
    words = comparable_cells(inputs)[rows]
    centres = rule.centres[~np.isnan(rule.centres).any(axis=1)]
    codes = {at: dict(zip(words[:, at].tolist(), centres[:, at].tolist(), strict=True)) for at in worded}
    return replace(rule, centre=numbers.min(axis=0), spread=np.where(ranges > 0, ranges, 1)), codes
