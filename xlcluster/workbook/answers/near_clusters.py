"""Which clusters could be a row's nearest on average, so that a silhouette need not measure the others.

A row's mean distance to a cluster is at least its distance to the cluster's mean. It is at most the root of that
distance squared plus the cluster's variance. So the result stays exact.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, Flag, calc, echo
from xlcluster.grid.items import Columns, Item
from xlcluster.limits import FAR
from xlcluster.measures import arrays
from xlcluster.measures.arrays import Booleans, Integers, placed
from xlcluster.measures.distances import SQUARED
from xlcluster.workbook.draft import Draft

_LEEWAY = 1.001  # so that rounding never rules a cluster out


@dataclass(kw_only=True)
class NearClusters:
    labels: Block
    to_means: Block  # squared, rows by clusters
    reach: Block  # for each row, the largest of those at which a cluster could be its nearest
    is_wanted: Booleans  # rows by clusters; a row's own cluster always is
    items: list[Item]

    def condition(self, number: object, to_mean: object) -> str:
        """Whether the row is measured against the cluster with that number, whose mean is that far off."""
        return f"OR({self.labels}={number},{to_mean}<={self.reach})"


def near_clusters(
    draft: Draft, points: Block, rows: Integers, labels: Block, *, ids: Block, is_compared: Block, flags: Sequence[Flag]
) -> NearClusters:
    """`rows` are those in use, and `flags` say where a row has a silhouette at all."""
    point, variable, cluster = points.rows, points.columns, ids.rows
    assert point and variable and cluster
    own = labels.integers[rows] * is_compared.values.any()
    array = points.values[rows]
    far = f"{FAR:.0E}"
    formula = f"AVERAGEIF({labels},{ids},{points})"
    known = arrays.means(array, own, np.zeros((cluster.size, variable.size)))
    means = calc("mean", (cluster, variable), formula, known, "reach", when=[is_compared], otherwise=far)
    squares = SQUARED.between(points.values, means.values)
    to_means = calc("squared_distance", (point, cluster), SQUARED.formula(points, means), squares, "reach")

    spreads = arrays.ratio(arrays.scatter(array, own, known).sum(axis=1), arrays.sizes(own, cluster.size))
    # Averaging `to_means` instead makes LibreOffice's threads see a circular reference in Recalculate Hard.
    formula = f"SUMPRODUCT(({labels}={ids})*({points}-{means})^2)/COUNTIF({labels},{ids})"
    variances = calc("variance", (None, cluster), formula, spreads, when=[is_compared], otherwise="0")
    numbers = echo(ids, (None, cluster))
    is_own = placed(own, rows, point.size)[:, None] == ids.array
    formula = f"SUMPRODUCT(MIN({to_means}+{variances}+({numbers}={labels})*{far}))*{_LEEWAY}"
    reach = calc(
        "reach", (point,), formula, (squares + variances.values + is_own * FAR).min(axis=1) * _LEEWAY, when=flags
    )
    items: list[Item] = [
        draft.section("near_clusters"),
        Columns([echo(ids), means]),
        Columns([variances], headings={variances: numbers}),
    ]
    is_wanted = is_own | (squares <= reach.values)
    return NearClusters(labels=labels, to_means=to_means, reach=reach, is_wanted=is_wanted, items=items)
