"""What a sequential workbook must show."""

from __future__ import annotations

from itertools import islice

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.format.inputs import Inputs
from xlcluster.measures.arrays import Integers
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.methods.sequential import ORDERS, SequentialSettings
from xlcluster.methods.sequential.passes import Pass, passes
from xlcluster.reference.answers import expected_answers
from xlcluster.reference.points import Expected, Points, expected_points, stored_points


def expected(settings: SequentialSettings, inputs: Inputs) -> Expected:
    points = stored_points(settings, inputs)
    arrays = expected_points(points)
    run = stored_passes(settings, inputs, points)
    for number, done in enumerate(run, 1):
        own = {
            "distance": done.distances,
            "cluster": done.after,
            "running_size": done.sizes,
            "centroid": done.centroids,
            "sse": done.sse,
            "converged": done.converged,
        }
        arrays |= {meaning(word, number): np.asarray(array, dtype=float) for word, array in own.items()}
        for cluster, path in enumerate(done.path.swapaxes(0, 1), 1):
            arrays[meaning("running_centroid", number, cluster)] = path
    last = run[-1]
    arrays["result_converged"] = np.array(float(last.converged))
    if last.converged:
        labels = last.after[turns(inputs, points)]
        arrays |= expected_answers(settings, inputs, points, labels, last.centroids)
    return arrays


def turns(inputs: Inputs, points: Points) -> Integers:
    """The row examined at each turn. Reversing is its own inverse, so this is also each row's turn."""
    return points.rows[::-1] if inputs.choice("input_order", ORDERS, ORDERS[0]) == "backwards" else points.rows


def stored_passes(settings: SequentialSettings, inputs: Inputs, points: Points) -> list[Pass]:
    """Each pass that the workbook has room for, with its rows in the order of their turns."""
    rows = inputs.whole_numbers("input_start", points.room) - 1
    inputs.require("input_start", (rows[:, None] == rows).sum(axis=1, keepdims=True) == 1)
    order = turns(inputs, points)
    return list(islice(passes(points.array[order], order[rows], points.ties(EUCLIDEAN)), settings.iterations))
