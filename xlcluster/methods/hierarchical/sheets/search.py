"""Merging a larger table. Each merge adds a row of distances and a row of search, so formulas grow with n², not n³.

Both have a column for each group, and hold FAR once that group has gone. A formula names only the rows above its
own merge, which keeps them free of circular references.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, Selection, calc, define, echo, numbering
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
        draft.section("nearest_older", search.nearest),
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
        return f"IF({part}>{number},INDEX({distances[:new]},{part}),INDEX({distances[each, :]},{part}))"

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
    """A group's nearest older group can only change by going, so it is searched for again only then."""
    tree = merges.tree
    step = merges.step
    new_rows = distances.parts[1]
    order = echo(merges.groups.order, (None, each))
    own_row = distances[each, :]
    values = np.nan_to_num(tree.nearest[:, :-1], nan=FAR)
    nearest = calc("nearest_older", (step, each), "", values, "reach", shape=Shape(stairs=tree.rows))

    is_not_older = f"({order[:]}>={order})"
    first_search = f"SUMPRODUCT(MIN({own_row}+{is_not_older}*{_FAR}))"
    search = f"SUMPRODUCT(MIN({own_row}+({is_not_older}+{_has_gone(merges, new_rows)})*{_FAR}))"
    last = nearest[step - 1]
    was_merged = ",".join(f"INDEX({own_row},{part.number[step - 1]})={last}" for part in (merges.older, merges.younger))
    later = f'IF({new_rows[step - 1]}={_FAR},{_FAR},IF(OR({last}="",{was_merged}),{search},{last}))'
    define(nearest, {0: first_search, 1: later})
    return _Search(order=order, nearest=nearest, choice=_choose_pairs(space, merges, distances, order, nearest))


def _has_gone(merges: Merges, new_rows: Block) -> str:
    """For every group, whether it merged before this line's merge."""
    return f"({new_rows[merges.step - 1, :]}={_FAR})"


def _choose_pairs(space: Space, merges: Merges, distances: Block, order: Block, nearest: Block) -> list[Block]:
    """The oldest group that has an older one within the tie limit, and the oldest of those."""
    tree = merges.tree
    step = merges.step
    formed = slice(None, step + tree.rows)
    older = merges.older.number
    younger = merges.younger.number
    lowest = np.fmin.reduce(tree.nearest, axis=1)
    smallest = calc("smallest", (step,), f"MIN({nearest})", lowest)
    limit = calc("tie_limit", (step,), space.ties.limit(smallest), tree.ties.limit(lowest), "helper")
    formula = f"SUMPRODUCT(MIN({order[formed]}+({nearest[step, formed]}>{limit})*{_FAR}))"
    younger_order = calc("younger_order", (step,), formula, tree.order[tree.younger])
    define(younger, f"MATCH({younger_order},{order[:]},0)")

    def over_partners(total: Callable[[str], str]) -> dict[int, str]:
        """`total` gets the flags of the groups that the younger group could merge with."""

        def flags(row: str, *more: str) -> str:
            return "*".join([f"({row}<={limit})", f"({order[:]}<{younger_order})", *more])

        is_standing = f"(1-{_has_gone(merges, distances.parts[1])})"
        return {
            0: _over_row(distances[formed, :], younger, lambda row: total(flags(row))),
            1: _over_row(distances[formed, :], younger, lambda row: total(flags(row, is_standing))),
        }

    formulas = over_partners(lambda flags: f"SUMPRODUCT(MIN({order[:]}+(1-{flags})*{_FAR}))")
    older_order = calc("older_order", (step,), formulas, tree.order[tree.older])
    define(older, f"MATCH({older_order},{order[:]},0)")
    define(merges.heights, f"INDEX({distances[formed, :]},{younger},{older})")

    is_partner = (tree.distances[tree.younger] <= limit.values) & (tree.active[:-1] == 1)
    partners = calc("partners", (step,), over_partners(lambda flags: f"SUMPRODUCT({flags})"), is_partner.sum(axis=1))
    define(merges.tied, f"IF({partners}*SUMPRODUCT(({nearest[step, formed]}<={limit})*1)>1,1,0)")
    return [smallest, limit, younger_order, older_order, partners]


def _over_row(table: Selection, number: Block, formula: Callable[[str], str]) -> str:
    """Array arithmetic on one row of a table.

    Excel and LibreOffice take either way to name the row. Formualizer refuses the first, and `formulas` misreads
    the second.
    """
    width = table.block.values.shape[1]
    between_cells = f"INDEX({table},{number},1):INDEX({table},{number},{width})"
    return f"IFERROR({formula(between_cells)},{formula(f'INDEX({table},{number},0)')})"
