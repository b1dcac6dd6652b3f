"""Every group of the tree, one to a line: first the rows, then the group that each merge makes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, as_text, calc, constant, define, numbering
from xlcluster.grid.items import Columns, Item
from xlcluster.methods.hierarchical import HierarchicalSettings
from xlcluster.methods.hierarchical.tree import Tree, value_ranks
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space

MEMBERS_WIDTH = 30
_LONGEST_MEMBERS = 80  # characters


@dataclass(kw_only=True)
class Ranks:
    """The rows in the order of their values, which sorting the data does not change."""

    start: Block
    by_variable: Block
    final: Block


@dataclass(kw_only=True)
class Groups:
    axis: Axis
    numbers: Block
    labels: Block  # a row's name, or # and a merged group's number
    members: Block
    sizes: Block
    order: Block  # from the oldest
    merged_at: Block
    means: Block  # a stack
    gaps: Block  # for each merge, the younger group's mean less the older's
    ranks: Ranks


def own_names(settings: HierarchicalSettings, space: Space, axis: Axis, numbers: Block) -> tuple[str, list[str]]:
    """What each row is called, as a formula along `axis` and as text. A repeated name gets its row's number."""
    labels = space.data.point.labels
    assert labels
    names = list(as_text(labels.array))
    if settings.repeated_names:
        return f'{numbers}&" "&{labels[axis]}', [f"{row} {name}" for row, name in enumerate(names, 1)]
    return f'{labels[axis]}&""', names


def stack(title: str, axes: tuple[Axis, Axis], values: np.ndarray, look: str = "") -> Block:
    """One table for formulas to read, whose cells are those of the blocks that become its parts."""
    return constant(title, axes, values, look)


def declare_groups(
    settings: HierarchicalSettings, space: Space, tree: Tree, *, numbers_of_merges: Block, older: Block, younger: Block
) -> Groups:
    """A formula names only the lines above its own, which keeps the groups free of circular references."""
    count = tree.rows
    group = Axis("group", 2 * count - 1)
    numbers = numbering("group", group)
    pair = (older[group - count], younger[group - count])

    own_name, names = own_names(settings, space, group, numbers)
    tags = [*names, *(f"#{number}" for number in range(count + 1, 2 * count))]
    labels = group.labels = calc("group_name", (group,), {0: own_name, count: f'"#"&{numbers}'}, tags)
    members = calc("members", (group,), "", _member_lists(tree, names), "paragraph", width=MEMBERS_WIDTH)
    both = '&", "&'.join(f"INDEX({members[:group]},{part})" for part in pair)
    shortened = f'LEFT({both},{_LONGEST_MEMBERS})&IF(LEN({both})>{_LONGEST_MEMBERS},"…","")'
    define(members, {0: own_name, count: shortened})

    sizes = calc("size", (group,), "", tree.sizes)
    define(sizes, {0: f"COUNT({numbers})", count: "+".join(f"INDEX({sizes[:group]},{part})" for part in pair)})
    ranks = _declare_ranks(space, tree)
    row_order = ranks.final[group] if settings.ties_by_values else numbers
    order = calc("age_order", (group,), {0: f"{row_order}", count: f"{numbers}"}, tree.order)
    absorbed = "+".join(f"SUMIF({part},{numbers},{numbers_of_merges})" for part in (older, younger))
    merged_at = calc("merged_at", (group,), {0: absorbed, group.size - 1: f"{sizes}"}, tree.merged_at())

    means = stack("group_mean", (group, space.data.variable), tree.means)
    step = numbers_of_merges.rows
    assert step
    axes = (step, space.data.variable)
    older_mean, younger_mean = (f"INDEX({means[: step + count]},{part})" for part in (older, younger))
    gaps = calc("mean_gap", axes, f"{younger_mean}-{older_mean}", tree.means[tree.younger] - tree.means[tree.older])
    formula = f"{older_mean}+{gaps}*INDEX({sizes[: step + count]},{younger})/{sizes[step + count]}"
    means.parts = [
        calc("group_mean", space.points.axes, f"{space.points}", space.points.values),
        calc("group_mean", axes, formula, tree.means[count:], meaning="group_mean"),
    ]
    return Groups(
        axis=group,
        numbers=numbers,
        labels=labels,
        members=members,
        sizes=sizes,
        order=order,
        merged_at=merged_at,
        means=means,
        gaps=gaps,
        ranks=ranks,
    )


def _member_lists(tree: Tree, names: list[str]) -> list[str]:
    lists = list(names)
    for older, younger in zip(tree.older, tree.younger, strict=True):
        joined = f"{lists[older]}, {lists[younger]}"
        lists.append(joined if len(joined) <= _LONGEST_MEMBERS else joined[:_LONGEST_MEMBERS] + "…")
    return lists


def _declare_ranks(space: Space, tree: Tree) -> Ranks:
    point = space.data.point
    variable = space.data.variable
    values = value_ranks(space.reference.array, tree.ties)
    start = constant("rank_at_start", (point,), 1)
    ranks = calc("rank_by", (point, variable), "", values[:, :-1])
    # To the left of the first variable stands `start`.
    own = ranks[point, variable - 1]
    everyone = ranks[:, variable - 1]
    is_lower = f"{space.points[:]}<{space.points}-{space.ties.margin}"
    define(ranks, f"{own}+IF(COUNTIF({everyone},{own})=1,0,SUMPRODUCT(({everyone}={own})*({is_lower})))")
    last = ranks[point, -1]
    final = calc("rank", (point,), f"{last}+COUNTIF({ranks[: point + 1, -1]},{last})-1", values[:, -1])
    return Ranks(start=start, by_variable=ranks, final=final)


def add_tree_page(draft: Draft, space: Space, groups: Groups, more: list[Item]) -> None:
    ranks = groups.ranks
    described = [groups.numbers, groups.labels, groups.members, groups.sizes, groups.order, groups.merged_at]
    draft.page("tree", "machinery").add(
        draft.section("groups", groups.means.parts[1]),
        Columns([*described, groups.means, groups.gaps]),
        draft.section("ranks", ranks.by_variable),
        Columns([*space.data.row_headings(), ranks.start, ranks.by_variable, ranks.final]),
        more,
    )
