"""Noticing a row of the data that was cut and pasted, in a workbook with no scaled sheet.

A reference to one row follows it, and a reference to a whole column does not. So the same SSE is found both ways.
"""

from __future__ import annotations

from xlcluster.grid.blocks import Block, calc, echo
from xlcluster.grid.items import Columns
from xlcluster.measures import arrays
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space

_DRIFT_ALLOWED = 1e-9  # of the SSE


def is_same_sse(space: Space, by_rows: object, by_columns: object) -> str:
    allowed = f"{_DRIFT_ALLOWED:.0E}*{by_columns}+{space.data.row_count}*{space.ties.squared_margin}"
    return f"ABS({by_rows}-{by_columns})<={allowed}"


def check_round(draft: Draft, space: Space, *, ids: Block, labels: Block, centroids: Block, sse: Block) -> None:
    """For a workbook with no answer sheets. `sse` is the sum of each row's distance in that round."""
    formula = f"SUMPRODUCT(({labels}={ids})*({space.points}-{centroids})^2)"
    squares = arrays.scatter(space.reference.array, labels.integers, centroids.values)
    by_cluster = calc("sse", ids.axes, formula, squares.sum(axis=1))
    draft.checks.require("working", "in_step", is_same_sse(space, sse, f"SUM({by_cluster})"))
    draft.checks.extra += [*draft.section("sse_again"), Columns([echo(ids), by_cluster])]
