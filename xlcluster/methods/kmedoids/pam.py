"""The search for good medoids: Kaufman and Rousseeuw's PAM, and its swaps again from random starts.

Each function takes the (n, n) distances. Rows count from 0.
"""

from __future__ import annotations

import numpy as np

from xlcluster.measures.arrays import Floats, Integers

_WORTH_TAKING = 1e-10  # of the total distance; a smaller gain is rounding
_RESTART_WORK = 20_000_000  # rows² × clusters × restarts
_FEWEST_RESTARTS = 2
_MOST_RESTARTS = 30


def best_medoids(distances: Floats, clusters: int, random: np.random.Generator) -> Integers:
    """PAM's own, unless a restart ends at a smaller total distance."""
    best = swapped(distances, built(distances, clusters))
    for _ in range(int(np.clip(_RESTART_WORK // (distances.size * clusters), _FEWEST_RESTARTS, _MOST_RESTARTS))):
        found = swapped(distances, random_medoids(distances, clusters, random))
        if is_better(cost_of(distances, found), cost_of(distances, best)):
            best = found
    return np.sort(best)


def cost_of(distances: Floats, medoids: Integers) -> float:
    return float(distances[:, medoids].min(axis=1).sum())


def is_better(cost: float, than: float) -> bool:
    return cost < than * (1 - _WORTH_TAKING)


def distinct_rows(distances: Floats) -> Integers:
    """The rows that are some way from every row before them."""
    is_repeat = np.tril(distances <= 1e-12 * distances.max(), k=-1).any(axis=1)
    return np.flatnonzero(~is_repeat)


def random_medoids(distances: Floats, clusters: int, random: np.random.Generator) -> Integers:
    return random.choice(distinct_rows(distances), clusters, replace=False)


def built(distances: Floats, clusters: int) -> Integers:
    """PAM's first phase: each new medoid is the row that lowers the total distance most."""
    medoids: list[int] = []
    nearest = np.full((len(distances), 1), np.inf)
    for _ in range(clusters):
        costs = np.minimum(distances, nearest).sum(axis=0)
        costs[medoids] = np.inf
        medoids.append(int(costs.argmin()))
        nearest = np.minimum(nearest, distances[:, medoids[-1:]])
    return np.array(medoids)


def swapped(distances: Floats, start: Integers) -> Integers:
    """PAM's second phase: the best exchange of a medoid for another row, until none helps."""
    medoids = start.copy()
    while True:
        costs = _costs_after_swaps(distances, medoids)
        if not is_better(costs.min(), cost_of(distances, medoids)):
            return medoids
        cluster, row = np.unravel_index(costs.argmin(), costs.shape)
        medoids[cluster] = row


def _costs_after_swaps(distances: Floats, medoids: Integers) -> Floats:
    """(k, n). The new row serves whoever it is nearest; the others of the lost medoid go to their second nearest."""
    to_medoids = distances[:, medoids]
    first, second = np.sort(np.column_stack([to_medoids, np.full(len(distances), np.inf)]), axis=1).T[:2]
    if_kept = np.minimum(distances, first[:, None])
    if_lost = np.minimum(distances, second[:, None])
    is_member = to_medoids.argmin(axis=1) == np.arange(len(medoids))[:, None]
    return np.asarray(if_kept.sum(axis=0) + is_member @ (if_lost - if_kept))
