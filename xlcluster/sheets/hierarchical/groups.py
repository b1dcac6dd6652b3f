"""The blocks that describe the groups and their merges, which every hierarchical sheet shares."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, Formula, as_text, calc, define, stack
from xlcluster.reference.hierarchical import Tree
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.space import Space

_LONGEST_MEMBERS = 80


@dataclass
class Merges:
    tree: Tree
    step: Axis
    group: Axis
    step_numbers: Block
    numbers: Block  # of the groups
    labels: Block
    members: Block
    sizes: Block
    means: Block
    distances: Block
    older: Block
    younger: Block
    heights: Block
    peak: Block
    inverted: Block
    tied: Block


def group_blocks(
    draft: Draft, space: Space, tree: Tree, numbers: Block, older: Block, younger: Block
) -> tuple[Block, Block, Block, Block]:
    data, group, step = space.data, numbers.rows, older.rows
    assert group and step and data.point.labels
    count, names = data.point.size, list(as_text(data.point.labels.array))
    first, second, own_name = older[group - count], younger[group - count], f'{data.point.labels[group]}&""'
    if draft.plan.repeated_names:
        own_name, names = (
            f'{numbers}&" "&{data.point.labels[group]}',
            [f"{row} {name}" for row, name in enumerate(names, 1)],
        )
    tags = [*names, *(f"#{number + 1}" for number in range(count, group.size))]
    labels = calc("group_name", (group,), {0: own_name, count: f'"#"&{numbers}'}, tags)

    for a, b in zip(tree.older, tree.younger, strict=True):
        joined = f"{names[a]}, {names[b]}"
        names.append(joined if len(joined) <= _LONGEST_MEMBERS else joined[:_LONGEST_MEMBERS] + "…")
    members = calc("members", (group,), "", names, "paragraph", width=32)
    both = f'INDEX({members[:group]},{first})&", "&INDEX({members[:group]},{second})'
    define(members, {0: own_name, count: f'LEFT({both},{_LONGEST_MEMBERS})&IF(LEN({both})>{_LONGEST_MEMBERS},"…","")'})
    sizes = calc("size", (group,), "", tree.sizes)
    define(sizes, {0: f"COUNT({numbers})", count: f"INDEX({sizes[:group]},{first})+INDEX({sizes[:group]},{second})"})

    means = stack("group_mean", (group, data.variable), tree.means)
    a, b = (f"INDEX({means[: step + count]},{part})" for part in (older, younger))
    formula = f"{a}+({b}-{a})*INDEX({sizes[: step + count]},{younger})/{sizes[step + count]}"
    means.parts = [
        calc("group_mean", data.cells.axes, f"{space.points}", space.array),
        calc("group_mean", (step, data.variable), formula, tree.means[count:]),
    ]
    return labels, members, sizes, means


def staircase(title: str, axes: tuple[Axis, Axis], formula: Formula, values: np.ndarray, late: int) -> Block:
    """A block with no cells for a group that has not formed yet: group `late` is missing only from the first row."""
    first_rows = [min(max(0, column - late + 1), axes[0].size) for column in range(axes[1].size)]
    return calc(title, axes, formula, values, first_rows=first_rows)
