"""A sheet for typing new points, which joins each to its nearest final centroid."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, as_text, calc, numbering
from xlcluster.grid.items import Table
from xlcluster.reference import geometry
from xlcluster.sheets.draft import Draft, filled, numbers
from xlcluster.sheets.results import Results
from xlcluster.sheets.rules import first_within
from xlcluster.sheets.space import Space, fade_zeros

_ROWS = 20


def new_points_sheet(draft: Draft, space: Space, results: Results) -> None:
    data, ok, clusters = space.data, space.checks.ok, results.clusters
    new, variable, cluster, in_use = Axis("point", _ROWS), data.variable, clusters.axis, data.variable_used
    given = draft.given("input_new", "new_point", (new, variable), np.nan)
    condition, is_complete = data.complete(given)
    usable = calc("new_usable", (new,), f"IF({condition},1,0)", is_complete, when=[ok], otherwise="0")
    array = np.nan_to_num(space.apply(numbers(given)))
    points = calc("scaled", given.axes, space.scaled(given), array, when=[usable, in_use], otherwise="0")
    squared = geometry.squared_distances(points.values, results.centroids.values)
    formula = f"SUMXMY2({points},{results.centroids})"
    distances = calc("squared_distance", (new, cluster), formula, squared, when=[usable, results.shown])
    reachable = np.nan_to_num(distances.values, nan=np.inf)
    limits = space.rules.tolerance.limit(np.nan_to_num(reachable.min(axis=1), posinf=0), points.values)
    limit = calc("limit", (new,), space.rules.limit(f"MIN({distances})", points), limits, "helper", [usable])
    joined = geometry.first_within(reachable, limits)
    labels = calc(
        "cluster", (new,), first_within(distances, limit, cluster), joined, "cluster", [usable], name="result_new"
    )

    problem = f"IF({ok}=1,{draft.text('incomplete')},{draft.text('no_result')})"
    formula = f'IF({usable}=1,INDEX({clusters.names},{labels})&"",IF(COUNTA({given})=0,"",{problem}))'
    words = np.where(filled(given).any(axis=1), draft.say("live.incomplete" if ok.value else "live.no_result"), "")
    words = np.where(usable.array == 1, as_text(clusters.names.array)[joined - 1], words)
    names = calc("cluster_name", (new,), formula, words, width=22)
    sheet = draft.sheet("new_points")
    draft.add(
        sheet,
        Table([numbering("number", new), given, labels, names], freeze=1),
        *draft.section("new_working", points, distances),
        Table([numbering("number", new), usable, points, distances, limit]),
    )
    fade_zeros(sheet, usable, points)
