"""What the workbook that scores new rows must show."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.measures.arrays import Booleans, Floats
from xlcluster.measures.distances import DISTANCES, Gower
from xlcluster.measures.ties import TieRule
from xlcluster.methods.scoring import ScoringSettings
from xlcluster.methods.scoring.model import coded, filled
from xlcluster.reference.points import Expected
from xlcluster.reference.scoring import Rule, compared


@dataclass(frozen=True, kw_only=True)
class Working:
    """NaN wherever a row gets no further."""

    values: Floats  # (n, d): numbers and codes, with any gaps filled
    points: Floats  # (n, d)
    is_scored: Booleans  # (n,)
    distances: Floats  # (n, k)
    limits: Floats  # (n,)
    places: Floats  # (n,): of the nearest centre, among those listed


def expected(settings: ScoringSettings, inputs: Inputs) -> Expected:
    done = working(settings, inputs)
    numbers = inputs.numbers("input_cluster_numbers").ravel()
    return {
        "point": done.points,
        "distance": done.distances,
        "result_cluster": np.r_[np.nan, numbers][np.nan_to_num(done.places).astype(np.intp)],
        "result_unscored": np.array(float((~done.is_scored).sum())),
    }


def working(settings: ScoringSettings, inputs: Inputs) -> Working:
    rule = stored_rule(settings, inputs)
    values = _values(settings, inputs)
    places = rule.labels(values)
    points = rule.scaled(values)
    distances = np.full((len(values), len(rule.centres)), np.nan)
    distances[places > 0] = rule.distance.between(points[places > 0], rule.centres)
    return Working(
        values=values,
        points=points,
        is_scored=places > 0,
        distances=distances,
        limits=rule.ties.limit(distances.min(axis=1)),
        places=np.where(places > 0, places, np.nan),
    )


def stored_rule(settings: ScoringSettings, inputs: Inputs) -> Rule:
    """Raises UnusableInput."""
    distance = compared(DISTANCES[settings.distance])
    if isinstance(distance, Gower):
        is_category = np.isin(np.arange(len(settings.scored_columns)), settings.worded)
        shares = _numbers(inputs, "input_shares").ravel()
        distance = replace(distance, is_category=is_category.astype(float), shares=shares)
    spread = _numbers(inputs, "input_spread")
    inputs.require("input_spread", spread > 0)
    return Rule(
        logs=_numbers(inputs, "input_logs").ravel() == 1 if settings.logged else np.zeros(spread.size, dtype=bool),
        centre=_numbers(inputs, "input_centre").ravel(),
        spread=spread.ravel(),
        centres=_numbers(inputs, "input_centres"),
        distance=distance,
        ties=TieRule(leeway=_numbers(inputs, "input_leeway").item(), margin=_numbers(inputs, "input_margin").item()),
    )


def _numbers(inputs: Inputs, name: str) -> Floats:
    numbers = inputs.numbers(name)
    inputs.require(name, ~np.isnan(numbers))
    return numbers


def _values(settings: ScoringSettings, inputs: Inputs) -> Floats:
    names = [f"input_column_{column + 1}" for column in settings.scored_columns]
    values = np.hstack([inputs.numbers(name) for name in names])
    if settings.fills_gaps:
        has_text = np.array([list(map(bool, inputs.texts(name))) for name in names]).T & np.isnan(values)
        values = filled(values, has_text, _numbers(inputs, "input_fill").ravel())
    for variable in settings.worded:
        owners, codes = (_numbers(inputs, name).ravel() for name in ("input_code_variables", "input_codes"))
        listed = zip(owners, inputs.texts("input_code_words"), codes, strict=True)
        own = {word.lower(): code for owner, word, code in listed if owner == variable + 1}
        values[:, variable] = coded(inputs.texts(names[variable]), own, settings.holds)
    return values
