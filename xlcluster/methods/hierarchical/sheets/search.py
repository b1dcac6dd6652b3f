"""Merging a larger table. Each merge adds a row of distances and a row of search, so formulas grow with n², not n³.

Both have a column for each group, and hold FAR once that group has gone. A formula names only the rows above its
own merge, which keeps them free of circular references.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, ByColumn, Formula, Selection, calc, constant, define, echo, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Item, Text
from xlcluster.limits import FAR
from xlcluster.measures.distances import SQUARED
from xlcluster.methods.hierarchical.linkages import Terms
from xlcluster.methods.hierarchical.sheets.leaves import FAR_TEXT, Leaves
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.notation.patterns import Shape
from xlcluster.workbook.draft import Draft


@dataclass(kw_only=True)
class _Search:
    order: Block  # a row of each group's place from the oldest
    nearest: Block
    choice: list[Block]  # the columns that lead from a row of `nearest` to the pair


def add_search(draft: Draft, leaves: Leaves, merges: Merges, matrix: Block) -> Block:
    """Fills in the merges. Returns the distances: a stack of the leaves' matrix and the new groups' rows."""
    groups = merges.groups
    each = groups.axis.twin(groups.axis.size - 1)
    distances, to_parts = _declare_distances(leaves, merges, matrix, each)
    search = _declare_search(leaves, merges, distances, each)

    page = draft.page("distances", "working")
    page.frozen_columns = 2
    page.add(
        draft.section(leaves.pairs.step_key, matrix),
        _explained_linkage(draft, leaves, distances.parts[1]),
        Columns([numbering("group", groups.axis), echo(groups.labels), distances], freeze=page.frozen_columns),
    )
    if not leaves.used:
        page.highlights.append(Highlight([matrix], "", "heat"))
    columns = [numbering("merge", merges.step), *search.choice, search.nearest]
    draft.page("search", "machinery").add(
        draft.section("nearest_younger"),
        draft.section("choosing_pair"),
        Columns(columns, above=[{search.nearest: search.order}]),
        draft.section("to_parts") if to_parts else None,
        *(Columns([numbering("merge", merges.step), table]) for table in to_parts),
    )
    return distances


def _explained_linkage(draft: Draft, leaves: Leaves, new_rows: Block) -> list[Item]:
    """With a drop-down, the formula holds every linkage, and is too long to print."""
    linkage = leaves.linkage
    rules = [
        Text(draft.say("about.fact", name=draft.say(f"about.linkages.{name}"), value=draft.say(f"steps.rules.{name}")))
        for name in linkage.offered
    ]
    heading, note, *printed = draft.section("new_distances", *([] if linkage.menu else [new_rows]))
    return [heading, note, *rules, *printed]


def _staircase(title: str, leaves: Leaves, merges: Merges, each: Axis, values: np.ndarray) -> Block:
    """A row for each merge, with a cell for each group formed before it. `_fill` gives it its formulas."""
    values = np.nan_to_num(values[:, :-1], nan=FAR)
    return calc(title, (merges.step, each), "", values, "reach", shape=Shape(stairs=leaves.axis.size))


def _fill(staircase: Block, merges: Merges, formulas: dict[int, str]) -> None:
    exists = merges.groups.exists
    assert staircase.columns
    flags = [merges.made, exists and exists[staircase.columns]]
    define(staircase, formulas, when=flags, otherwise=FAR_TEXT)


def _declare_distances(leaves: Leaves, merges: Merges, matrix: Block, each: Axis) -> tuple[Block, list[Block]]:
    """The stack, and any tables that only it reads."""
    tree = leaves.tree
    step = merges.step
    groups = merges.groups
    distances = constant("distance_to", (groups.axis, each), np.nan_to_num(tree.distances[:, :-1], nan=FAR), "reach")
    new_rows = _staircase("distance", leaves, merges, each, tree.distances[tree.rows :])
    new_rows.meaning = "group_distance"
    distances.parts = [matrix, new_rows]
    new = step + tree.rows
    number = groups.numbers[each]

    # A distance stands in the row of the group with the higher number.
    to_parts = [
        f"IF({part}>{number},INDEX({distances[:new]},{part}),INDEX({distances[each, : each + 1]},{part}))"
        for part in (merges.older, merges.younger)
    ]
    tables = _tables_to_parts(leaves, merges, each, to_parts) if leaves.linkage.menu else []
    to_parts = [f"{table}" for table in tables] or to_parts
    centres = groups.means and groups.means.centres
    terms = Terms[object](
        to_a=to_parts[0],
        to_b=to_parts[1],
        size_a=merges.older_size,
        size_b=merges.younger_size,
        size_new=merges.new_size,
        size_other=groups.sizes[each],
        squared_gap=SQUARED.formula(centres[new, :], centres[each, :]) if centres else "",
    )
    is_merged = f"OR({number}={merges.older},{number}={merges.younger})"
    measured = f"IF({is_merged},{FAR_TEXT},{leaves.linkage.formula(terms)})"
    _fill(new_rows, merges, {0: measured, 1: f"IF({new_rows[step - 1]}={FAR_TEXT},{FAR_TEXT},{measured})"})
    return distances, tables


def _tables_to_parts(leaves: Leaves, merges: Merges, each: Axis, formulas: list[str]) -> list[Block]:
    """Four of a drop-down's linkages need the distances to the pair, so they are looked up once."""
    tree = leaves.tree
    everyone = np.arange(len(tree.sizes))
    tables = []
    for key, parts, formula in zip(("older", "younger"), (tree.older, tree.younger), formulas, strict=True):
        values = np.where(parts[:, None] == everyone, 0, tree.between(parts, everyone))
        table = _staircase(f"distance_from_{key}", leaves, merges, each, values)
        _fill(table, merges, {0: formula})
        tables.append(table)
    return tables


