"""The distance matrix, and under it the row of distances that each merge adds."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, echo, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Table, Text
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.hierarchical.first_look import differences_sheet
from xlcluster.sheets.hierarchical.groups import Merges, staircase
from xlcluster.sheets.space import Space


def distances_sheet(draft: Draft, space: Space, merges: Merges, active: Block) -> None:
    point, step, distances, count = space.data.point, merges.step, merges.distances, space.data.point.size
    other, each = Axis("point", count, merges.labels), distances.columns
    assert each
    differences = differences_sheet(draft, space, other)
    formula = f"SQRT(SUMXMY2({space.points},{space.points[other]}))"
    if differences:
        formula = "SQRT(SUMSQ(" + ",".join(f"{matrix}" for matrix in differences) + "))"
    lower = np.nan_to_num(merges.tree.distances[:count, :count])
    matrix = calc("distance", (point, other), formula, lower + lower.T)
    formula = f'IF({active[step + 1]}=1,{_linkage(draft.plan.linkage, merges, each, count)},"")'
    new_rows = staircase("distance", (step, each), formula, merges.tree.distances[count:], count)
    distances.parts = [matrix, new_rows]

    sheet = draft.sheet("distances")
    draft.add(
        sheet,
        *draft.step(2, "distance_matrix", matrix),
        None if differences else Text(draft.say("sheets.distances.no_differences"), "notice"),
        *draft.step(5, f"linkage_{draft.plan.linkage}", new_rows),
        Table([numbering("group", merges.group), echo(merges.labels), distances]),
    )
    sheet.frozen = (0, 2) if count > 12 else None
    sheet.highlights.append(Highlight([matrix], "", "heat"))
    space.checks.watch(sheet, matrix, new_rows)


def _linkage(linkage: str, merges: Merges, each: Axis, count: int) -> str:
    """The distance from a step's new group to each other group."""
    new, number, sizes = merges.step + count, merges.numbers[each], merges.sizes
    squares = f"SUMXMY2({merges.means[new, :]},{merges.means[each, :]})"
    pair = (merges.older, merges.younger)
    # A distance stands in the younger group's row. One row or column at a time keeps engines' dependency graphs small.
    column, row = merges.distances[:new], merges.distances[each, :]
    to_a, to_b = (f"IF({part}>{number},INDEX({column},{part}),INDEX({row},{part}))" for part in pair)
    size_a, size_b = (f"INDEX({sizes[:new]},{part})" for part in pair)
    return {
        "centroid": f"SQRT({squares})",
        "ward": f"SQRT(2*{sizes[new]}*{sizes[each]}/({sizes[new]}+{sizes[each]})*{squares})",
        "average": f"({size_a}*{to_a}+{size_b}*{to_b})/{sizes[new]}",
        "complete": f"MAX({to_a},{to_b})",
        "single": f"MIN({to_a},{to_b})",
    }[linkage]
