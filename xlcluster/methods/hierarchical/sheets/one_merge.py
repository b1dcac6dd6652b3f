"""A page that shows any one merge of a larger table: the new group, its distances, and the reduced matrix."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, define, echo, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts, Item, Text
from xlcluster.methods.hierarchical.reference import reduced_matrix
from xlcluster.methods.hierarchical.sheets.first_look import LOWER_TRIANGLE
from xlcluster.methods.hierarchical.sheets.groups import MEMBERS_WIDTH
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import counts_up_to

_MOST_GROUPS_IN_MATRIX = 60
_GROUPS_AT_FIRST = 8  # it opens on the merge that leaves this many, whose matrix fits a screen


@dataclass(kw_only=True)
class _Standing:
    """The groups that stand after the merge, with spare lines."""

    axis: Axis
    in_use: Block
    numbers: Block
    members: Block
    labels: Block
    working: list[Item]


def add_one_merge_page(draft: Draft, leaves: Leaves, merges: Merges, distances: Block) -> None:
    tree = leaves.tree
    first_shown = max(tree.rows - _GROUPS_AT_FIRST, 1)
    menu = draft.given("input_merge_shown", "merge_shown", (), first_shown, "count", choices=merges.numbers[:])
    formula = f"IF({counts_up_to(menu, f'COUNT({merges.numbers})')}=1,{menu},1)"
    shown = calc("merge", (), formula, int(menu.value))
    new, described = _new_group(leaves, merges, shown)
    standing = _standing(leaves, merges, shown)
    matrix = _reduced_matrix(leaves, distances, shown, standing)
    assert matrix.rows and matrix.columns

    page = draft.page("one_merge", "working")
    is_cut_short = standing.axis.size > _MOST_GROUPS_IN_MATRIX
    listed = [standing.numbers, standing.members]
    page.add(Facts([menu], 2), Columns(described))
    page.add(
        draft.section("standing_matrix"),
        Text(draft.say("sheets.one_merge.cut_short", count=_MOST_GROUPS_IN_MATRIX)) if is_cut_short else None,
        Columns([*(echo(block, (matrix.rows,), width=block.width) for block in listed), matrix]),
        draft.section("to_new_group"),
        Columns([*listed, *_to_new_group(leaves, merges, distances, new, standing)]),
    )
    following = f"MIN({shown}+1,COUNT({merges.numbers}))"
    at = min(int(shown.value), tree.rows - 2)
    pair = f"INDEX({merges.older},{following}),INDEX({merges.younger},{following})"
    next_row = calc("next_row", (), f"MAX({pair})", max(tree.older[at], tree.younger[at]) + 1)
    next_column = calc("next_column", (), f"MIN({pair})", min(tree.older[at], tree.younger[at]) + 1)
    page.add(draft.section("standing"), Facts([shown, next_row, next_column], 2), standing.working)
    column_group = f"INDEX({standing.numbers[:]},COLUMNS({matrix[0, : matrix.columns + 1]}))"
    is_next = f"AND({standing.numbers[matrix.rows]}={next_row},{column_group}={next_column})"
    page.highlights.append(Highlight([matrix], is_next, "marked"))


def _new_group(leaves: Leaves, merges: Merges, shown: Block) -> tuple[Block, list[Block]]:
    """Its number, and the columns that describe it."""
    groups = merges.groups
    at = int(shown.value) - 1
    group = leaves.tree.rows + at
    new = calc("new_group", (), f"{leaves.room}+{shown}", group + 1)
    formula = f"INDEX({groups.members},{new})"
    members = calc("members", (), formula, groups.members.array[[group]], "paragraph", width=MEMBERS_WIDTH)
    figures = [
        calc(column.title, (), f"INDEX({column},{shown})", column.array[at], column.look)
        for column in (merges.older, merges.younger, merges.heights)
    ]
    if groups.means:
        space = leaves.space
        formula = space.to_original(f"INDEX({groups.means.table},{new})")
        values = space.reference.scaling.undo(leaves.tree.means[group])
        figures.append(calc("original_mean", (None, space.data.variable), formula, values))
    return new, [new, members, *figures]


def _standing(leaves: Leaves, merges: Merges, shown: Block) -> _Standing:
    tree = leaves.tree
    groups = merges.groups
    group = groups.axis
    is_unmerged = f"OR({groups.merged_at}=0,{groups.merged_at}>{shown})"
    stands = calc(
        "stands",
        (group,),
        f"IF(AND({is_unmerged},{groups.numbers}<={leaves.room}+{shown}),1,0)",
        tree.active[int(shown.value)],
    )
    counted = calc("standing_so_far", (group,), "", stands.integers.cumsum())
    define(counted, {0: f"{stands}", 1: f"{counted[group - 1]}+{stands}"})

    axis = Axis("group", tree.rows - 1)
    lines = numbering("line", axis)
    standing = tree.standing(int(shown.value))
    at = np.resize(standing, axis.size)
    in_use = calc("line_used", (axis,), f"IF({lines}<={counted[-1]},1,0)", lines.integers <= len(standing))
    numbers = calc("group", (axis,), f"MATCH({lines},{counted},0)", at + 1, when=[in_use])

    def looked_up(column: Block) -> Block:
        formula = f"INDEX({column},{numbers})"
        return calc(column.title, (axis,), formula, column.array[at], column.look, when=[in_use], width=column.width)

    labels = axis.labels = looked_up(groups.labels)
    return _Standing(
        axis=axis,
        in_use=in_use,
        numbers=numbers,
        members=looked_up(groups.members),
        labels=labels,
        working=[Columns([lines, labels, in_use]), Columns([numbering("group", group), stands, counted])],
    )


def _reduced_matrix(leaves: Leaves, distances: Block, shown: Block, standing: _Standing) -> Block:
    down = standing.axis.twin(min(standing.axis.size, _MOST_GROUPS_IN_MATRIX))
    across = down.twin(down.size - 1)
    known = reduced_matrix(leaves.tree, int(shown.value))[: down.size, : across.size]
    values = np.full((down.size, across.size), np.nan)
    values[: known.shape[0], : known.shape[1]] = known
    formula = f"INDEX({distances.whole},{standing.numbers[down]},{standing.numbers[across]})"
    return calc("distance_to", (down, across), formula, values, when=[standing.in_use[down]], shape=LOWER_TRIANGLE)


def _to_new_group(leaves: Leaves, merges: Merges, distances: Block, new: Block, standing: _Standing) -> list[Block]:
    """Each other group's distance to it, and the differences between their means."""
    tree = leaves.tree
    group = int(new.value) - 1
    at = standing.numbers.integers - 1
    is_other = at < group
    numbers = standing.numbers

    formula = f'IF({numbers}<{new},INDEX({distances.whole},{new},{numbers}),"")'
    to_new = calc("distance_to_new", (standing.axis,), formula, tree.distances[group, at], when=[standing.in_use])
    if not merges.groups.means:
        return [to_new]
    means = merges.groups.means.table
    formula = f'IF({numbers}<{new},ABS(INDEX({means},{numbers})-INDEX({means},{new})),"")'
    gaps = np.where(is_other[:, None], np.abs(tree.means[at] - tree.means[group]), np.nan)
    axes = (standing.axis, leaves.space.data.variable)
    return [to_new, calc("difference_to_new", axes, formula, gaps, when=[standing.in_use])]
