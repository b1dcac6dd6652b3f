"""An exercise's questions on what the final centroids mean."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, calc, constant
from xlcluster.grid.items import Columns, Item
from xlcluster.measures.arrays import Floats
from xlcluster.measures.distances import SQUARED
from xlcluster.workbook.asking import exercise_page, own_random, question, questions, title
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.rules import first_by_ifs
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.iterating.history import Round

_CANDIDATES = 20
_CLEAR_LEAD = 2  # how many times as far, squared, the second nearest centroid should be


def add_centroid_questions(draft: Draft, space: Space, last: Round, distances: Block) -> None:
    """`distances` are those of the last round."""
    axes = (None, space.data.variable)
    typed = constant(title("new_row"), axes, _new_row(draft, space, last.centroids.values), "plain")
    point = typed
    if space.scaled:
        point = calc(title("new_row_scaled"), axes, space.to_scale(typed), space.reference.scaling.apply(typed.values))
    new_row: Item = Columns([typed, point if space.scaled else None])
    asked = [_cluster_of(space, point, last.centroids), _worst_fit(space, last.labels, distances)]
    exercise_page(draft, "questions", "working").add(new_row, questions(draft, asked), columns=8)


def _new_row(draft: Draft, space: Space, centroids: Floats) -> Floats:
    """(1, d): between two rows of the data, where the answer takes some working out but is no near tie."""
    scaling = space.reference.scaling
    random = own_random(draft)
    first, second = scaling.filled[random.integers(len(scaling.filled), size=(2, _CANDIDATES))]
    spreads = np.ptp(scaling.filled, axis=0)
    decimals = 1 - np.floor(np.log10(np.where(spreads > 0, spreads, 1e-9))).astype(int)
    between = first + random.uniform(0.2, 0.8, size=(_CANDIDATES, 1)) * (second - first)
    rows = np.array([[round(*each) for each in zip(row, decimals.tolist(), strict=True)] for row in between.tolist()])
    nearest, runner_up = np.sort(SQUARED.between(scaling.apply(rows), centroids), axis=1).T[:2]
    closeness = np.abs(nearest / runner_up - 1 / _CLEAR_LEAD)
    return np.asarray(rows[[closeness.argmin()]])


def _cluster_of(space: Space, point: Block, centroids: Block) -> Block:
    each = [SQUARED.formula(point, centroids[index]) for index in range(len(centroids.values))]
    formula = first_by_ifs(each, space.ties.squared_limit(f"MIN({','.join(each)})"))
    (answer,) = space.reference.ties(SQUARED).first_nearest(SQUARED.between(point.values, centroids.values))
    return question("new_row", formula, answer)


def _worst_fit(space: Space, labels: Block, distances: Block) -> Block:
    clusters = range(distances.values.shape[1])
    own = "+".join(f"({labels}={index + 1})*{distances[:, index]}" for index in clusters)
    formula = f"SUMPRODUCT(MATCH(1,(({own})*{space.ties.leeway}>=MAX({own}))*1,0))"
    values = distances.values[np.arange(len(distances.values)), labels.integers - 1]
    return question("worst_fit", formula, int((values * space.ties.leeway.value >= values.max()).argmax()) + 1)
