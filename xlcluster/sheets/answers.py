"""Every sheet that follows from a finished clustering, whichever method made it."""

from __future__ import annotations

from xlcluster.sheets.chart_data import Helpers
from xlcluster.sheets.classes import cross_table
from xlcluster.sheets.new_points import new_points_sheet
from xlcluster.sheets.profile import clusters_sheet
from xlcluster.sheets.profile_chart import profile_chart
from xlcluster.sheets.results import Results
from xlcluster.sheets.space import Space
from xlcluster.sheets.summary import Front, cluster_summary, open_summary
from xlcluster.sheets.variation import variation


def answer_sheets(helpers: Helpers, space: Space, results: Results, front: Front) -> None:
    draft = helpers.draft
    squares = variation(draft, space, results)
    errors, classes = cross_table(draft, space, results)
    clusters_sheet(draft, space, results, squares, profile_chart(helpers, space, results, squares.totals), classes)
    new_points_sheet(draft, space, results)
    silhouette = results.silhouette.overall if results.silhouette else None
    if silhouette:
        silhouette.name = "result_silhouette"
    figures = [space.data.row_count, squares.cluster_count, squares.sse, squares.explained, silhouette, errors]
    cluster_summary(draft, open_summary(draft, space, squares.totals, front), space, results, figures, front)
