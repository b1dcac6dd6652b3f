"""Each row's silhouette, and their mean."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.format.settings import Settings
from xlcluster.grid.blocks import EMPTY, Axis, Block, Flag, calc, numbering
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.measures import arrays, quality
from xlcluster.measures.arrays import Floats, placed
from xlcluster.measures.distances import Distance
from xlcluster.notation.patterns import Shape
from xlcluster.workbook.answers.distance_sums import Compared, by_batches, by_matrix
from xlcluster.workbook.answers.near_clusters import NearClusters, near_clusters
from xlcluster.workbook.draft import Draft

FEW_ROWS = 40
_FEWEST_TO_SKIP = 4  # clusters; with fewer, nearly all are near


@dataclass(kw_only=True)
class Silhouettes:
    scores: Block
    overall: Block
    defined: Block  # 1 when there are clusters to compare
    columns: list[Block]
    items: list[Item]


def has_silhouettes(settings: Settings) -> bool:
    return quality.has_every_silhouette(settings.rows, settings.variables, settings.clusters)


def distance_triangle(points: Block, distance: Distance) -> Block:
    """From each row to the rows before it."""
    assert points.rows
    other = points.rows.twin()
    values = distance.between(points.values, points.values)
    formula = distance.formula(points, points[other])
    return calc("distance", (points.rows, other), formula, values, shape=Shape(stairs=0))


def matrix_if_few(points: Block, distance: Distance) -> Block | None:
    return distance_triangle(points, distance) if len(points.values) <= FEW_ROWS else None


def silhouettes(draft: Draft, compared: Compared, labels: Block, cluster: Axis, has_labels: Flag = None) -> Silhouettes:
    """Defined when two or more clusters have rows, and every row is in one of those along `cluster`."""
    point = labels.rows
    assert point
    ids = numbering("cluster", cluster, "cluster")
    array = labels.integers[compared.rows]
    counts = arrays.sizes(array, cluster.size)[: cluster.size]
    is_defined = np.count_nonzero(counts) >= 2 and counts.sum() == len(array)
    array = array * is_defined
    # After a paste of cluster names, LibreOffice misses a change that comes through the labels alone.
    sizes = calc("size", (cluster,), f"COUNTIF({labels},{ids})", counts, when=[has_labels], otherwise="0")
    formula = f'IF(AND(COUNTIF({sizes},">0")>=2,SUM({sizes})=COUNT({labels})),1,0)'
    defined = calc("silhouette_defined", (), formula, bool(is_defined))
    is_compared = calc("compared", (cluster,), f"IF({sizes}>0,{defined},0)", (counts > 0) & is_defined)
    flags = [defined, compared.row_used]

    def find_near() -> NearClusters:
        return near_clusters(
            draft, compared.points, compared.rows, labels, ids=ids, is_compared=is_compared, flags=flags
        )

    if compared.matrix:
        near = find_near() if compared.is_large_euclidean and cluster.size >= _FEWEST_TO_SKIP else None
        totals = by_matrix(compared.matrix, labels, ids)
    else:
        near = find_near()
        totals = by_batches(draft, compared, labels, array, ids=ids, sizes=sizes, defined=defined, near=near)
    found = quality.silhouettes(compared.distances, array, cluster.size)

    def by_row(values: Floats) -> Floats:
        return placed(values, compared.rows, point.size)

    formula = f"{totals.formula}/MAX({sizes}-({labels}={ids}),1)"
    values = by_row(found.mean_distances)
    if near:
        formula = f"IF({near.condition(ids, near.to_means)},{formula},{EMPTY})"
        values = np.where(near.is_wanted, values, np.nan)
    means = calc("mean_distance", (point, cluster), formula, values, when=[is_compared, compared.row_used])
    own = calc("own_distance", (point,), f"INDEX({means},{labels})", by_row(found.own), when=flags)
    formula = f"IF({own}<=MIN({means}),SMALL({means},2),MIN({means}))"
    neighbour = calc("neighbour_distance", (point,), formula, by_row(found.neighbour), when=flags)
    larger = f"MAX({own},{neighbour})"
    formula = f"IF(OR(INDEX({sizes},{labels})=1,{larger}=0),0,({neighbour}-{own})/{larger})"
    scores = calc("silhouette", (point,), formula, by_row(found.scores), "ratio", when=flags)
    mean = found.scores.mean() if is_defined else np.nan
    overall = calc("silhouette", (), f"AVERAGE({scores})", mean, "ratio", when=[defined])
    items: list[Item] = [
        draft.section("silhouette", scores, means),
        Facts([overall, defined], 4),
        Columns([ids, sizes, is_compared]),
        near.items if near else None,
        totals.items,
    ]
    columns = [scores, own, neighbour, means, *([near.to_means, near.reach] if near else []), *totals.columns]
    return Silhouettes(scores=scores, overall=overall, defined=defined, columns=columns, items=items)
