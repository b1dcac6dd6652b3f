"""The mean silhouette of each run, over all the rows or over one sample of them."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, constant, numbering
from xlcluster.grid.items import Columns, Panel, Text
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.measures.quality import sample_rows
from xlcluster.workbook.answers.silhouette import FEW_ROWS, Compared, distance_matrix, silhouettes
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space

# One matrix serves every k. It has many more cells than batches do, so it pays only where distances are long.
_MOST_ROWS_FOR_MATRIX = 200
_MOST_VARIABLES_FOR_BATCHES = 10


def sampled_silhouettes(draft: Draft, space: Space, runs: Mapping[int, Block], sample_size: int) -> list[Block]:
    """`runs` hold each row's cluster, by their number of clusters."""
    settings = draft.settings
    sample = Axis("row", sample_size)
    indices = sample_rows(settings.rows, sample.size)
    rows = sample.labels = constant("row", (sample,), indices + 1)
    source = space.points
    formula = f"INDEX({source[:, ...]},{rows})"
    points = calc(source.title, (sample, space.data.variable), formula, source.values[indices], source.look)

    is_wide = settings.variables > _MOST_VARIABLES_FOR_BATCHES and sample.size <= _MOST_ROWS_FOR_MATRIX
    matrix = distance_matrix(points, EUCLIDEAN) if sample.size <= FEW_ROWS or is_wide else None
    compared = Compared(
        points=points,
        rows=np.arange(sample.size),
        row_used=None,
        distances=EUCLIDEAN.between(points.values, points.values),
        matrix=matrix,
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
