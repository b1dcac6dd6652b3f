"""The clusters sheet: what each cluster is like, and how far apart they are."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc
from xlcluster.grid.charts import Chart
from xlcluster.grid.items import Item, Table
from xlcluster.reference import geometry
from xlcluster.reference.quality import ratio
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.results import MOST_COMPARED, Results
from xlcluster.sheets.space import Space, fade_zeros
from xlcluster.sheets.variation import Variation


def clusters_sheet(
    draft: Draft, space: Space, results: Results, variation: Variation, chart: Chart, classes: list[Item]
) -> None:
    clusters, shown = results.clusters, (results.shown,)
    closest, typical, typical_name = _typical_members(space, results)
    profile = [
        results.sizes,
        results.original_centroids,
        variation.cluster_sse,
        _silhouettes(results),
        typical,
        typical_name,
    ]
    working = [results.shown, results.occupied, closest, results.centroids, variation.scatter]
    sheet = draft.sheet("clusters")
    draft.add(
        sheet,
        chart,
        *draft.section("profile"),
        Table([*clusters.headings(when=shown), *profile]),
        *classes,
        *_centroid_distances(draft, results),
        *variation.items,
        *draft.section("profile_working"),
        Table([*clusters.headings(when=shown), *working]),
    )
    fade_zeros(sheet, results.centroids, results.shown, results.occupied)


def _silhouettes(results: Results) -> Block | None:
    if not (found := results.silhouette):
        return None
    cluster = results.clusters.axis
    totals = geometry.sums(np.nan_to_num(found.scores.values), results.label_array, cluster.size)[:, 0]
    formula = f"AVERAGEIF({results.labels},{results.clusters.numbers},{found.scores})"
    return calc(
        "silhouette",
        (cluster,),
        formula,
        ratio(totals, results.sizes.array),
        "ratio",
        [found.defined, results.occupied],
    )


def _typical_members(space: Space, results: Results) -> tuple[Block, Block, Block | None]:
    """The row nearest each centroid. Of tied rows, as the two in a pair always are, the first."""
    cluster, ids, labels, distances = (
        results.clusters.axis,
        results.clusters.numbers,
        results.labels,
        results.distances,
    )
    flags, rules, centroids = [results.occupied], space.rules, results.centroids
    smallest = np.full(cluster.size + 1, np.inf)
    np.minimum.at(smallest, results.label_array, np.nan_to_num(distances.array))
    margin = rules.tolerance.rounding * np.sqrt((centroids.values**2).sum(axis=1))
    reach = smallest[1:] * (1 + rules.tolerance.relative) + margin
    formula = f"_xlfn.MINIFS({distances},{labels},{ids})*(1+{rules.relative})+{rules.rounding}*SQRT(SUMSQ({centroids}))"
    closest = calc("closest", (cluster,), formula, reach, "helper", flags)
    near = np.flatnonzero(distances.array <= reach[results.label_array - 1])
    rows = np.full(cluster.size + 1, len(results.label_array) - 1)
    np.minimum.at(rows, results.label_array[near], near)
    formula = f"SUMPRODUCT(MATCH(1,({labels}={ids})*({distances}<={closest}),0))"
    typical = calc("typical_row", (cluster,), formula, rows[1:] + 1, when=flags)
    if not (names := space.data.names):
        return closest, typical, None
    return (
        closest,
        typical,
        calc("typical_name", (cluster,), f'INDEX({names},{typical})&""', as_text(names.array[rows[1:]]), when=flags),
    )


def _centroid_distances(draft: Draft, results: Results) -> list[Item]:
    clusters, centroids = results.clusters, results.centroids
    down = clusters.axis.twin(min(clusters.axis.size, MOST_COMPARED))
    along, array = down.twin(), centroids.values[: down.size]
    distances = calc(
        "centroid_distance",
        (down, along),
        f"SQRT(SUMXMY2({centroids[down]},{centroids[along]}))",
        np.sqrt(geometry.squared_distances(array, array)),
        when=[results.shown[down], results.shown[along]],
    )
    return [
        *draft.section("centroid_distances", distances),
        Table([*clusters.headings(down, (results.shown,)), distances]),
    ]
