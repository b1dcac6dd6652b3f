"""The start of the step-by-step layout: a row or a centroid for each cluster, or a cluster for each row."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Columns, Item
from xlcluster.methods.kmeans import KMeansSettings
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.data import RowInput
from xlcluster.workbook.inputs.space import Space, add_settings
from xlcluster.workbook.iterating.start_inputs import check_centroids, starting_centroids, starting_rows


@dataclass(kw_only=True)
class FirstClusters:
    given: Block
    centroids: Block | None  # where those are given: on the points' scale
    formula: str  # of each row's cluster before the first iteration; empty for a start from centroids
    has_one_row_each: bool


def row_input(settings: KMeansSettings) -> RowInput | None:
    """A start that belongs to the rows stands beside them, so that sorting them does not change it."""
    return {
        "partition": RowInput("input_start", "start_cluster", "count"),
        "rows": RowInput("input_row_ids", "row_id", "count"),
    }.get(settings.start)


def add_start(draft: Draft, settings: KMeansSettings, space: Space, clusters: Clusters) -> FirstClusters:
    """Adds the settings sheet."""
    own = space.data.row_input
    columns = [clusters.numbers, clusters.names]
    centroids = None
    scaling: list[Item] = []
    if own is None:
        centroids = given = starting_centroids(draft, space, clusters)
        check_centroids(draft, given)
        columns.append(given)
        if space.scaled:
            values = space.reference.scaling.apply(given.values)
            centroids = calc("scaled_centroid", given.axes, space.to_scale(given), values)
            scaling = [*draft.section("start_scaled", centroids), Columns([*clusters.headings(), centroids])]
        formula = ""
    elif settings.start == "rows":
        given, valid = starting_rows(draft, clusters, own)
        columns += [given, valid]
        formula = f"IFERROR(MATCH({own},{given},0),0)"
    else:
        given = own
        counted = "+".join(f"COUNTIF({own},{clusters.numbers[index]})" for index in range(clusters.axis.size))
        draft.checks.require("inputs", "start_partition", f"{counted}=ROWS({own})")
        formula = f"{own}"
    add_settings(draft, space, [*draft.section(f"start_{settings.start}"), Columns(columns), scaling])
    return FirstClusters(given=given, centroids=centroids, formula=formula, has_one_row_each=settings.start == "rows")
