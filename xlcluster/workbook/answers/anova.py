"""The analysis of variance of each variable. It only describes, since the clusters were chosen to differ."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.measures import tails
from xlcluster.measures.arrays import ratio
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space


def analysis_of_variance(
    draft: Draft, space: Space, *, within: Block, between: Block, total: Block, clusters: Block
) -> list[Item]:
    """From each variable's sums of squares, and the number of clusters."""
    data = space.data
    ok = draft.checks.ok
    flags = [ok, data.variable_used]
    rows = data.row_count
    between_freedom = calc("between_freedom", (), f"{clusters}-1", clusters.value - 1, "count", when=[ok])
    within_freedom = calc("within_freedom", (), f"{rows}-{clusters}", rows.value - clusters.value, "count", when=[ok])

    def mean_square(title: str, squares: Block, freedom: Block) -> Block:
        formula = f'IF({freedom}>0,{squares}/{freedom},"")'
        return calc(title, squares.axes, formula, ratio(squares.values, freedom.value), when=flags)

    between_mean = mean_square("between_mean_square", between, between_freedom)
    within_mean = mean_square("within_mean_square", within, within_freedom)
    # Clusters whose rows are all alike leave only rounding to divide by.
    has_ratio = f"AND({between_freedom}*{within_freedom}>0,{total}>0,{within}>{total}*{space.ties.relative}^2)"
    is_real = (total.array > 0) & (within.array > total.array * space.reference.relative**2)
    ratios = ratio(between_mean.array, within_mean.array * is_real)
    f_ratio = calc("f_ratio", within.axes, f'IF({has_ratio},{between_mean}/{within_mean},"")', ratios, when=flags)
    freedoms = int(between_freedom.integers), int(within_freedom.integers)
    p = calc(
        "descriptive_p",
        within.axes,
        f'IF({f_ratio}="","",FDIST({f_ratio},{between_freedom},{within_freedom}))',
        np.array([tails.f_ratio(figure, *freedoms) for figure in f_ratio.array.tolist()]),
        "probability",
    )
    return [
        draft.section("f_ratio", f_ratio),
        Facts([between_freedom, within_freedom]),
        Columns([data.variable_names(), between, within, between_mean, within_mean, f_ratio, p]),
    ]
