"""The exercise's tables: the merges that the student picks, and the groups that stand after each."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import EMPTY, Axis, Block, Selection, calc, constant, define, echo
from xlcluster.measures.arrays import Integers
from xlcluster.measures.distances import EUCLIDEAN, SQUARED
from xlcluster.methods.hierarchical.linkages import Linkage, Terms
from xlcluster.methods.hierarchical.tree import Tree
from xlcluster.notation.patterns import Shape
from xlcluster.workbook.asking import title
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space

_BELOW_DIAGONAL = Shape(stairs=0)
_MEMBERS_WIDTH = 14


@dataclass(kw_only=True)
class Stage:
    """The groups that stand before a merge, from the lowest number to the highest."""

    numbers: Block
    heading: Block  # the same across, without the last
    members: Block
    sizes: Block | None  # None for single rows
    means: Block | None  # None where the linkage needs none
    distances: Block  # below the diagonal

    def place_of(self, number: object) -> str:
        return f"MATCH({number},{self.numbers[:]},0)"

    def size_of(self, number: object) -> str:
        return f"INDEX({self.sizes[:]},{self.place_of(number)})" if self.sizes else "1"

    def distance(self, higher: object, lower: object) -> str:
        return f"INDEX({self.distances.whole},{self.place_of(higher)},{self.place_of(lower)})"


@dataclass(kw_only=True)
class Merging:
    tree: Tree
    numbers: Block
    older: Block
    younger: Block
    heights: Block
    new_groups: Block
    is_picked: Block  # 1 once a merge's two cells name groups that are standing
    stages: list[Stage]

    def pair(self, merge: int) -> tuple[str, str]:
        """The lower number and the higher, in whichever order they were typed."""
        both = f"{self.older[merge]},{self.younger[merge]}"
        return f"MIN({both})", f"MAX({both})"


def declare_merging(draft: Draft, space: Space, tree: Tree, linkage: Linkage) -> Merging:
    merge = Axis("merge", tree.rows - 1)
    numbers = np.arange(1, tree.rows)
    merging = Merging(
        tree=tree,
        numbers=constant(title("merge"), (merge,), numbers),
        stages=[_rows(draft, space, tree)],
        older=calc(title("older"), (merge,), "", tree.older + 1),
        younger=calc(title("younger"), (merge,), "", tree.younger + 1),
        heights=calc(title("height"), (merge,), "", tree.heights, meaning="result_heights"),
        new_groups=constant(title("new_group"), (merge,), tree.rows + numbers),
        is_picked=calc(title("is_picked"), (merge,), "", 1),
    )
    for done in range(merge.size - 1):
        merging.stages.append(_after(space, merging, done, linkage))
    _define_merges(space, merging)
    return merging


def _rows(draft: Draft, space: Space, tree: Tree) -> Stage:
    point = space.data.point
    column = Axis("point", point.size - 1)
    numbers = constant(title("row"), (point,), np.arange(1, point.size + 1))
    points = space.copy_of_points(draft)
    values = tree.distances[: point.size, : column.size]
    formula = EUCLIDEAN.formula(points, points[column])
    return Stage(
        numbers=numbers,
        heading=_heading(numbers, column),
        members=numbers,
        sizes=None,
        means=points,
        distances=calc(title("distances"), (point, column), formula, values, shape=_BELOW_DIAGONAL),
    )


def _heading(numbers: Block, column: Axis) -> Block:
    return echo(numbers, (None, column), look="header")


def _after(space: Space, merging: Merging, merge: int, linkage: Linkage) -> Stage:
    """Everything but the new group's mean and distances is carried over from the table before."""
    tree = merging.tree
    before = merging.stages[merge]
    standing = tree.standing(merge + 1)
    group = Axis("group", len(standing))
    other = Axis("group", group.size - 1)
    lower, higher = merging.pair(merge)
    picked = [merging.is_picked[merge]]

    here, below, further = (before.numbers[group + offset] for offset in range(3))
    kept = f"IF({here}<{lower},{here},IF({below}<{higher},{below},{further}))"
    formulas = {0: kept, other.size: f"{merging.new_groups[merge]}"}
    numbers = calc(title("group"), (group,), formulas, standing + 1, when=picked)

    def members_of(number: object) -> str:
        return f"INDEX({before.members[:]},{before.place_of(number)})"

    formulas = {0: f'{members_of(numbers)}&""', other.size: f'{members_of(lower)}&", "&{members_of(higher)}'}
    lists = [_members(tree, each) for each in standing]
    members = calc(title("members"), (group,), formulas, lists, when=picked, width=_MEMBERS_WIDTH)
    formulas = {0: before.size_of(numbers), other.size: f"{before.size_of(lower)}+{before.size_of(higher)}"}
    sizes = calc(title("size"), (group,), formulas, tree.sizes[standing], when=picked)
    means = _means(space, merging, merge, numbers, sizes[-1]) if linkage.uses_means else None

    def distance_from(part: str) -> str:
        return before.distance(f"MAX({part},{numbers[other]})", f"MIN({part},{numbers[other]})")

    terms = Terms[object](
        to_a=distance_from(lower),
        to_b=distance_from(higher),
        size_a=before.size_of(lower),
        size_b=before.size_of(higher),
        size_new=sizes[-1],
        size_other=sizes[other],
        squared_gap=SQUARED.formula(means[-1], means[other]) if means else "",
    )
    values = tree.distances[np.ix_(standing, standing[:-1])]
    distances = constant(title("distances"), (group, other), values)
    distances.parts = [
        _kept_distances(before, numbers, other, values[:-1], picked[0]),
        calc(title("distances"), (None, other), linkage.formula(terms), values[-1]),
    ]
    heading = _heading(numbers, other)
    return Stage(numbers=numbers, heading=heading, members=members, sizes=sizes, means=means, distances=distances)


