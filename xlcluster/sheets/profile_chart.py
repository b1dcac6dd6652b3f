"""Each cluster's centroid, variable by variable, on one common scale."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import NOT_AVAILABLE, calc
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Table
from xlcluster.reference.quality import ratio
from xlcluster.sheets.chart_data import Helpers, legend_names
from xlcluster.sheets.results import Results
from xlcluster.sheets.space import Space
from xlcluster.sheets.variation import Totals


def profile_chart(helpers: Helpers, space: Space, results: Results, totals: Totals) -> Chart:
    say, data = helpers.draft.say, space.data
    cluster = results.clusters.axis.twin(helpers.draft.plan.clusters)
    deviation = np.sqrt(ratio(totals.total.array * (totals.total.array > totals.dust.array), data.row_count.value))
    scores = np.nan_to_num(ratio(results.centroids.values[: cluster.size] - totals.mean.array, deviation))
    score = f"({results.centroids[cluster]}-{totals.mean})/SQRT({totals.total}/{data.row_count})"
    formula = f"IF({totals.total}>{totals.dust},{score},0)"
    flags = [results.occupied[cluster], data.variable_used]
    heights = calc("standardised", (data.variable, cluster), formula, scores.T, "ratio", flags, NOT_AVAILABLE)
    variables, names = data.variable_names(), legend_names(results.clusters.names, cluster)
    helpers.add(say("charts.profile"), Table([names]), Table([variables, heights]))
    series = [Series(names[index], variables, heights[:, index], "line", index) for index in range(cluster.size)]
    return Chart(
        say("charts.profile"), "", say("blocks.standardised"), series, "categories", columns=9, rows=15, legend=True
    )
