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
from xlcluster.measures.arrays import Integers, placed
from xlcluster.measures.distances import SQUARED
from xlcluster.workbook.draft import Draft

_LEEWAY = 1.001  # so that rounding never rules a cluster out


@dataclass(kw_only=True)
class NearClusters:
    flags: Block  # rows by clusters; a row's own cluster is always flagged
    columns: list[Block]
    items: list[Item]


def near_clusters(
    draft: Draft, points: Block, rows: Integers, labels: Block, *, ids: Block, is_compared: Block, flags: Sequence[Flag]
) -> NearClusters:
    """`rows` are those in use, and `flags` say where a row has a silhouette at all."""
    point, variable, cluster = points.rows, points.columns, ids.rows
    assert point and variable and cluster
    own = labels.integers[rows] * is_compared.values.any()
    array = points.values[rows]
    formula = f"AVERAGEIF({labels},{ids},{points})"
    known = arrays.means(array, own, np.zeros((cluster.size, variable.size)))
    means = calc("mean", (cluster, variable), formula, known, when=[is_compared], otherwise="0")
    squares = SQUARED.between(points.values, means.values)
    to_means = calc("squared_distance", (point, cluster), SQUARED.formula(points, means), squares)

    spreads = arrays.ratio(arrays.scatter(array, own, known).sum(axis=1), arrays.sizes(own, cluster.size))
    # Averaging `to_means` instead makes LibreOffice's threads see a circular reference in Recalculate Hard.
    formula = f"SUMPRODUCT(({labels}={ids})*({points}-{means})^2)/COUNTIF({labels},{ids})"
    variances = calc("variance", (None, cluster), formula, spreads, "reach", when=[is_compared], otherwise=f"{FAR:.0E}")
    numbers = echo(ids, (None, cluster))
    is_own = placed(own, rows, point.size)[:, None] == ids.array
    formula = f"SUMPRODUCT(MIN({to_means}+{variances}+({numbers}={labels})*{FAR:.0E}))*{_LEEWAY}"
    reach = calc(
        "reach", (point,), formula, (squares + variances.values + is_own * FAR).min(axis=1) * _LEEWAY, when=flags
    )
    formula = f"IF(OR({labels}={numbers},{to_means}<={reach}),1,0)"
    is_near = is_own | (squares <= reach.values)
    wanted = calc("could_be_nearest", to_means.axes, formula, is_near, when=[is_compared, *flags[1:]], otherwise="0")
    items: list[Item] = [
        draft.section("near_clusters"),
        Columns([echo(ids), means]),
        Columns([variances], headings={variances: numbers}),
    ]
    return NearClusters(flags=wanted, columns=[to_means, reach, wanted], items=items)
