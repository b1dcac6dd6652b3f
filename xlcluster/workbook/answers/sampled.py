"""The mean silhouette of each run, over all the rows or over one sample of them."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, constant, numbering
from xlcluster.grid.items import Columns, Panel, Text
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.measures.quality import sample_rows
from xlcluster.workbook.answers.distance_sums import Compared
from xlcluster.workbook.answers.silhouette import FEW_ROWS, distance_triangle, silhouettes
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space


def sampled_silhouettes(draft: Draft, space: Space, runs: Mapping[int, Block], sample_size: int) -> list[Block]:
    """`runs` hold each row's cluster, by their number of clusters."""
    settings = draft.settings
    sample = Axis("row", sample_size)
    indices = sample_rows(settings.rows, sample.size)
    rows = sample.labels = constant("row", (sample,), indices + 1)
    source = space.points
    variable = space.data.variable
    column = f"COLUMNS({space.data.headings[: variable + 1]})"
    # Each names its own row, and not the whole table, so that an edit leaves the other rows' distances as they are.
    formulas = [f"INDEX({source[index, :]},1,{column})" for index in indices.tolist()]
    points = calc(source.title, (sample, variable), formulas, source.values[indices], source.look)

    # A matrix has many more cells than batches do, and pays when it serves several runs.
    matrix = distance_triangle(points, EUCLIDEAN) if len(runs) > 1 or sample.size <= FEW_ROWS else None
    compared = Compared(
        points=points,
        rows=np.arange(sample.size),
        row_used=None,
        distances=EUCLIDEAN.between(points.values, points.values),
        matrix=matrix,
        is_large_euclidean=sample.size > FEW_ROWS,
    )
    page = draft.page("silhouettes", "machinery")
    page.add(draft.section("compared_rows"), Columns([rows, points, matrix]))
    means = []
    for count, run in runs.items():
        labels = calc("cluster", (sample,), f"INDEX({run},{rows})", run.array[indices], "cluster")
        found = silhouettes(draft, compared, labels, Axis("cluster", count))
        if len(runs) > 1:
            page.add(Text(draft.say("sheets.k.tab", number=count), "heading"))
        table = Columns([numbering("number", sample), labels, *found.columns])
        page.add_band(Panel([table]), Panel(found.items, 7))
        means.append(found.overall)
    return means
