"""What a k-medoids workbook must show. Rows count from 1, as on its sheets."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.format.inputs import Inputs
from xlcluster.measures.arrays import Floats, Integers
from xlcluster.methods.kmedoids import KMedoidsSettings
from xlcluster.reference.pairs import Pairs, expected_pair_answers, expected_pairs, stored_pairs
from xlcluster.reference.points import Expected


@dataclass(frozen=True, kw_only=True)
class Iteration:
    medoids: Integers  # (k,)
    distances: Floats  # (n, k)
    labels: Integers  # (n,)
    totals: Floats  # (n, k): NaN but under a row's own cluster
    new_medoids: Integers

    @property
    def nearest(self) -> Floats:
        return np.asarray(self.distances.min(axis=1))

    @property
    def least_totals(self) -> Floats:
        """0 for an empty cluster, as MIN gives."""
        return np.asarray(np.nan_to_num(np.fmin.reduce(self.totals)))

    @property
    def cost(self) -> float:
        return float(self.nearest.sum())

    @property
    def converged(self) -> bool:
        return bool((self.medoids == self.new_medoids).all())


def iterate(pairs: Pairs, medoids: Integers) -> Iterator[Iteration]:
    """Without end. A tie only ever moves a medoid to an earlier row, so it cannot keep the run going."""
    clusters = len(medoids)
    while True:
        distances = pairs.matrix[:, medoids - 1]
        labels = pairs.ties.first_nearest(distances)
        if pairs.measure is None:
            # In a matrix, unlike items may be 0 apart. A medoid that left its cluster could then raise the cost.
            labels[medoids - 1] = np.arange(1, clusters + 1)
        totals = pairs.totals(labels, clusters)
        central = pairs.central_rows(labels, clusters)
        new_medoids = np.where(central == 0, medoids, central)
        yield Iteration(medoids=medoids, distances=distances, labels=labels, totals=totals, new_medoids=new_medoids)
        medoids = new_medoids


def run(pairs: Pairs, medoids: Integers, most: int) -> list[Iteration]:
    """Up to the first iteration that changes no medoid."""
    done = []
    for iteration in islice(iterate(pairs, medoids), most):
        done.append(iteration)
        if iteration.converged:
            break
    return done


def iterations(settings: KMedoidsSettings, inputs: Inputs, pairs: Pairs) -> list[Iteration]:
    """Each that the workbook has a sheet for. Raises UnusableInput."""
    given = inputs.numbers("input_start")
    ids = inputs.numbers("input_row_ids").ravel() if "input_row_ids" in inputs else np.arange(1, settings.rows + 1)
    is_named = given == ids
    inputs.require("input_start", ((is_named.sum(axis=1) == 1) & ((given == given.T).sum(axis=1) == 1))[:, None])
    return list(islice(iterate(pairs, is_named.argmax(axis=1) + 1), settings.iterations))


def expected(settings: KMedoidsSettings, inputs: Inputs) -> Expected:
    pairs = stored_pairs(settings, inputs)
    arrays = expected_pairs(pairs, inputs)
    done = iterations(settings, inputs, pairs)
    for number, iteration in enumerate(done, 1):
        arrays |= _expected_iteration(iteration, number)
    last = done[-1]
    arrays["result_converged"] = np.array(float(last.converged))
    if last.converged:
        arrays |= expected_pair_answers(settings, inputs, pairs, last.labels, len(last.medoids), last.medoids)
    return arrays


def _expected_iteration(iteration: Iteration, number: int) -> Expected:
    arrays = {
        "medoid": iteration.medoids,
        "distance": iteration.distances,
        "nearest": iteration.nearest,
        "cluster": iteration.labels,
        "total_distance": iteration.totals,
        "new_medoid": iteration.new_medoids,
        "cost": iteration.cost,
        "converged": iteration.converged,
    }
    return {meaning(word, number): np.asarray(array, dtype=float) for word, array in arrays.items()}
