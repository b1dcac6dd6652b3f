"""Which rows each cluster holds, and where its centre is. Nothing here shows unless the working is sound."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.measures import arrays
from xlcluster.measures.arrays import Integers
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class Membership:
    clusters: Clusters
    final: Block  # the working's own column of clusters, which sorting the results sheet cannot upset
    labels: Block  # its copy on the results sheet
    array: Integers  # for the rows in use; all 0 while there is no result
    shown: Block  # flags: the clusters in use
    occupied: Block  # flags: those with a row in them
    sizes: Block


@dataclass(kw_only=True)
class Centres:
    """What stands for each cluster. The method says what that is."""

    scaled: Block  # 0 for a cluster or a variable that is not in use
    original: Block
    means: Block  # scaled, for the sums of squares; the same block where the centres are means
    headings: Sequence[Block] = ()  # columns that say which row each centre is, where it is one


def membership(draft: Draft, space: Space, clusters: Clusters, final: Block) -> Membership:
    """Call it after the last check of the working."""
    ok, cluster = draft.checks.ok, clusters.axis
    flags = [ok, space.data.row_used]
    labels = calc("cluster", final.axes, f"{final}", final.values, "cluster", when=flags, name="result_cluster")
    array = labels.integers[space.reference.rows]
    counts = arrays.sizes(array, cluster.size)
    in_use = clusters.in_use or ok
    shown = calc("cluster_used", (cluster,), f"{in_use}", in_use.array, "count", when=[ok], otherwise="0")
    sizes = calc("size", (cluster,), f"COUNTIF({final},{clusters.numbers})", counts, when=[shown], meaning="size")
    occupied = calc("occupied", (cluster,), f"IF({sizes}>0,1,0)", counts > 0, when=[shown], otherwise="0")
    return Membership(
        clusters=clusters, final=final, labels=labels, array=array, shown=shown, occupied=occupied, sizes=sizes
    )


def mean_centres(space: Space, members: Membership, kept: Block | None = None) -> Centres:
    """Each cluster's mean. `kept` has the scaled centres of clusters that may be empty."""
    data, scaling = space.data, space.reference.scaling
    axes = (members.clusters.axis, data.variable)
    flags = [members.shown, data.variable_used]

    def average(source: Block, fallback: object) -> str:
        formula = f"AVERAGEIF({members.final},{members.clusters.numbers},{source})"
        return f"IF({members.sizes}=0,{fallback},{formula})" if kept else formula

    spare = kept.values if kept else np.zeros((axes[0].size, axes[1].size))
    means = arrays.means(space.reference.array, members.array, spare)
    scaled = calc(space.title("centroid"), axes, average(space.points, kept), means, when=flags, otherwise="0")
    means = arrays.means(scaling.filled, members.array, scaling.undo(spare))
    formula = average(space.original, space.to_original(kept))
    if space.scaled and space.scaled.transforms.logs:
        # The centre of the logarithms, brought back. It lies below the cluster's plain mean.
        means = scaling.undo(scaled.values)
        formula = space.to_original(scaled)
    original = calc("centroid", axes, formula, means, when=flags, name="result_centroids")
    return Centres(scaled=scaled, original=original, means=scaled)
