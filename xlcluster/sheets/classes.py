"""Clusters against known classes."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, Block, as_text, calc
from xlcluster.grid.items import Facts, Item, Table
from xlcluster.reference import geometry
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.results import Results
from xlcluster.sheets.space import Space


def cross_table(draft: Draft, space: Space, results: Results) -> tuple[Block | None, list[Item]]:
    """The error count, and the section that works it out."""
    if not (classes := space.data.classes):
        return None, []
    cluster, ids, shown = results.clusters.axis, results.clusters.numbers, results.shown
    kind = Axis("class", draft.plan.classes)
    listed = kind.labels = draft.given("input_class_list", "class", (None, kind), "", "text")
    own, known = (
        np.array([name.lower() for name in as_text(block.array)], dtype=object) for block in (classes, listed)
    )
    counts = geometry.sums((own[:, None] == known).astype(float), results.label_array, cluster.size)
    # COUNTIFS would read * ? < > in a class's name as a pattern.
    formula = f'SUMPRODUCT(({results.final}={ids})*({classes}&""={listed}&""))'
    table = calc("rows_of_class", (cluster, kind), formula, counts, "count", [shown])
    wrong = np.nan_to_num(results.sizes.array) - counts.max(axis=1)
    misplaced = calc("class_errors", (cluster,), f"{results.sizes}-MAX({table})", wrong, "count", [shown])
    errors = calc(
        "class_errors", (), f"SUM({misplaced})", wrong.sum(), "count", [space.checks.ok], name="result_errors"
    )
    headings = results.clusters.headings(when=(shown,))
    return errors, [
        *draft.section("classes"),
        Table([*headings, table, misplaced], headings={table: listed}),
        Facts([errors]),
    ]