def _declare_search(leaves: Leaves, merges: Merges, distances: Block, each: Axis) -> _Search:
    """A group's column of distances is searched again only when its nearest has merged into something farther.

    These formulas name no range along a row: for each column of such a range, LibreOffice would notify every one
    of them of an edit, which takes n³ steps.
    """
    tree = leaves.tree
    step = merges.step
    groups = merges.groups
    formed = slice(None, step + tree.rows)
    parts = (merges.older, merges.younger)
    # Without the 1, FREQUENCY in `formulas` would skip a number that came from MATCH.
    copies = ByColumn([f"{part}*1" for part in parts])
    values = np.column_stack([part.array for part in parts])
    pairs = calc("pair", (step, Axis("part", 2)), copies, values, "count", when=[merges.made])
    # For each group formed so far: 1 if it has merged, and otherwise 0.
    has_gone = f"FREQUENCY({pairs[:step, :]},{groups.numbers[: step + (tree.rows - 1)]})"

    nearest = _staircase("nearest_younger", leaves, merges, each, tree.nearest)
    own_column = distances[formed]
    is_not_younger = f"({groups.order[formed]}<={groups.order[each]})"
    first_search = f"SUMPRODUCT(MIN({own_column}+{is_not_younger}*{FAR_TEXT}))"
    search = f"SUMPRODUCT(MIN({own_column}+({is_not_younger}+{has_gone})*{FAR_TEXT}))"
    last = nearest[step - 1]
    to_new = distances.parts[1][step - 1]
    has_merged = ",".join(f"INDEX({own_column},{pairs[step - 1, side]})={last}" for side in range(2))
    updated = f"IF({to_new}<={last},{to_new},IF(OR({has_merged}),{search},{last}))"
    _fill(nearest, merges, {0: first_search, 1: f'IF(OR({to_new}={FAR_TEXT},{to_new}=""),{FAR_TEXT},{updated})'})

    order = echo(groups.order, (None, each))
    choice = _choose_pairs(leaves, merges, distances, nearest, order=order, has_gone=has_gone)
    return _Search(order=order, nearest=nearest, choice=[*choice, pairs])


def _choose_pairs(
    leaves: Leaves, merges: Merges, distances: Block, nearest: Block, *, order: Block, has_gone: str
) -> list[Block]:
    """The oldest group that has a younger one within the tie limit, and the oldest of those."""
    tree = leaves.tree
    step = merges.step
    formed = slice(None, step + tree.rows)
    made = [merges.made]

    def column(title: str, formula: Formula, values: np.ndarray) -> Block:
        return calc(title, (step,), formula, values, when=made)

    lowest = np.fmin.reduce(tree.nearest, axis=1)
    smallest = column("smallest", f"MIN({nearest})", lowest)
    limit = column("tie_limit", leaves.space.ties.limit(smallest), tree.ties.limit(lowest))
    formula = f"SUMPRODUCT(MIN({order[formed]}+({nearest[step, formed]}>{limit})*{FAR_TEXT}))"
    older_order = column("older_order", formula, tree.order[tree.older])
    define(merges.older, f"MATCH({older_order},{order[:]},0)", when=made)

    order_down = merges.groups.order[formed]
    so_far = distances[formed, :]

    def over_partners(total: Callable[[str], str]) -> dict[int, str]:
        """`total` gets the flags of the groups that the older group could merge with."""

        def flags(cells: str) -> str:
            return f"({cells}<={limit})*({order_down}>{older_order})"

        return {
            0: _over_column(so_far, merges.older, lambda cells: total(flags(cells))),
            1: _over_column(so_far, merges.older, lambda cells: total(f"{flags(cells)}*(1-{has_gone})")),
        }

    formulas = over_partners(lambda flags: f"SUMPRODUCT(MIN({order_down}+(1-{flags})*{FAR_TEXT}))")
    younger_order = column("younger_order", formulas, tree.order[tree.younger])
    define(merges.younger, f"MATCH({younger_order},{order[:]},0)", when=made)
    define(merges.heights, f"INDEX({so_far},{merges.younger},{merges.older})", when=made)

    is_partner = (limit.values >= tree.distances[:, tree.older].T) & (tree.active[:-1] == 1)
    partners = column("partners", over_partners(lambda flags: f"SUMPRODUCT({flags})"), is_partner.sum(axis=1))
    define(merges.tied, f"IF({partners}*SUMPRODUCT(({nearest[step, formed]}<={limit})*1)>1,1,0)", when=made)
    return [smallest, limit, older_order, younger_order, partners]


def _over_column(table: Selection, number: Block, formula: Callable[[str], str]) -> str:
    """Array arithmetic on one column of a table.

    Excel and LibreOffice take either way to name the column. Formualizer refuses the first, and `formulas` misreads
    the second.
    """
    between_cells = f"INDEX({table},1,{number}):INDEX({table},ROWS({table}),{number})"
    return f"IFERROR({formula(between_cells)},{formula(f'INDEX({table},0,{number})')})"