def _members(tree: Tree, group: int | Integers) -> str:
    if group < tree.rows:
        return str(group + 1)
    return ", ".join(_members(tree, parts[group - tree.rows]) for parts in (tree.older, tree.younger))


def _means(space: Space, merging: Merging, merge: int, numbers: Block, size: Selection) -> Block:
    before = merging.stages[merge]
    assert before.means and numbers.rows
    earlier = before.means[:, ...]
    values = merging.tree.means[numbers.integers - 1]
    variable = space.data.variable
    other = Axis("group", numbers.rows.size - 1)

    def mean_of(number: object) -> str:
        return f"INDEX({earlier},{before.place_of(number)})"

    carried = _unless_empty(mean_of(numbers[other]))
    weighted = "+".join(f"{before.size_of(part)}*{mean_of(part)}" for part in merging.pair(merge))
    means = constant(title("mean"), (numbers.rows, variable), values)
    means.parts = [
        calc(title("mean"), (other, variable), carried, values[:-1], when=[merging.is_picked[merge]]),
        calc(title("mean"), (None, variable), f"({weighted})/{size}", values[-1]),
    ]
    return means


def _kept_distances(before: Stage, numbers: Block, column: Axis, values: np.ndarray, picked: Selection) -> Block:
    row = column.twin()
    if row.size == 1:
        return constant(None, (row, column), values)
    formula = _unless_empty(before.distance(numbers[row], numbers[column]))
    return calc(title("distances"), (row, column), formula, values, when=[picked], shape=_BELOW_DIAGONAL)


def _unless_empty(cell: str) -> str:
    return f"IF({cell}={EMPTY},{EMPTY},{cell})"


def _define_merges(space: Space, merging: Merging) -> None:
    """Of tied pairs, the first that is met when reading the table line by line."""
    heights, older, younger, is_picked = [], [], [], []
    for merge, stage in enumerate(merging.stages):
        table = stage.distances.whole
        numbers = stage.numbers[:]
        # Added to every other group's number, so that the smallest sum is the one wanted.
        penalty = f"MAX({merging.new_groups[:]})"
        is_nearest = f"({table}<={space.ties.limit(f'MIN({table})')})*({table}<>{EMPTY})"
        on_its_line = f"{is_nearest}*({numbers}={merging.younger[merge]})"
        heights.append(f"MIN({table})")
        younger.append(f"SUMPRODUCT(MIN({numbers}+{penalty}*(1-{is_nearest})))")
        older.append(f"SUMPRODUCT(MIN({stage.heading[:]}+{penalty}*(1-{on_its_line})))")
        a = merging.older[merge]
        b = merging.younger[merge]
        are_standing = f"AND({a}<>{b},COUNTIF({numbers},{a})=1,COUNTIF({numbers},{b})=1)"
        is_picked.append(f"IF(COUNT({a},{b})=2,IF({are_standing},1,0),0)")
    define(merging.heights, heights)
    define(merging.older, older)
    define(merging.younger, younger)
    define(merging.is_picked, is_picked)
