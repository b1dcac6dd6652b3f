"""What the summary warns of: a skewed variable, a tiny cluster, and rows far from every centre."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc
from xlcluster.grid.items import Columns
from xlcluster.measures import oddities
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.answers.summary import Notice
from xlcluster.workbook.answers.variation import Totals
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space


def tiny_cluster(draft: Draft, space: Space, members: Membership) -> Notice:
    sizes = members.sizes
    rows = space.data.row_count
    value = np.min(sizes.array[sizes.array > 0], initial=rows.value)
    smallest = calc("smallest_size", (), f"SMALL({sizes},COUNTIF({sizes},0)+1)", value, "count", when=[draft.checks.ok])
    draft.checks.figures.append(smallest)
    words = draft.words("tiny_cluster", count=smallest)
    return Notice(oddities.is_tiny_formula(smallest, rows), oddities.is_tiny(value, rows.value), words)


def far_rows(draft: Draft, is_far: Block) -> Notice:
    count = calc("far_count", (), f"SUM({is_far})", int(np.nansum(is_far.values)), when=[draft.checks.ok])
    draft.checks.figures.append(count)
    return Notice(f"{count}>0", count.value > 0, draft.words("far_rows", count=count))


def skewed_variable(draft: Draft, space: Space, totals: Totals) -> Notice:
    data = space.data
    rows = data.row_count
    points = space.reference
    cubes = f"({space.points}-{totals.mean})^3"
    cubes = f"{data.row_used}*{cubes}" if data.row_used else cubes
    formula = f"IF({totals.total}>0,SUMPRODUCT({cubes})/{rows}/({totals.total}/{rows})^1.5,0)"
    flags = [draft.checks.ok, data.variable_used]
    has_rows = len(points.rows) > 0
    values = oddities.skewness(points.array) * (totals.total.array > 0) if has_rows else 0.0
    skewness = calc("skewness", (data.variable,), formula, values, "ratio", when=flags)

    conditions = [
        f"{rows}>={oddities.FEWEST_ROWS}",
        f"{skewness}>{oddities.HIGH_SKEWNESS}",
        f"MIN({data.cells})>=0",
        f"MAX({data.cells})>{oddities.HIGHEST_SCORE}",
    ]
    if space.scaled and space.scaled.transforms.logs:
        conditions.append(f"{space.scaled.transforms.logs}=0")
    is_skewed = oddities.skewed(points.array, points.scaling) if has_rows else False
    needs_log = calc("needs_log", (data.variable,), f"IF(AND({','.join(conditions)}),1,0)", is_skewed, when=flags)
    draft.checks.extra += [*draft.section("skewness"), Columns([data.variable_names(), skewness, needs_log])]

    first = as_text(data.labels.array)[np.nan_to_num(needs_log.array).argmax()]
    name = draft.each(f"INDEX({data.labels},MATCH(1,{needs_log},0))", first)
    count = int(np.nansum(needs_log.values))
    words = draft.words("skewed", count=draft.each(f"SUM({needs_log})", str(count)), name=name)
    return Notice(f"SUM({needs_log})>0", count > 0, words)
