"""The agglomeration schedule, with the columns that SPSS prints. A cluster is known there by its first row."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns
from xlcluster.measures.arrays import ratio
from xlcluster.methods.hierarchical.sheets.groups import LONGEST_MEMBERS, MEMBERS_WIDTH
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.workbook.draft import Draft

_COLUMN_WIDTH = 10


def add_schedule(draft: Draft, leaves: Leaves, merges: Merges) -> None:
    new = merges.step + leaves.axis.size
    members = merges.groups.members
    values = members.array[leaves.axis.size :]
    # Rows keep their heights when the data changes, so a list gets one line. A lesson shares the column with its steps.
    look, width = ("paragraph", MEMBERS_WIDTH) if draft.settings.lesson else ("text", LONGEST_MEMBERS)
    new_members = calc("new_members", (merges.step,), f"{members[new]}", values, look, width=width)
    squares = merges.squares
    columns = [
        merges.numbers,
        new_members,
        *_as_spss(leaves, merges),
        _changes(leaves, merges),
        merges.groups_left,
        *((squares.increases, squares.sse, squares.explained, squares.pseudo_f) if squares else ()),
        merges.tied,
        merges.inverted,
        merges.older,
        merges.younger,
        merges.older_size,
        merges.younger_size,
        merges.new_size,
        merges.peaks,
        merges.made,
    ]
    page = draft.page("merges", "working")
    page.column_width = _COLUMN_WIDTH
    page.add(Columns(columns, heading_rows=3, freeze=1))
    page.highlights += [Highlight([flag], f"{flag}=1", "marked") for flag in (merges.tied, merges.inverted)]


def _as_spss(leaves: Leaves, merges: Merges) -> list[Block]:
    """The two clusters, the coefficient, the stage where each of the two first appeared, and the next stage."""
    tree = leaves.tree
    groups = merges.groups

    def column(title: str, formula: str, values: np.ndarray) -> Block:
        return calc(title, (merges.step,), formula, values, when=[merges.made])

    older_row, younger_row = (f"INDEX({groups.first_rows},{part})" for part in (merges.older, merges.younger))
    first_rows = groups.first_rows.integers
    is_older_first = first_rows[tree.older] < first_rows[tree.younger]
    leading = np.where(is_older_first, tree.older, tree.younger)
    trailing = np.where(is_older_first, tree.younger, tree.older)
    first = column("first_joined", f"MIN({older_row},{younger_row})", first_rows[leading])
    second = column("second_joined", f"MAX({older_row},{younger_row})", first_rows[trailing])

    def appeared(title: str, joined: Block, values: np.ndarray) -> Block:
        group = f"IF({older_row}={joined},{merges.older},{merges.younger})"
        return column(title, f"MAX({group}-{leaves.room},0)", np.maximum(values + 1 - tree.rows, 0))

    return [
        first,
        second,
        merges.heights,
        appeared("first_appeared", first, leading),
        appeared("second_appeared", second, trailing),
        column("next_stage", f"{groups.merged_at[merges.step + tree.rows]}", groups.merged_at.integers[tree.rows :]),
    ]


def _changes(leaves: Leaves, merges: Merges) -> Block | None:
    """From the merge before. One that is only rounding away from 0 gives nothing to divide by."""
    if merges.step.size == 1:
        return None
    heights = leaves.tree.heights
    before = merges.heights[merges.step - 1]
    formula = f'IF({before}>{leaves.space.ties.margin},{merges.heights}/{before}-1,"")'
    divisors = np.r_[0, heights[:-1]]
    values = ratio(heights, divisors * (divisors > leaves.tree.ties.margin)) - 1
    return calc("height_change", (merges.step,), {0: None, 1: formula}, values, "percent", when=[merges.made])
