"""The chart of any iteration of the dynamic layout, with the way that each centroid came."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, Flag, across, calc, echo
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Facts, Table
from xlcluster.sheets.chart_data import Helpers
from xlcluster.sheets.history import History
from xlcluster.sheets.scatter import Scatter
from xlcluster.sheets.space import Space
from xlcluster.sheets.start import is_whole_number, picked


def replay(helpers: Helpers, space: Space, named: Block, scatter: Scatter, history: History) -> Chart:
    draft, rounds, cluster, steps = helpers.draft, history.rounds, scatter.cluster, history.iteration
    menu = draft.given("input_chart_iteration", "chart_iteration", (), np.nan, "count", choices=history.numbers[:])
    scatter.plotted.menus.append(menu)
    last = f"COUNT({history.numbers})"
    turn = picked(menu, steps.size) or steps.size
    chosen = calc("iteration", (), f"IF(ISNUMBER({menu}),IF({is_whole_number(menu, last)},{menu},{last}),{last})", turn)
    title = draft.say("charts.replay")
    formula = f"INDEX({across(rounds[0].labels, rounds[-1].labels)},{scatter.rows},{chosen})"
    series = scatter.rows_by_cluster(title, formula, rounds[turn - 1].labels.array)

    reached = calc("reached", (steps,), f"IF({history.numbers}<={chosen},1,0)", history.numbers.array <= turn)
    flags: list[Flag] = [space.live, named[cluster]]
    journey = np.stack([space.undo(done.centroids.values)[:, scatter.plotted.indices] for done in rounds])
    paths = []
    for side, number in enumerate(scatter.plotted.numbers):
        formulas = [scatter.plotted.unscaled(f"INDEX({done.centroids[cluster]},{number})", side) for done in rounds]
        paths.append(scatter.coordinates(side, (steps, cluster), formulas, journey[:, :, side], [*flags, reached]))
    helpers.add(draft.say("charts.paths"), Facts([chosen]), Table([echo(history.numbers), reached, *paths]))
    series += [
        Series(scatter.names[j], paths[0][:, j], paths[1][:, j], "path", j, in_legend=False)
        for j in range(cluster.size)
    ]
    return scatter.with_centroids(
        title, series, [f"INDEX({path},{chosen})" for path in paths], journey[turn - 1], flags
    )
