"""The chart of any iteration of the dynamic layout, with the way that each centroid came."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, Flag, across, calc, echo
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Columns, Facts
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.charts.scatter import Scatter
from xlcluster.workbook.inputs.clusters import Clusters, counts_up_to
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.iterating.history import History


def replay_chart(
    helpers: Helpers, space: Space, clusters: Clusters, scatter: Scatter, log: History
) -> tuple[Chart, Block]:
    """The chart, and the drop-down that picks its iteration. As written, it shows the one that converged."""
    draft = helpers.draft
    rounds = log.rounds
    cluster = scatter.cluster
    assert clusters.in_use
    menu = draft.given("input_chart_iteration", "chart_iteration", (), np.nan, "count", choices=log.numbers[:])
    last = f"COUNT({log.numbers})"
    # The spare iterations after it would only draw each path's last marker again.
    usual = f"IF({log.flags['converged']}=1,{log.converged_at},{last})"
    shown = int(log.converged_at.value) if log.flags["converged"].value else len(rounds)
    chosen = calc("iteration", (), f"IF({counts_up_to(menu, last)}=1,{menu},{usual})", shown)
    title = draft.say("charts.replay")
    formula = f"INDEX({across(rounds[0].labels, rounds[-1].labels)},{scatter.rows},{chosen})"
    series = scatter.rows_by_cluster(title, formula, rounds[shown - 1].labels.array)

    reached = calc("reached", (log.axis,), f"IF({log.numbers}<={chosen},1,0)", log.numbers.array <= shown)
    flags: list[Flag] = [draft.checks.ready, clusters.in_use[cluster]]
    centroids = np.stack([done.centroids.values for done in rounds])
    journey = np.stack([axis.of_centres(centroids) for axis in scatter.plotted], axis=-1)
    paths = []
    for side, axis in enumerate(scatter.plotted):
        formulas = [axis.of_centre(done.centroids[cluster]) for done in rounds]
        paths.append(scatter.coordinates(side, (log.axis, cluster), formulas, journey[:, :, side], [*flags, reached]))
    helpers.add(draft.say("charts.paths"), Facts([chosen]), Columns([echo(log.numbers), reached, *paths]))
    x, y = paths
    series += [
        Series(scatter.names[j], x[:, j], y[:, j], "path", cluster=j, in_legend=False) for j in range(cluster.size)
    ]
    ends = [f"INDEX({path},{chosen})" for path in paths]
    return scatter.with_centres(title, series, ends, journey[shown - 1], flags), menu
