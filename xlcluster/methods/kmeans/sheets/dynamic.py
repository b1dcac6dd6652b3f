"""The dynamic layout: a column for each iteration, with room for more rows and clusters."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Columns
from xlcluster.methods.kmeans import MOST_ROWS_FOR_AUTOMATIC_START, KMeansSettings, reference
from xlcluster.methods.kmeans.sheets.farthest import add_farthest_first
from xlcluster.methods.kmeans.sheets.working import Working
from xlcluster.reference.lloyd import Iteration
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.space import Space, add_settings
from xlcluster.workbook.iterating.columns import IterationColumns
from xlcluster.workbook.iterating.start_inputs import starting_centroids


def add_iteration_columns(draft: Draft, settings: KMeansSettings, space: Space, clusters: Clusters) -> Working:
    is_automatic = settings.rows <= MOST_ROWS_FOR_AUTOMATIC_START
    start = _add_start(draft, space, clusters, is_automatic)
    if is_automatic:
        opening = f"{add_farthest_first(draft, settings, space, clusters, start)}"
    else:
        opening = space.to_scale(start)
    iterations = list(reference.iterations(settings, draft.inputs, space.reference))
    columns = IterationColumns(draft, space, clusters, distance_columns=settings.distance_columns)
    rounds = columns.declare(opening, iterations or [_nothing(settings)] * settings.iterations)
    columns.place(draft.page("iterations", "working"))
    return Working(settings=settings, space=space, clusters=clusters, start=start, rounds=rounds)


def _add_start(draft: Draft, space: Space, clusters: Clusters, is_automatic: bool) -> Block:
    """Adds the settings sheet."""
    in_use = clusters.in_use
    assert in_use
    given = starting_centroids(draft, space, clusters)
    allowed = [f"{in_use}=0", space.is_usable(given), *[f"COUNTA({given})=0"] * is_automatic]
    valid = calc("valid", in_use.axes, f"IF(OR({','.join(allowed)}),1,0)", 1)
    draft.checks.require("inputs", "has_clusters", f"SUM({in_use})>0", in_use.values.any())
    draft.checks.require("inputs", "start_centroids", f"MIN({valid})=1")
    table = Columns([clusters.numbers, clusters.names, given, in_use, valid])
    add_settings(draft, space, [*draft.section("start_automatic" if is_automatic else "start_typed"), table])
    return given


def _nothing(settings: KMeansSettings) -> Iteration:
    """An iteration of an empty template."""
    no_rows = np.zeros(0, dtype=np.int64)
    return Iteration(
        before=no_rows,
        centroids=np.full((settings.clusters, settings.variables), np.nan),
        distances=np.zeros((0, settings.clusters)),
        nearest=np.zeros(0),
        after=no_rows,
    )
