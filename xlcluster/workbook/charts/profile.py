"""Each cluster's centre, variable by variable, on one common scale."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import NOT_AVAILABLE, calc
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Columns
from xlcluster.measures.arrays import ratio
from xlcluster.workbook.answers.membership import Centres, Membership
from xlcluster.workbook.answers.variation import Totals
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.inputs.space import Space


def profile_chart(helpers: Helpers, space: Space, members: Membership, centres: Centres, totals: Totals) -> Chart:
    say = helpers.draft.say
    data = space.data
    cluster = members.clusters.axis.twin(helpers.draft.settings.clusters)
    deviation = np.sqrt(ratio(totals.total.array, data.row_count.value))
    scores = np.nan_to_num(ratio(centres.scaled.values[: cluster.size] - totals.mean.array, deviation))
    score = f"({centres.scaled[cluster]}-{totals.mean})/SQRT({totals.total}/{data.row_count})"
    heights = calc(
        "standardised",
        (data.variable, cluster),
        f"IF({totals.total}>0,{score},0)",
        scores.T,
        "ratio",
        when=[members.occupied[cluster], data.variable_used],
        otherwise=NOT_AVAILABLE,
    )
    variables = data.variable_names()
    names = helpers.series_names(members.clusters, cluster)
    helpers.add(say("charts.profile"), Columns([names]), Columns([variables, heights]))
    # A legend would list the spare clusters too, so there each line carries its own name.
    has_spare = members.clusters.in_use is not None
    series = [
        Series(names[index], variables, heights[:, index], "line", cluster=index, label="above" if has_spare else "")
        for index in range(cluster.size)
    ]
    return Chart(
        say("charts.profile"),
        series,
        y_title=say("blocks.standardised"),
        kind="categories",
        columns=9,
        rows=15,
        legend=not has_spare,
    )
