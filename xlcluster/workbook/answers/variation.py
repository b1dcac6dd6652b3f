"""Sums of squares: how much of the variation lies within clusters, and how much between them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.measures import arrays
from xlcluster.measures.distances import SQUARED
from xlcluster.workbook.answers.anova import analysis_of_variance
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space

_AGREEMENT = 1e-6  # between two ways to the same sum


@dataclass(kw_only=True)
class Totals:
    """Each variable's spread about the mean of all rows."""

    mean: Block
    total: Block  # 0 where it is only rounding
    overall: Block


@dataclass(kw_only=True)
class Variation:
    totals: Totals
    scatter: Block
    cluster_sse: Block
    sse: Block
    explained: Block
    cluster_count: Block
    items: list[Item]


def totals(draft: Draft, space: Space) -> Totals:
    data, points, array = space.data, space.points, space.reference.array
    flags = [draft.checks.ok, data.variable_used]
    means = array.sum(axis=0) / max(len(array), 1)
    mean = calc(space.title("mean"), (data.variable,), f"SUM({points})/{data.row_count}", means, when=flags)
    squares = ((array - means) ** 2).sum(axis=0)
    squares *= squares > len(array) * space.reference.ties(SQUARED).margin
    formula = f"SUMPRODUCT({data.row_used}*({points}-{mean})^2)" if data.row_used else f"DEVSQ({points})"
    formula = f"IF({formula}>{data.row_count}*{space.ties.squared_margin},{formula},0)"
    total = calc("total_squares", (data.variable,), formula, squares, when=flags)
    overall = calc("total_squares", (), f"SUM({total})", squares.sum(), when=[draft.checks.ok])
    return Totals(mean=mean, total=total, overall=overall)


def variation(draft: Draft, space: Space, members: Membership, means: Block) -> Variation:
    data, ok, rows = space.data, draft.checks.ok, space.data.row_count
    spread = totals(draft, space)
    flags = [ok, data.variable_used]

    squares = arrays.scatter(space.reference.array, members.array, means.values)
    formula = f"SUMPRODUCT(({members.final}={members.clusters.numbers})*({space.points}-{means})^2)"
    scatter = calc("within_squares", means.axes, formula, squares, when=[members.shown, data.variable_used])
    cluster_sse = calc("sse", members.sizes.axes, f"SUM({scatter})", squares.sum(axis=1), when=[members.shown])
    within = calc("within_squares", (data.variable,), f"SUM({scatter})", squares.sum(axis=0), when=flags)
    apart = members.sizes.integers @ (means.values - spread.mean.array) ** 2
    formula = f"SUMPRODUCT({members.sizes},({means}-{spread.mean})^2)"
    between = calc("between_squares", (data.variable,), formula, apart, when=flags)
    count = calc("cluster_count", (), f"SUM({members.occupied})", int(members.occupied.values.sum()), when=[ok])

    analysis = analysis_of_variance(draft, space, within=within, between=between, total=spread.total, clusters=count)

    sse = calc("sse", (), f"SUM({within})", squares.sum(), when=[ok], name="result_sse")
    all_between = calc("between_squares", (), f"SUM({between})", np.nansum(apart), when=[ok])
    formula = f'IF({spread.overall}>0,{all_between}/{spread.overall},"")'
    explained = calc(
        "explained", (), formula, arrays.ratio(all_between.value, spread.overall.value), "percent", when=[ok]
    )

    allowed = f"{_AGREEMENT:.0E}*{spread.overall}+{rows}*COLUMNS({data.cells})*{space.ties.squared_margin}"
    draft.checks.require(
        "results", "squares_add_up", f"ABS({sse}+{all_between}-{spread.overall})<={allowed}", ok.value == 1
    )
    items: list[Item] = [
        draft.section("squares"),
        Facts([count, sse, all_between, spread.overall, explained]),
        analysis,
        Columns([data.variable_names(), spread.total, spread.mean]),
    ]
    return Variation(
        totals=spread,
        scatter=scatter,
        cluster_sse=cluster_sse,
        sse=sse,
        explained=explained,
        cluster_count=count,
        items=items,
    )
