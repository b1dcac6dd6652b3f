"""The final clustering, written once for every method. Nothing here shows unless the working is sound."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, Flag, as_text, calc
from xlcluster.grid.items import Panel, Table, Text
from xlcluster.reference import geometry
from xlcluster.reference.geometry import Floats, Integers
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.silhouette import Silhouette, silhouette
from xlcluster.sheets.space import Space
from xlcluster.sheets.start import Clusters

MOST_COMPARED = 50  # clusters in tables that grow with their square or with rows times clusters


@dataclass
class Results:
    clusters: Clusters
    final: Block  # the working's own column, which sorting the results sheet cannot upset
    labels: Block
    label_array: Integers  # 0 for a row with no result
    row_numbers: Block
    distances: Block
    shown: Block  # flags: the clusters in use
    occupied: Block  # flags: those with a row in them
    sizes: Block
    centroids: Block  # scaled, and 0 where unused
    original_centroids: Block
    silhouette: Silhouette | None


def results_sheet(draft: Draft, space: Space, clusters: Clusters, final: Block, kept: Block | None) -> Results:
    """Closes the checks. `final` holds each row's cluster, and `kept` the centroids of empty clusters."""
    sheet, headings = draft.sheet("results"), space.data.row_headings()
    space.checks.watch(sheet, headings[0])
    space.checks.close_working()
    data, ok, cluster, ids, points = (space.data, space.checks.ok, clusters.axis, clusters.numbers, space.points)
    row_flags: list[Flag] = [ok, data.row_used]
    labels = calc("cluster", (data.point,), f"{final}", final.values, "cluster", row_flags, name="result_cluster")
    array = np.nan_to_num(labels.array).astype(np.int64)
    counts = geometry.sizes(array, cluster.size)

    in_use = f"{clusters.named or ok}"
    is_used = clusters.named.array if clusters.named else np.ones(cluster.size)
    shown = calc("cluster_used", (cluster,), in_use, is_used, "count", [ok], "0")
    sizes = calc("size", (cluster,), f"COUNTIF({final},{ids})", counts, when=[shown])
    occupied = calc("occupied", (cluster,), f"IF({sizes}>0,1,0)", counts > 0, when=[shown], otherwise="0")

    def averages(title: str, source: Block, fallback: str, values: Floats, otherwise: str) -> Block:
        formula = f"AVERAGEIF({final},{ids},{source})"
        formula = f"IF({sizes}=0,{fallback},{formula})" if kept else formula
        return calc(
            title, (cluster, data.variable), formula, values, when=[shown, data.variable_used], otherwise=otherwise
        )

    spare = kept.values if kept else np.zeros((cluster.size, data.variable.size))
    centroids = averages("scaled_centroid", points, f"{kept}", geometry.means(space.array, array, spare), "0")
    in_own_units = geometry.means(space.original_array, array, space.undo(spare))
    original = averages("centroid", space.original, space.unscaled(kept), in_own_units, '""')
    original.name = "result_centroids"

    offsets = np.sqrt(((space.array - centroids.values[array - 1]) ** 2).sum(axis=1))
    formula = f"SQRT(SUMPRODUCT(({ids}={labels})*({centroids}-{points})^2))"
    distances = calc("distance_to_centroid", (data.point,), formula, offsets, when=row_flags)
    names = as_text(clusters.names.array)[array - 1]
    cluster_names = calc(
        "cluster_name", (data.point,), f'INDEX({clusters.names},{labels})&""', names, when=row_flags, width=16
    )
    scores = silhouette(draft, space, ids, labels, array, sizes, occupied, MOST_COMPARED)

    table = Table([*headings, labels, cluster_names, distances, *(scores.columns if scores else [])], freeze=1)
    notes = scores.items if scores else [Text(draft.say("sheets.results.no_silhouettes"))]
    draft.add_band(sheet, Panel([table]), Panel([*draft.section("distance_to_centroid", distances), *notes], 6))
    return Results(
        clusters, final, labels, array, headings[0], distances, shown, occupied, sizes, centroids, original, scores
    )
