"""Merging as a book does it: the nearest pair of a matrix, the new group, its distances, and the reduced matrix.

Each merge reads only the list of groups and the matrix just above it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.grid.blocks import Axis, Block, Formula, Title, calc, constant, define, echo, numbering
from xlcluster.language import Message
from xlcluster.measures.distances import SQUARED
from xlcluster.methods.hierarchical.linkages import LINKAGES, Terms
from xlcluster.methods.hierarchical.reference import reduced_matrix
from xlcluster.methods.hierarchical.sheets.first_look import LOWER_TRIANGLE, explains_the_steps
from xlcluster.methods.hierarchical.sheets.groups import MEMBERS_WIDTH
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.methods.hierarchical.sheets.merges import Merges


@dataclass(kw_only=True)
class Listed:
    """Some groups, in the order of their numbers."""

    axis: Axis
    numbers: Block
    members: Block
    sizes: Block
    centres: Block | None  # only where a linkage uses them, and for the rows themselves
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
    weights: Block | None = None  # of the pair, in its centre
    centre: Block | None = None
    original_centre: Block | None = None


@dataclass(kw_only=True)
class Reduction:
    """The distances to the new group, which is the last one listed, and the matrix that they complete."""

    differences: Block | None
    to_parts: dict[Block, Block]  # the distances to the two parts, each with its heading
    by_linkage: dict[str, Block]  # what each linkage of the drop-down makes of the same figures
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
    linkage_number: Block
    merges: list[Merge]


def declare_steps(leaves: Leaves) -> Steps:
    declarer = _Declarer(leaves)
    matrix = declarer.first_matrix()
    last = leaves.axis.size - 1
    merges = []
    for number in range(1, last + 1):
        nearest = declarer.nearest(number, matrix)
        new = declarer.new_group(number, nearest.pair)
        reduction = declarer.reduction(number, matrix, nearest.pair, new) if number < last else None
        merges.append(Merge(before=matrix, nearest=nearest, new=new, reduction=reduction))
        matrix = reduction.matrix if reduction else matrix
    return Steps(linkage_number=declarer.linkage_number, merges=merges)


def fill_merges(merges: Merges, steps: Steps) -> None:
    found = [merge.nearest for merge in steps.merges]
    define(merges.older, [f"{each.pair.numbers[0]}" for each in found])
    define(merges.younger, [f"{each.pair.numbers[1]}" for each in found])
    define(merges.heights, [f"{each.height}" for each in found])
    define(merges.tied, [f"IF(SUM({each.in_row})*SUM({each.in_column})>1,1,0)" for each in found])


class _Declarer:
    """Merges are numbered from 1."""

    def __init__(self, leaves: Leaves) -> None:
        assert leaves.linkage.number
        self.leaves = leaves
        self.space = leaves.space
        self.tree = leaves.tree
        # The page has its own copy of the number, so that no step reads another sheet.
        self.linkage_number = echo(leaves.linkage.number)
        self.linkage = replace(leaves.linkage, number=self.linkage_number)
        self.shows_differences = explains_the_steps(leaves.settings)
        self.member_lists: list[str] = []  # of every group so far

    def first_matrix(self) -> Matrix:
        leaf = self.leaves.axis
        formula, names = self.leaves.names(leaf)
        self.member_lists += names
        source = self.leaves.points
        points = source and calc(self._title("point"), source.axes, f"{source}", source.values)
        rows = Listed(
            axis=leaf,
            numbers=numbering("group", leaf),
            members=calc("members", (leaf,), formula, names, "paragraph", width=MEMBERS_WIDTH),
            sizes=constant("size", (leaf,), 1),
            centres=points,
        )
        across = leaf.twin(leaf.size - 1)
        formula = self.leaves.pairs.formula(leaf, across, points=points)
        return self._matrix(0, rows, across, formula)

    def _title(self, key: str) -> str:
        return f"group_{key}" if self.leaves.settings.scale == "none" else f"scaled_group_{key}"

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
        numbers = calc("group", (two,), f"INDEX({groups.numbers},{lines})", merged + 1)
        is_left = f"{groups.numbers[matrix.across]}<{numbers[1]}"
        formula = f"IF(AND({is_left},INDEX({cells},{lines[1]})<={limit}),1,0)"
        in_column = calc("in_column", (None, matrix.across), formula, is_near[at[1]], "count")
        define(lines, [f"MATCH(1,{in_column},0)", f"MATCH(1,{in_row},0)"])

        return Nearest(height=height, in_row=in_row, in_column=in_column, pair=self._taken(groups, numbers, lines))

    def _taken(self, source: Listed, numbers: Block, lines: Block, new: NewGroup | None = None) -> Listed:
        """Groups looked up in an earlier list, and then perhaps the new one."""
        axis = numbers.rows
        assert axis
        at = numbers.integers - 1

        def looked_up(column: Block, last: Block | None) -> Formula:
            formula = f"INDEX({column},{lines})"
            return {0: formula, axis.size - 1: f"{last}"} if last else formula

        centres = None
        if source.centres and self.linkage.uses_means:
            formula = looked_up(source.centres, new.centre if new else None)
            centres = calc(self._title("centre"), (axis, self.space.data.variable), formula, self.tree.centres[at])
        formula = looked_up(source.members, new.members if new else None)
        names = [self.member_lists[group] for group in at]
        return Listed(
            axis=axis,
            numbers=numbers,
            members=calc("members", (axis,), formula, names, "paragraph", width=MEMBERS_WIDTH),
            sizes=calc("size", (axis,), looked_up(source.sizes, new.size if new else None), self.tree.sizes[at]),
            centres=centres,
            lines=lines,
        )

    def new_group(self, number: int, pair: Listed) -> NewGroup:
        tree = self.tree
        group = tree.rows + number - 1
        self.member_lists.append(", ".join(pair.members.array))
        formula = f'{pair.members[0]}&", "&{pair.members[1]}'
        new = NewGroup(
            number=constant("group", (), group + 1),
            members=calc("members", (), formula, self.member_lists[-1:], "paragraph", width=MEMBERS_WIDTH),
            size=calc("size", (), f"{pair.sizes[0]}+{pair.sizes[1]}", tree.sizes[group]),
        )
        if not pair.centres:
            return new
        is_at_midpoint = self.linkage_number.value in self.linkage.midpoint_places
        formula = self.linkage.if_at_midpoint("1", f"{pair.sizes}")
        weights = new.weights = calc("weight", (pair.axis,), formula, 1 if is_at_midpoint else pair.sizes.integers)
        axes = (None, self.space.data.variable)
        formula = f"({weights[0]}*{pair.centres[0]}+{weights[1]}*{pair.centres[1]})/({weights[0]}+{weights[1]})"
        word = meaning("new_mean", number)
        new.centre = calc(self._title("centre"), axes, formula, tree.centres[group], meaning=word)
        if self.leaves.settings.scale != "none":
            values = self.space.reference.scaling.undo(tree.centres[group])
            new.original_centre = calc("original_group_centre", axes, self.space.to_original(new.centre), values)
        return new

    def reduction(self, number: int, before: Matrix, pair: Listed, new: NewGroup) -> Reduction:
        tree = self.tree
        standing = tree.standing(number)
        groups = self._survivors(number, before.groups, pair, new)
        last = groups.axis.size - 1
        known = tree.terms(number - 1, standing)
        to_parts = {}
        assert pair.lines and groups.lines
        for side, values in enumerate((known.to_a, known.to_b)):
            both = f"{groups.lines},{pair.lines[side]}"
            cells = _for_others("distance_to", groups, f"INDEX({before.cells},MAX({both}),MIN({both}))", values)
            to_parts[cells] = calc("group_name", (), pair.label(side), [pair.labels()[side]], "header")
        differences, squared_gap = self._gaps(groups)
        to_a, to_b = to_parts
        terms = Terms[object](
            to_a=to_a,
            to_b=to_b,
            size_a=pair.sizes[0],
            size_b=pair.sizes[1],
            size_new=groups.sizes[last],
            size_other=groups.sizes,
            squared_gap=squared_gap,
        )
        by_linkage = {
            name: _for_others(
                Message(f"about.linkages.{name}"),
                groups,
                LINKAGES[name].formula(terms),
                LINKAGES[name].distances(known),
            )
            for name in self.linkage.offered
        }
        formula = f"CHOOSE({self.linkage_number},{','.join(f'{each}' for each in by_linkage.values())})"
        distances = _for_others("distance_to_new", groups, formula, tree.distances[standing[-1], standing])
        distances.meaning = meaning("distance_to_new", number)

        across = groups.axis.twin(last)
        kept = f"INDEX({before.cells},{groups.lines},{groups.lines[across]})"
        # With two groups left, the only cell is the new one.
        rows = {0: kept if last > 1 else None, last: f"{distances[across]}"}
        return Reduction(
            differences=differences,
            to_parts=to_parts,
            by_linkage=by_linkage,
            distances=distances,
            matrix=self._matrix(number, groups, across, rows),
        )

    def _gaps(self, groups: Listed) -> tuple[Block | None, str]:
        """Any differences from the new group's centre, and the formula of the squared distance to it."""
        if not (centres := groups.centres):
            return None, ""
        if not self.shows_differences:
            return None, SQUARED.formula(centres, centres[-1])
        gaps = np.abs(centres.values - centres.values[-1])
        formulas = {0: f"ABS({centres}-{centres[-1]})", groups.axis.size - 1: None}
        differences = calc("difference_to_new", centres.axes, formulas, gaps)
        return differences, f"SUMSQ({differences})"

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


def _for_others(title: Title, groups: Listed, formula: str, values: np.ndarray) -> Block:
    """A column with no cell for the new group itself."""
    return calc(title, (groups.axis,), {0: formula, groups.axis.size - 1: None}, values)
