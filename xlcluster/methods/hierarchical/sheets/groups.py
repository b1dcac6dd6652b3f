"""Every group of the tree, one to a line: first the rows, then the group that each merge makes.

A formula names only the lines above its own, or only those below, which keeps them free of circular references.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, constant, define, numbering
from xlcluster.grid.items import Columns, Item
from xlcluster.measures.arrays import Floats
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.methods.hierarchical.sheets.ranks import Ranks, declare_ranks
from xlcluster.workbook.draft import Draft

MEMBERS_WIDTH = 26
LONGEST_MEMBERS = 48  # characters


@dataclass(kw_only=True)
class MergedPairs:
    """The two groups of each merge."""

    step: Axis
    numbers: Block
    made: Block | None  # flags, in a template, whose last merges are spare
    older: Block
    younger: Block


@dataclass(kw_only=True)
class Means:
    """The tables are stacks: the rows' own points, and then a line for each merge."""

    table: Block
    gaps: Block  # for each merge, the younger group's mean less the older's
    centres: Block  # what the linkage measures between; the same table, unless it may take midpoints


class Groups:
    def __init__(self, leaves: Leaves, pairs: MergedPairs, matrix: Block) -> None:
        self._leaves = leaves
        self._pairs = pairs
        self._tree = leaves.tree
        self._first_merged = leaves.axis.size
        self.axis = Axis("group", 2 * leaves.axis.size - 1)
        self.numbers = numbering("group", self.axis)
        self.exists = self._exists()
        self.labels, self.members = self._names()
        self.axis.labels = self.labels
        self.sizes = self._sizes()
        self.ranks: Ranks = declare_ranks(leaves, matrix)
        row_order = self.ranks.final[self.axis] if leaves.settings.ties_by_values else self.numbers
        formulas = {0: f"{row_order}", self._first_merged: f"{self.numbers}"}
        self.order = calc("age_order", (self.axis,), formulas, self._tree.order)
        self.first_rows = self.lowest("first_row", leaves.rows)
        self.merged_at = self._merged_at()
        self.offsets, self.places = self._positions()
        self.means = self._means(leaves.points) if leaves.points else None

    def column(self, title: str, values: np.ndarray) -> Block:
        """Its formulas are given to `fill`, since most of them name the column itself."""
        return calc(title, (self.axis,), "", values)

    def fill(self, column: Block, formulas: dict[int, str]) -> None:
        define(column, formulas, when=[self.exists], otherwise='""' if column.values.dtype == object else "0")

    def of_parts(self, column: Block) -> list[str]:
        """For a merged group: that column's cells for its two parts."""
        merge = self.axis - self._first_merged
        return [f"INDEX({column[: self.axis]},{part[merge]})" for part in (self._pairs.older, self._pairs.younger)]

    def of_parent(self, column: Block) -> str:
        """That column's cell for the group that absorbs this one."""
        lines_down = f"{self._leaves.room}+{self.merged_at}-{self.numbers}"
        return f"INDEX({column[self.axis + 1 :]},{lines_down})"

    def lowest(self, title: str, of_leaves: Block) -> Block:
        """The lowest figure among each group's rows."""
        lowest = self.column(title, self._tree.lowest(of_leaves.integers))
        of_parts = ",".join(self.of_parts(lowest))
        self.fill(lowest, {0: f"{of_leaves[self.axis]}", self._first_merged: f"MIN({of_parts})"})
        return lowest

    def _exists(self) -> Block | None:
        used = self._leaves.used
        made = self._pairs.made
        if not (used and made):
            return None
        formulas = {0: f"{used[self.axis]}", self._first_merged: f"{made[self.axis - self._first_merged]}"}
        return calc("line_used", (self.axis,), formulas, np.r_[used.integers, made.integers])

    def _names(self) -> tuple[Block, Block]:
        """A short label, which for a merged group is # and its number; and a list of its members."""
        tree = self._tree
        own_name, names = self._leaves.names(self.axis)
        tags = [*names, *(f"#{number}" for number in self.numbers.integers[tree.rows :])]
        labels = calc("group_name", (self.axis,), "", tags)
        self.fill(labels, {0: own_name, tree.rows: f'"#"&{self.numbers}'})

        for older, younger in zip(tree.older, tree.younger, strict=True):
            joined = f"{names[older]}, {names[younger]}"
            names.append(joined if len(joined) <= LONGEST_MEMBERS else joined[:LONGEST_MEMBERS] + "…")
        members = calc("members", (self.axis,), "", names, "paragraph", width=MEMBERS_WIDTH)
        both = '&", "&'.join(self.of_parts(members))
        shortened = f'LEFT({both},{LONGEST_MEMBERS})&IF(LEN({both})>{LONGEST_MEMBERS},"…","")'
        self.fill(members, {0: own_name, tree.rows: shortened})
        return labels, members

    def _sizes(self) -> Block:
        sizes = self.column("size", self._tree.sizes)
        self.fill(sizes, {0: f"COUNT({self.numbers})", self._first_merged: "+".join(self.of_parts(sizes))})
        return sizes

    def _merged_at(self) -> Block:
        """0 for the last group, which no merge absorbs."""
        pairs = self._pairs
        merged_at = self.column("merged_at", self._tree.merged_at() % self._tree.rows)
        counts = (f"SUMIF({part},{self.numbers},{pairs.numbers})" for part in (pairs.older, pairs.younger))
        self.fill(merged_at, {0: "+".join(counts)})
        return merged_at

    def _positions(self) -> tuple[Block, Block]:
        """How many leaves lie to the left of each group in the dendrogram, and its own place along it."""
        leaves_left, along = self._tree.drawing()
        offsets = self.column("leaves_left", leaves_left)
        is_younger = f"INDEX({self._pairs.younger},{self.merged_at})={self.numbers}"
        older_size = f"INDEX({self.sizes[:]},INDEX({self._pairs.older},{self.merged_at}))"
        formula = f"IF({self.merged_at}=0,0,{self.of_parent(offsets)}+IF({is_younger},{older_size},0))"
        self.fill(offsets, {0: formula, self.axis.size - 1: f"{self._leaves.count}-{self.sizes}"})
        places = self.column("place", along)
        self.fill(places, {0: f"{offsets}+1", self._first_merged: f"AVERAGE({','.join(self.of_parts(places))})"})
        return offsets, places

    def _means(self, points: Block) -> Means:
        tree = self._tree
        pairs = self._pairs
        new = pairs.step + tree.rows
        variable = self._leaves.space.data.variable
        axes = (pairs.step, variable)

        def of_pair(table: Block) -> list[str]:
            return [f"INDEX({table[:new]},{part})" for part in (pairs.older, pairs.younger)]

        def for_merges(title: str, formula: str, values: Floats, meaning: str = "") -> Block:
            return calc(title, axes, formula, values, when=[pairs.made], otherwise="0", meaning=meaning)

        def for_leaves(title: str) -> Block:
            return calc(title, points.axes, f"{points}", points.values)

        means = constant("group_mean", (self.axis, variable), tree.means)
        older, younger = of_pair(means)
        gaps = for_merges("mean_gap", f"{younger}-{older}", tree.means[tree.younger] - tree.means[tree.older])
        formula = f"{older}+{gaps}*INDEX({self.sizes[:new]},{pairs.younger})/{self.sizes[new]}"
        means.parts = [
            for_leaves("group_mean"),
            for_merges("group_mean", formula, tree.means[tree.rows :], "group_mean"),
        ]
        linkage = self._leaves.linkage
        # The steps page works out its own centres.
        if self._leaves.settings.every_step or not linkage.midpoint_places:
            return Means(table=means, gaps=gaps, centres=means)
        centres = constant("group_centre", (self.axis, variable), tree.centres)
        formula = linkage.if_at_midpoint(f"({'+'.join(of_pair(centres))})/2", f"{means[new]}")
        centres.parts = [for_leaves("group_centre"), for_merges("group_centre", formula, tree.centres[tree.rows :])]
        return Means(table=means, gaps=gaps, centres=centres)


def add_tree_page(draft: Draft, leaves: Leaves, groups: Groups, more: list[Item]) -> None:
    described = [groups.numbers, groups.members, groups.labels, groups.exists, groups.sizes, groups.order]
    placed = [groups.first_rows, groups.merged_at, groups.offsets, groups.places]
    means = groups.means
    tables = dict.fromkeys([means.table, means.centres, means.gaps]) if means else {}
    ranks = groups.ranks
    keys = ranks.own_keys
    headings = {keys: keys.columns.labels} if keys and keys.columns and keys.columns.labels else {}
    draft.page("tree", "machinery").add(
        draft.section("groups"),
        Columns([*described, *placed, *tables]),
        draft.section("ranks" if leaves.points else "ranks_by_distance", ranks.by_key),
        Columns(
            [numbering("group", leaves.axis), ranks.own_keys, ranks.start, ranks.by_key, ranks.final], headings=headings
        ),
        more,
    )
