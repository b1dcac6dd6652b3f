"""Merging a larger table. Each merge adds a row of distances and a row of search, so formulas grow with n², not n³.

Both have a column for each group, and hold FAR once that group has gone. A formula names only the rows above its
own merge, which keeps them free of circular references.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, ByColumn, Selection, calc, define, echo, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns
from xlcluster.limits import FAR
from xlcluster.measures.distances import EUCLIDEAN, SQUARED
from xlcluster.methods.hierarchical import HierarchicalSettings
from xlcluster.methods.hierarchical.linkages import LINKAGES, Terms
from xlcluster.methods.hierarchical.sheets.groups import stack
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.notation.patterns import Shape
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space

_FAR = f"{FAR:.0E}"


@dataclass(kw_only=True)
class _Search:
    order: Block  # a row of each group's place from the oldest
    nearest: Block
    choice: list[Block]  # the columns that lead from a row of `nearest` to the pair


def add_search(draft: Draft, settings: HierarchicalSettings, space: Space, merges: Merges) -> Block:
    """Fills in the schedule. Returns the distances: a stack of the rows' matrix and the new groups' rows."""
    groups = merges.groups
    each = groups.axis.twin(groups.axis.size - 1)
    distances = _declare_distances(settings, space, merges, each)
    search = _declare_search(space, merges, distances, each)
    matrix, new_rows = distances.parts

    page = draft.page("distances", "working")
    page.frozen_columns = 2
    page.add(
        draft.step(1, "distance_matrix", matrix),
        draft.step(None, f"linkage_{settings.linkage}", new_rows),
        Columns([numbering("group", groups.axis), echo(groups.labels), distances]),
    )
    page.highlights.append(Highlight([matrix], "", "heat"))
    draft.page("search", "machinery").add(
        draft.section("nearest_younger"),
        draft.section("choosing_pair", search.choice[0]),
        Columns(
            [numbering("merge", merges.step), *search.choice, search.nearest], above=[{search.nearest: search.order}]
        ),
    )
    return distances


def _declare_distances(settings: HierarchicalSettings, space: Space, merges: Merges, each: Axis) -> Block:
    tree = merges.tree
    step = merges.step
    groups = merges.groups
    point = space.data.point
    other = point.twin()
    distances = stack("distance_to", (groups.axis, each), np.nan_to_num(tree.distances[:, :-1], nan=FAR), "reach")
    points = space.points
    between_rows = EUCLIDEAN.between(points.values, points.values)
    matrix = calc(
        "distance", (point, other), EUCLIDEAN.formula(points, points[other]), between_rows, meaning="distance"
    )

    new = step + tree.rows
    number = groups.numbers[each]

    def to_part(part: Block) -> str:
        # A distance stands in the row of the group with the higher number.
        return f"IF({part}>{number},INDEX({distances[:new]},{part}),INDEX({distances[each, : each + 1]},{part}))"

    terms = Terms[object](
        to_a=to_part(merges.older.number),
        to_b=to_part(merges.younger.number),
        size_a=merges.older.size,
        size_b=merges.younger.size,
        size_new=merges.new_size,
        size_other=groups.sizes[each],
        squared_gap=SQUARED.formula(groups.means[new, :], groups.means[each, :]),
    )
    new_rows = calc(
        "distance",
        (step, each),
        "",
        distances.values[tree.rows :],
        "reach",
        shape=Shape(stairs=tree.rows),
        meaning="group_distance",
    )
    is_merged = f"OR({number}={merges.older.number},{number}={merges.younger.number})"
    measured = f"IF({is_merged},{_FAR},{LINKAGES[settings.linkage].formula(terms)})"
    define(new_rows, {0: measured, 1: f"IF({new_rows[step - 1]}={_FAR},{_FAR},{measured})"})
    distances.parts = [matrix, new_rows]
    return distances


def _declare_search(space: Space, merges: Merges, distances: Block, each: Axis) -> _Search:
    """A group's column of distances is searched again only when its nearest has merged into something farther.

    These formulas name no range along a row: for each column of such a range, LibreOffice would notify every one
    of them of an edit, which takes n³ steps.
    """
    tree = merges.tree
    step = merges.step
    groups = merges.groups
    formed = slice(None, step + tree.rows)
    parts = (merges.older.number, merges.younger.number)
    values = np.column_stack([part.array for part in parts])
    # Without the 1, FREQUENCY in `formulas` would skip a number that came from MATCH.
    pairs = calc("pair", (step, Axis("part", 2)), ByColumn([f"{part}*1" for part in parts]), values, "count")
    # For each group formed so far: 1 if it has merged, and otherwise 0.
    has_gone = f"FREQUENCY({pairs[:step, :]},{groups.numbers[: step + (tree.rows - 1)]})"

    values = np.nan_to_num(tree.nearest[:, :-1], nan=FAR)
    nearest = calc("nearest_younger", (step, each), "", values, "reach", shape=Shape(stairs=tree.rows))
    own_column = distances[formed]
    is_not_younger = f"({groups.order[formed]}<={groups.order[each]})"
    first_search = f"SUMPRODUCT(MIN({own_column}+{is_not_younger}*{_FAR}))"
    search = f"SUMPRODUCT(MIN({own_column}+({is_not_younger}+{has_gone})*{_FAR}))"
    last = nearest[step - 1]
    to_new = distances.parts[1][step - 1]
    has_merged = ",".join(f"INDEX({own_column},{pairs[step - 1, side]})={last}" for side in range(2))
    updated = f"IF({to_new}<={last},{to_new},IF(OR({has_merged}),{search},{last}))"
    define(nearest, {0: first_search, 1: f'IF(OR({to_new}={_FAR},{to_new}=""),{_FAR},{updated})'})

    order = echo(groups.order, (None, each))
    choice = _choose_pairs(space, merges, distances, nearest, order=order, has_gone=has_gone)
    return _Search(order=order, nearest=nearest, choice=[*choice, pairs])


def _choose_pairs(
    space: Space, merges: Merges, distances: Block, nearest: Block, *, order: Block, has_gone: str
) -> list[Block]:
    """The oldest group that has a younger one within the tie limit, and the oldest of those."""
    tree = merges.tree
    step = merges.step
    formed = slice(None, step + tree.rows)
    older = merges.older.number
    younger = merges.younger.number
    lowest = np.fmin.reduce(tree.nearest, axis=1)
    smallest = calc("smallest", (step,), f"MIN({nearest})", lowest)
    limit = calc("tie_limit", (step,), space.ties.limit(smallest), tree.ties.limit(lowest), "helper")
    formula = f"SUMPRODUCT(MIN({order[formed]}+({nearest[step, formed]}>{limit})*{_FAR}))"
    older_order = calc("older_order", (step,), formula, tree.order[tree.older])
    define(older, f"MATCH({older_order},{order[:]},0)")

    order_down = merges.groups.order[formed]
    so_far = distances[formed, :]

    def over_partners(total: Callable[[str], str]) -> dict[int, str]:
        """`total` gets the flags of the groups that the older group could merge with."""

        def flags(column: str) -> str:
            return f"({column}<={limit})*({order_down}>{older_order})"

        return {
            0: _over_column(so_far, older, lambda column: total(flags(column))),
            1: _over_column(so_far, older, lambda column: total(f"{flags(column)}*(1-{has_gone})")),
        }

    formulas = over_partners(lambda flags: f"SUMPRODUCT(MIN({order_down}+(1-{flags})*{_FAR}))")
    younger_order = calc("younger_order", (step,), formulas, tree.order[tree.younger])
    define(younger, f"MATCH({younger_order},{order[:]},0)")
    define(merges.heights, f"INDEX({so_far},{younger},{older})")

    is_partner = (tree.distances[:, tree.older].T <= limit.values) & (tree.active[:-1] == 1)
    partners = calc("partners", (step,), over_partners(lambda flags: f"SUMPRODUCT({flags})"), is_partner.sum(axis=1))
    define(merges.tied, f"IF({partners}*SUMPRODUCT(({nearest[step, formed]}<={limit})*1)>1,1,0)")
    return [smallest, limit, older_order, younger_order, partners]


def _over_column(table: Selection, number: Block, formula: Callable[[str], str]) -> str:
    """Array arithmetic on one column of a table.

    Excel and LibreOffice take either way to name the column. Formualizer refuses the first, and `formulas` misreads
    the second.
    """
    between_cells = f"INDEX({table},1,{number}):INDEX({table},ROWS({table}),{number})"
    return f"IFERROR({formula(between_cells)},{formula(f'INDEX({table},0,{number})')})"
