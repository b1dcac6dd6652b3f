"""Merging as a book does it: the nearest pair of a matrix, the new group, its distances, and the reduced matrix.

Each merge reads only the list of groups and the matrix just above it.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.grid.blocks import Axis, Block, Formula, calc, constant, define, numbering
from xlcluster.measures.distances import EUCLIDEAN, SQUARED
from xlcluster.methods.hierarchical import HierarchicalSettings
from xlcluster.methods.hierarchical.linkages import LINKAGES, Terms
from xlcluster.methods.hierarchical.reference import reduced_matrix
from xlcluster.methods.hierarchical.sheets.first_look import LOWER_TRIANGLE, FirstLook
from xlcluster.methods.hierarchical.sheets.groups import MEMBERS_WIDTH, own_names
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.methods.hierarchical.tree import Tree
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class Listed:
    """Some groups, in the order of their numbers."""

    axis: Axis
    numbers: Block
    members: Block
    sizes: Block
    means: Block | None  # only where the linkage uses them, and for the rows themselves
    lines: Block | None = None  # where each stood in the list that it was taken from

    def label(self, index: Axis | int) -> str:
        """Short enough to head a column."""
        return f'IF({self.sizes[index]}=1,{self.members[index]},"#"&{self.numbers[index]})'

    def labels(self) -> list[str]:
        listed = zip(self.numbers.integers, self.members.array, self.sizes.integers, strict=True)
        return [members if size == 1 else f"#{number}" for number, members, size in listed]


@dataclass(kw_only=True)
class Matrix:
    groups: Listed
    across: Axis
    labels: Block
    cells: Block


@dataclass(kw_only=True)
class Nearest:
    """The smallest distance of a matrix, and where it stands."""

    height: Block
    in_row: Block  # flags beside the matrix
    in_column: Block  # flags under it, for the first row that has one
    pair: Listed


@dataclass(kw_only=True)
class NewGroup:
    number: Block
    members: Block
    size: Block
    mean: Block | None
    original_mean: Block | None


@dataclass(kw_only=True)
class Reduction:
    """The distances to the new group, which is the last one listed, and the matrix that they complete."""

    differences: Block | None
    to_parts: dict[Block, Block]  # the distances to the two parts, each with its heading
    distances: Block
    matrix: Matrix


@dataclass(kw_only=True)
class Merge:
    before: Matrix
    nearest: Nearest
    new: NewGroup
    reduction: Reduction | None  # none after the last merge


@dataclass(kw_only=True)
class Steps:
    first_look: FirstLook | None
    merges: list[Merge]


def declare_steps(
    draft: Draft, settings: HierarchicalSettings, space: Space, tree: Tree, first_look: FirstLook | None
) -> Steps:
    declarer = _Declarer(settings, space, tree, first_look)
    matrix = declarer.first_matrix(space.copy_of_points(draft))
    merges = []
    for number in range(1, tree.rows):
        nearest = declarer.nearest(number, matrix)
        new = declarer.new_group(number, nearest.pair)
        reduction = declarer.reduction(number, matrix, nearest.pair, new) if number < tree.rows - 1 else None
        merges.append(Merge(before=matrix, nearest=nearest, new=new, reduction=reduction))
        matrix = reduction.matrix if reduction else matrix
    return Steps(first_look=first_look, merges=merges)


def fill_schedule(schedule: Merges, steps: Steps) -> None:
    found = [merge.nearest for merge in steps.merges]
    define(schedule.older.number, [f"{each.pair.numbers[0]}" for each in found])
    define(schedule.younger.number, [f"{each.pair.numbers[1]}" for each in found])
    define(schedule.heights, [f"{each.height}" for each in found])
    define(schedule.tied, [f"IF(SUM({each.in_row})*SUM({each.in_column})>1,1,0)" for each in found])


class _Declarer:
    """Merges are numbered from 1."""

    def __init__(self, settings: HierarchicalSettings, space: Space, tree: Tree, first_look: FirstLook | None) -> None:
        self.settings = settings
        self.space = space
        self.tree = tree
        self.linkage = LINKAGES[settings.linkage]
        self.differences = first_look.differences if first_look else []
        self.member_lists: list[str] = []  # of every group so far

    def first_matrix(self, points: Block) -> Matrix:
        point = self.space.data.point
        numbers = numbering("group", point)
        formula, names = own_names(self.settings, self.space, point, numbers)
        self.member_lists += names
        rows = Listed(
            axis=point,
            numbers=numbers,
            members=calc("members", (point,), formula, names, "paragraph", width=MEMBERS_WIDTH),
            sizes=constant("size", (point,), 1),
            means=points,
        )
        across = point.twin(point.size - 1)
        formula = EUCLIDEAN.formula(points, points[across])
        if self.differences:
            formula = "SQRT(SUMSQ(" + ",".join(f"{each.matrix[point, across]}" for each in self.differences) + "))"
        return self._matrix(0, rows, across, formula)

    def _matrix(self, number: int, groups: Listed, across: Axis, formula: Formula) -> Matrix:
        cells = calc(
            "distance_to",
            (groups.axis, across),
            formula,
            reduced_matrix(self.tree, number),
            shape=LOWER_TRIANGLE,
            meaning=meaning("reduced_matrix", number) if number else "distance",
        )
        labels = calc("group_name", (None, across), groups.label(across), groups.labels()[:-1], "header")
        return Matrix(groups=groups, across=across, labels=labels, cells=cells)

    def nearest(self, number: int, matrix: Matrix) -> Nearest:
        tree = self.tree
        groups = matrix.groups
        cells = matrix.cells
        smallest = np.nanmin(cells.values)
        height = calc("smallest", (), f"MIN({cells})", smallest, meaning=meaning("height", number))
        limit = self.space.ties.limit(height)
        is_near = cells.values <= tree.ties.limit(smallest)

        merged = np.array([tree.older[number - 1], tree.younger[number - 1]])
        at = np.searchsorted(tree.standing(number - 1), merged)
        two = Axis("group", 2)
        lines = calc("line_above", (two,), "", at + 1, "count")
        in_row = calc(
            "in_row", (groups.axis,), {0: None, 1: f"IF(MIN({cells})<={limit},1,0)"}, is_near.any(axis=1), "count"
        )
        is_left = f"{groups.numbers[matrix.across]}<INDEX({groups.numbers},{lines[1]})"
        formula = f"IF(AND({is_left},INDEX({cells},{lines[1]})<={limit}),1,0)"
        in_column = calc("in_column", (None, matrix.across), formula, is_near[at[1]], "count")
        define(lines, [f"MATCH(1,{in_column},0)", f"MATCH(1,{in_row},0)"])

        numbers = calc("group", (two,), f"INDEX({groups.numbers},{lines})", merged + 1)
        return Nearest(height=height, in_row=in_row, in_column=in_column, pair=self._taken(groups, numbers, lines))

    def _taken(self, source: Listed, numbers: Block, lines: Block, new: NewGroup | None = None) -> Listed:
        """Groups looked up in an earlier list, and then perhaps the new one."""
        axis = numbers.rows
        assert axis
        at = numbers.integers - 1

        def looked_up(column: Block, last: Block | None) -> Formula:
            formula = f"INDEX({column},{lines})"
            return {0: formula, axis.size - 1: f"{last}"} if last else formula

        means = None
        if self.linkage.uses_means:
            assert source.means
            formula = looked_up(source.means, new.mean if new else None)
            means = calc("group_mean", (axis, self.space.data.variable), formula, self.tree.means[at])
        formula = looked_up(source.members, new.members if new else None)
        names = [self.member_lists[group] for group in at]
        return Listed(
            axis=axis,
            numbers=numbers,
            members=calc("members", (axis,), formula, names, "paragraph", width=MEMBERS_WIDTH),
            sizes=calc("size", (axis,), looked_up(source.sizes, new.size if new else None), self.tree.sizes[at]),
            means=means,
            lines=lines,
        )

    def new_group(self, number: int, pair: Listed) -> NewGroup:
        tree = self.tree
        group = tree.rows + number - 1
        self.member_lists.append(", ".join(pair.members.array))
        formula = f'{pair.members[0]}&", "&{pair.members[1]}'
        members = calc("members", (), formula, self.member_lists[-1:], "paragraph", width=MEMBERS_WIDTH)
        size = calc("size", (), f"{pair.sizes[0]}+{pair.sizes[1]}", tree.sizes[group])
        mean = None
        original = None
        if pair.means:
            axes = (None, self.space.data.variable)
            formula = f"({pair.sizes[0]}*{pair.means[0]}+{pair.sizes[1]}*{pair.means[1]})/{size}"
            mean = calc("group_mean", axes, formula, tree.means[group], meaning=meaning("new_mean", number))
            if self.settings.scale != "none":
                values = self.space.reference.scaling.undo(tree.means[group])
                original = calc("original_mean", axes, self.space.to_original(mean), values)
        return NewGroup(
            number=constant("group", (), group + 1), members=members, size=size, mean=mean, original_mean=original
        )

    def reduction(self, number: int, before: Matrix, pair: Listed, new: NewGroup) -> Reduction:
        tree = self.tree
        standing = tree.standing(number)
        groups = self._survivors(number, before.groups, pair, new)
        axis = groups.axis
        last = axis.size - 1

        def for_others(title: str, formula: str, values: np.ndarray, word: str = "") -> Block:
            axes = (axis, self.space.data.variable) if values.ndim == 2 else (axis,)
            return calc(title, axes, {0: formula, last: None}, values, meaning=word)

        differences = None
        to_parts = {}
        squared_gap = ""
        if groups.means:
            squared_gap = SQUARED.formula(groups.means, groups.means[last])
            if self.differences:
                gaps = np.abs(tree.means[standing] - tree.means[standing[-1]])
                differences = for_others("difference_to_new", f"ABS({groups.means}-{groups.means[last]})", gaps)
                squared_gap = f"SUMSQ({differences})"
        else:
            assert pair.lines
            for side, part in enumerate(pair.numbers.integers - 1):
                both = f"{groups.lines},{pair.lines[side]}"
                formula = f"INDEX({before.cells},MAX({both}),MIN({both}))"
                heading = calc("group_name", (), pair.label(side), [pair.labels()[side]], "header")
                to_parts[for_others("distance_to", formula, tree.between(part, standing))] = heading
        to_a, to_b = list(to_parts) or ("", "")
        terms = Terms[object](
            to_a=to_a,
            to_b=to_b,
            size_a=pair.sizes[0],
            size_b=pair.sizes[1],
            size_new=groups.sizes[last],
            size_other=groups.sizes,
            squared_gap=squared_gap,
        )
        values = tree.distances[standing[-1], standing]
        word = meaning("distance_to_new", number)
        distances = for_others("distance_to_new", self.linkage.formula(terms), values, word)

        across = axis.twin(last)
        assert groups.lines
        kept = f"INDEX({before.cells},{groups.lines},{groups.lines[across]})"
        # With two groups left, the only cell is the new one.
        rows = {0: kept if last > 1 else None, last: f"{distances[across]}"}
        matrix = self._matrix(number, groups, across, rows)
        return Reduction(differences=differences, to_parts=to_parts, distances=distances, matrix=matrix)

    def _survivors(self, number: int, before: Listed, pair: Listed, new: NewGroup) -> Listed:
        """The list without the pair, so that later groups move up by a line or two, and with the new group."""
        standing = self.tree.standing(number)
        axis = Axis("group", len(standing))
        last = axis.size - 1
        same, one_down, two_down = (before.numbers[axis + lines] for lines in range(3))
        formula = f"IF({same}<{pair.numbers[0]},{same},IF({one_down}<{pair.numbers[1]},{one_down},{two_down}))"
        numbers = calc("group", (axis,), {0: formula, last: f"{new.number}"}, standing + 1)
        at = np.searchsorted(self.tree.standing(number - 1), standing)
        formula = f"MATCH({numbers},{before.numbers},0)"
        lines = calc("line_above", (axis,), {0: formula, last: None}, at + 1, "count")
        return self._taken(before, numbers, lines, new)
