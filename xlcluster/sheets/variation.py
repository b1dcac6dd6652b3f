"""Sums of squares: how much of the variation lies within clusters, and how much between them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Facts, Item, Table
from xlcluster.reference import geometry
from xlcluster.reference.quality import ratio, variance_ratio
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.results import Results
from xlcluster.sheets.space import Space


@dataclass
class Totals:
    """Each variable's spread about the mean of all rows, in the scaled space."""

    mean: Block
    total: Block
    dust: Block  # a sum of squares no larger than this is only rounding
    overall: Block


@dataclass
class Variation:
    totals: Totals
    scatter: Block
    cluster_sse: Block
    sse: Block
    explained: Block
    cluster_count: Block
    items: list[Item]


def totals(space: Space) -> Totals:
    data, points, ok = space.data, space.points, space.checks.ok
    flags, variable = [ok, data.variable_used], data.variable
    array = space.array[space.used] if space.used.any() else space.array
    mean = calc("scaled_mean", (variable,), f"SUM({points})/{data.row_count}", array.mean(axis=0), when=flags)
    formula = f"SUMPRODUCT({data.row_used}*({points}-{mean})^2)" if data.row_used else f"DEVSQ({points})"
    total = calc("total_squares", (variable,), formula, ((array - array.mean(axis=0)) ** 2).sum(axis=0), when=flags)
    floor = space.rules.tolerance.rounding**2 * (array**2).sum(axis=0)
    dust = calc("dust", (variable,), f"{space.rules.rounding}^2*SUMSQ({points})", floor, "scientific", flags)
    overall = calc("total_squares", (), f"SUM({total})", np.nansum(total.values), when=[ok])
    return Totals(mean, total, dust, overall)


def variation(draft: Draft, space: Space, results: Results) -> Variation:
    data, ok, spread = space.data, space.checks.ok, totals(space)
    cluster, ids, centroids, rows = (results.clusters.axis, results.clusters.numbers, results.centroids, data.row_count)
    variable, flags = data.variable, [ok, data.variable_used]
    squares = geometry.scatter(space.array, results.label_array, centroids.values)
    formula = f"SUMPRODUCT(({results.final}={ids})*({space.points}-{centroids})^2)"
    scatter = calc("within_squares", (cluster, variable), formula, squares, when=[results.shown, data.variable_used])
    cluster_sse = calc("sse", (cluster,), f"SUM({scatter})", squares.sum(axis=1), when=[results.shown])
    within = calc("within_squares", (variable,), f"SUM({scatter})", squares.sum(axis=0), when=flags)
    apart = np.nan_to_num(results.sizes.array) @ (centroids.values - spread.mean.array) ** 2
    formula = f"SUMPRODUCT({results.sizes},({centroids}-{spread.mean})^2)"
    between = calc("between_squares", (variable,), formula, apart, when=flags)

    count = calc("cluster_count", (), f"SUM({results.occupied})", int(results.occupied.values.sum()), when=[ok])
    f_values = variance_ratio(
        apart, np.where(within.array > spread.dust.array, within.array, 0), rows.value, count.value
    )
    formula = f'IF(AND({count}>1,{within}>{spread.dust}),({between}/({count}-1))/({within}/({rows}-{count})),"")'
    f_ratio = calc("f_ratio", (variable,), formula, f_values, when=flags)
    sse = calc("sse", (), f"SUM({within})", np.nansum(within.values), when=[ok], name="result_sse")
    all_between = calc("between_squares", (), f"SUM({between})", np.nansum(between.values), when=[ok])
    share = ratio(all_between.value, spread.overall.value * (spread.overall.value > np.nansum(spread.dust.values)))
    formula = f'IF({spread.overall}>SUM({spread.dust}),{all_between}/{spread.overall},"")'
    explained = calc("explained", (), formula, share, "percent", [ok])
    _check_results(space, results, sse, all_between, spread)
    items: list[Item] = [
        *draft.section("squares"),
        Facts([count, sse, all_between, spread.overall, explained]),
        *draft.section("f_ratio", f_ratio),
        Table([data.variable_names(), within, between, spread.total, f_ratio, spread.mean, spread.dust]),
    ]
    return Variation(spread, scatter, cluster_sse, sse, explained, count, items)


def _check_results(space: Space, results: Results, sse: Block, between: Block, spread: Totals) -> None:
    """Results are shown before this check, so it turns the status red but cannot empty them."""
    checks, rows, dust = space.checks, space.data.row_count, f"SUM({spread.dust})"

    def near(one: str, other: Block) -> str:
        return f"ABS({one}-{other})<={checks.margin}*{other}+SQRT({other}*{dust})+{dust}"

    conditions = [
        f"SUMXMY2({results.row_numbers},{space.data.row_numbers})=0",
        f"SUMPRODUCT(({results.labels}<>{results.final})*1)=0",
        f"COUNT({results.distances})={rows}",
        near(f"SUMSQ({results.distances})", sse),
        near(f"{sse}+{between}", spread.overall),
    ]
    if found := results.silhouette:
        conditions.append(f"COUNT({found.scores})={rows}*{found.defined}")
    checks.require("results_agree", f"AND({checks.ok}=1,{','.join(conditions)})", bool(checks.ok.value))
