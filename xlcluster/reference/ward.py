"""Ward's clusters, quickly and without the tree, for starting k-means."""

from __future__ import annotations

import numpy as np

from xlcluster.measures.arrays import Floats, Integers


def ward_labels(points: Floats, clusters: int) -> Integers:
    """(n, d) to each row's cluster. The clusters are numbered from 1 in the order of their first rows."""
    costs, pairs = _merges(points)
    groups = np.arange(len(points))
    for pair in pairs[np.argsort(costs, kind="stable")[: len(points) - clusters]]:
        first, second = np.sort(groups[pair])
        groups[groups == second] = first
    labels: Integers = np.unique(groups, return_inverse=True)[1] + 1
    return labels


def _merges(points: Floats) -> tuple[Floats, Integers]:
    """What each merge adds to the SSE, and a row from each of its two groups. They come in no useful order.

    A chain goes from each group to its nearest, until two are nearest to each other. Ward's linkage would
    merge those two sooner or later, so no matrix of distances is needed.
    """
    means = points.T.copy()  # a column for each group that stands
    sizes = np.ones(len(points))
    rows = np.arange(len(points))
    costs = []
    pairs = []
    chain: list[int] = []
    while len(rows) > 1:
        chain = chain or [0]
        tip = chain[-1]
        differences = means - means[:, tip, None]
        added = np.einsum("dn,dn->n", differences, differences) * (sizes * sizes[tip] / (sizes + sizes[tip]))
        added[tip] = np.inf
        # On a tie the chain turns back, or it could go round for ever.
        if len(chain) == 1 or added.min() < added[chain[-2]]:
            chain.append(int(added.argmin()))
            continue
        kept, gone = sorted(chain[-2:])
        costs.append(added[chain[-2]])
        pairs.append(rows[[kept, gone]])
        sizes[kept] += sizes[gone]
        means[:, kept] += (means[:, gone] - means[:, kept]) * (sizes[gone] / sizes[kept])

        # The last group fills the gap.
        last = len(rows) - 1
        for array in (means, sizes, rows):
            array[..., gone] = array[..., last]
        means, sizes, rows = means[:, :last], sizes[:last], rows[:last]
        chain = [gone if group == last else group for group in chain[:-2]]
    return np.array(costs), np.array(pairs, dtype=np.intp).reshape(-1, 2)
