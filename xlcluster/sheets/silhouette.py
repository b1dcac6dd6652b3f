"""Silhouettes, with no matrix of all distances."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Facts, Item
from xlcluster.limits import MAX_SILHOUETTE_ROWS, MAX_SILHOUETTE_VARIABLES, MAX_SILHOUETTE_WORK
from xlcluster.reference.geometry import Integers
from xlcluster.reference.quality import silhouettes
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.plan import Plan
from xlcluster.sheets.space import Space


@dataclass
class Silhouette:
    scores: Block
    overall: Block
    defined: Block  # 1 when there are clusters to compare
    columns: list[Block]
    items: list[Item]


def has_silhouettes(plan: Plan) -> bool:
    clusters = sum(range(2, plan.clusters + 1)) if plan.method == "choose-k" else plan.clusters
    work = plan.rows**2 * plan.variables * clusters
    return (
        plan.rows <= MAX_SILHOUETTE_ROWS and plan.variables <= MAX_SILHOUETTE_VARIABLES and work <= MAX_SILHOUETTE_WORK
    )


def silhouette(
    draft: Draft, space: Space, ids: Block, labels: Block, array: Integers, sizes: Block, occupied: Block, most: int
) -> Silhouette | None:
    """Defined when two or more clusters are occupied, none of them past the first `most`."""
    if not has_silhouettes(draft.plan):
        return None
    assert ids.rows
    point, points, cluster = space.data.point, space.points, ids.rows.twin(min(ids.rows.size, most))
    is_defined = occupied.values.sum() >= 2 and not occupied.array[cluster.size :].any()
    formula = f"IF(AND(SUM({occupied})>=2,SUM({occupied[: cluster.size]})=SUM({occupied})),1,0)"
    defined = calc("silhouette_defined", (), formula, bool(is_defined))
    found = silhouettes(space.array, array * is_defined, cluster.size)
    flags = [defined, space.data.row_used]

    squares = "+".join(f"({points[:, index]}-{points[..., index]})^2" for index in range(space.data.variable.size))
    total = f"SUMPRODUCT(({labels[:]}={ids[cluster]})*({squares})^0.5)"
    formula = f"{total}/MAX({sizes[cluster]}-({labels}={ids[cluster]}),1)"
    means = calc(
        "mean_distance", (point, cluster), formula, found.mean_distances, "helper", [*flags, occupied[cluster]]
    )
    own = calc("own_distance", (point,), f"INDEX({means},{labels})", found.own, "helper", flags)
    formula = f"IF({own}<=MIN({means}),SMALL({means},2),MIN({means}))"
    neighbour = calc("neighbour_distance", (point,), formula, np.nan_to_num(found.neighbour, posinf=0), "helper", flags)
    larger = f"MAX({own},{neighbour})"
    formula = f"IF(OR(INDEX({sizes},{labels})=1,{larger}=0),0,({neighbour}-{own})/{larger})"
    scores = calc("silhouette", (point,), formula, found.scores, "ratio", flags)
    mean = np.nanmean(scores.values) if is_defined else np.nan
    overall = calc("silhouette", (), f"AVERAGE({scores})", mean, "ratio", [defined])
    items: list[Item] = [*draft.section("silhouette", scores, means), Facts([overall, defined], 4)]
    return Silhouette(scores, overall, defined, [scores, own, neighbour, means], items)
