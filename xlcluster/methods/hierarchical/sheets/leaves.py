"""What the tree is built from: its leaves, which are the rows or a sample of them, and the linkage."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, as_text, calc, constant, numbering
from xlcluster.grid.items import Columns
from xlcluster.limits import FAR
from xlcluster.methods.hierarchical import SMALL_TABLE, HierarchicalSettings
from xlcluster.methods.hierarchical.linkages import LINKAGES, Terms, linkages_for
from xlcluster.methods.hierarchical.reference import Grown, chosen_linkage, grown_on
from xlcluster.methods.hierarchical.tree import Tree, grow
from xlcluster.notation.formulas import quote
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.data import RowInput
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.pairs.cells import PairCells, add_pairs

FAR_TEXT = f"{FAR:.0E}"
_SAMPLE_NUMBERS = RowInput("input_sample", "sample_number", "count")


@dataclass(kw_only=True)
class LinkageChoice:
    offered: list[str]  # only one, where there is no drop-down
    menu: Block | None
    number: Block | None  # the chosen one's place among them

    @property
    def uses_means(self) -> bool:
        return any(LINKAGES[name].uses_means for name in self.offered)

    @property
    def midpoint_places(self) -> list[int]:
        """The numbers of those that take midpoints."""
        return [place for place, name in enumerate(self.offered, 1) if LINKAGES[name].at_midpoint]

    def if_at_midpoint(self, then: str, otherwise: str) -> str:
        if not self.number:
            return then if self.midpoint_places else otherwise
        for place in self.midpoint_places:
            otherwise = f"IF({self.number}={place},{then},{otherwise})"
        return otherwise

    def formula(self, terms: Terms[object]) -> str:
        formulas = ",".join(LINKAGES[name].formula(terms) for name in self.offered)
        return f"CHOOSE({self.number},{formulas})" if self.number else formulas


@dataclass(kw_only=True)
class Leaves:
    settings: HierarchicalSettings
    pairs: PairCells
    grown: Grown
    linkage: LinkageChoice
    axis: Axis  # its labels are the rows' names
    rows: Block  # each one's row of the data
    points: Block | None  # None where the data has no means
    used: Block | None  # flags, in a template
    count: Block  # of those in use
    room: Block  # the same with the spare ones; a merge's group is numbered this much past the merge

    @property
    def space(self) -> Space:
        return self.pairs.space

    @property
    def tree(self) -> Tree:
        return self.grown.tree

    def names(self, axis: Axis) -> tuple[str, list[str]]:
        """What each is called, as a formula along `axis` and as text. A repeated name gets its row's number."""
        labels = self.axis.labels
        assert labels
        label = labels[axis]
        row = self.rows[axis]
        names = list(as_text(labels.array))
        if self.settings.template:
            return f'IF({label}="",{row},{label})&""', names
        if self.settings.repeated_names:
            return f'{row}&" "&{label}', [f"{at} {name}" for at, name in zip(self.rows.integers, names, strict=True)]
        return f'{label}&""', names


def add_leaves(draft: Draft, settings: HierarchicalSettings) -> Leaves:
    pairs = add_pairs(draft, _SAMPLE_NUMBERS if settings.sample else None)
    space = pairs.space
    data = space.data
    leaves = Leaves(
        settings=settings,
        pairs=pairs,
        grown=_grown(draft, settings, pairs),
        linkage=_linkage_choice(draft, settings),
        axis=data.point,
        rows=data.row_numbers,
        points=space.points if settings.has_means else None,
        used=data.row_used,
        count=data.row_count,
        room=data.row_count,
    )
    if settings.template:
        leaves.room = calc("row_room", (), f"ROWS({data.cells})", settings.rows)
        draft.checks.figures.append(leaves.room)
        draft.checks.require("inputs", "two_rows", f"{data.row_count}>=2", False)
    if settings.sample:
        _take_sample(draft, leaves)
    return leaves


def _grown(draft: Draft, settings: HierarchicalSettings, pairs: PairCells) -> Grown:
    if not settings.template:
        return grown_on(pairs.reference, settings, draft.inputs)
    # A template is written empty. Any tree gives its blocks their shapes, and flags then blank every value.
    points = pairs.space.points.values
    matrix = np.zeros((len(points), len(points)))
    ranks = np.arange(1, len(points) + 1)
    tree = grow(points, LINKAGES[settings.linkage], pairs.reference.ties, ranks)
    return Grown(pairs=pairs.reference, tree=tree, leaves=ranks - 1, matrix=matrix, ranks=ranks)


def _linkage_choice(draft: Draft, settings: HierarchicalSettings) -> LinkageChoice:
    if settings.leaves > SMALL_TABLE:
        return LinkageChoice(offered=[settings.linkage], menu=None, number=None)
    offered = linkages_for(settings.distance)
    chosen = chosen_linkage(settings, draft.inputs)
    labels = {name: draft.say(f"about.linkages.{name}") for name in offered}
    menu = draft.menu("input_linkage", "linkage", labels, chosen)
    menu.width = 14
    formula = "+".join(f"({menu}={quote(label)})*{place}" for place, label in enumerate(labels.values(), 1))
    number = calc("linkage_number", (), formula, offered.index(chosen) + 1)
    draft.checks.figures.append(number)
    draft.checks.require("inputs", "linkage", f"{number}>0")
    return LinkageChoice(offered=offered, menu=menu, number=number)


def _take_sample(draft: Draft, leaves: Leaves) -> None:
    """The sample's numbers stand on the data sheet, so that they are sorted with their rows."""
    data = leaves.space.data
    points = leaves.space.points
    at = leaves.grown.leaves
    assert data.row_input and data.point.labels
    axis = leaves.axis = Axis("leaf", len(at))
    numbers = numbering("sample_number", axis)
    rows = leaves.rows = calc("row", (axis,), f"MATCH({numbers},{data.row_input},0)", at + 1)
    labels = data.point.labels
    names = axis.labels = calc(labels.title, (axis,), f'INDEX({labels},{rows})&""', as_text(labels.array)[at])
    leaves.points = calc(points.title, (axis, data.variable), f"INDEX({points},{rows})", points.values[at])
    leaves.count = leaves.room = constant("sample_size", (), len(at))
    draft.checks.figures.append(leaves.count)
    draft.checks.require(
        "inputs", "sample", f"AND(COUNT({rows})={leaves.count},COUNT({data.row_input})={leaves.count})"
    )
    draft.page("sample", "preparing").add(Columns([numbers, names, rows, leaves.points], freeze=2))


def full_matrix(leaves: Leaves) -> Block:
    """The distances between all leaves. A spare one is out of reach."""
    other = leaves.axis.twin()
    return calc(
        "distance",
        (leaves.axis, other),
        leaves.pairs.formula(leaves.axis, other, points=leaves.points),
        leaves.grown.matrix,
        "reach",
        when=[leaves.used, leaves.used and leaves.used[other]],
        otherwise=FAR_TEXT,
        meaning="distance",
    )
