"""What every method starts from: the data, the points that distances are measured between, and the tie rule."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Facts, Item
from xlcluster.measures.distances import Distance
from xlcluster.reference.points import Points, stored_points
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.data import Data, RowInput, add_data
from xlcluster.workbook.inputs.data_checks import check_data
from xlcluster.workbook.inputs.rules import Ties, add_ties
from xlcluster.workbook.inputs.scaled import Scaled, add_scaled, check_near_zero
from xlcluster.workbook.inputs.transforms import unlogged


@dataclass(kw_only=True)
class Space:
    data: Data
    scaled: Scaled | None
    ties: Ties
    points: Block  # the data itself, or the scaled sheet, where spare rows and variables hold 0
    reference: Points  # the same in NumPy, for the rows in use
    settings_items: Sequence[Item] = ()  # the distance's own inputs

    @property
    def original(self) -> Block:
        """The points in their own units."""
        return self.scaled.original if self.scaled else self.data.cells

    def title(self, key: str) -> str:
        """The key of a title for figures that are scaled where the workbook scales."""
        return f"scaled_{key}" if self.scaled else key

    def to_scale(self, template: object) -> str:
        if not (scaled := self.scaled):
            return f"{template}"
        return f"({scaled.transforms.logged(template)}-{scaled.centre})/{scaled.spread}"

    def is_usable(self, typed: Block) -> str:
        """Whether a typed row is complete, and has any logarithm that is to be taken."""
        is_complete = self.data.is_complete(typed)
        if not (self.scaled and (logs := self.scaled.transforms.logs)):
            return is_complete
        lowest = ",".join(f"{typed[..., index]}*{logs[index]}" for index in range(self.data.variable.size))
        return f"IF({is_complete},MIN({lowest}),-1)>-1"

    def to_original(self, template: object, pick: Callable[[Block], object] = lambda block: block) -> str:
        """`pick` chooses the variable, where the formula's own block has no axis for it."""
        if not (scaled := self.scaled):
            return f"{template}"
        value = f"{template}*{pick(scaled.spread)}+{pick(scaled.centre)}"
        return unlogged(value, pick(scaled.transforms.logs)) if scaled.transforms.logs else value

    def copy_of_points(self, draft: Draft) -> Block:
        """The points again, for a working sheet's own formulas to read."""
        points = self.points
        copy = calc(points.title, points.axes, f"{points}", points.values, points.look)
        if not self.scaled:
            # Each copy replaces this check, so it ends up on the last, which decides the result.
            draft.checks.require("working", "in_step", f"SUMXMY2({copy},{points})=0")
        return copy


def add_space(draft: Draft, distance: Distance, row_input: RowInput | None = None) -> Space:
    """`distance` is the one that the method's own formulas compare."""
    reference = stored_points(draft.settings, draft.inputs)
    data = add_data(draft, reference, row_input)
    check_data(draft, data)
    scaled = add_scaled(draft, data, reference) if draft.settings.scaled else None
    if not (scaled or draft.settings.keeps_origin):
        check_near_zero(draft, data, reference)
    points = scaled.points if scaled else data.cells
    return Space(
        data=data, scaled=scaled, ties=add_ties(draft, points, reference, distance), points=points, reference=reference
    )


def add_settings(draft: Draft, space: Space, own: list[Item]) -> None:
    """The settings sheet: the method's own inputs, and the scaling."""
    scaling: list[Item] = (
        [*draft.section("scale"), Facts([space.scaled.menu], 2), space.scaled.transforms.items] if space.scaled else []
    )
    draft.page("settings", "settings").add(scaling, *space.settings_items, own, columns=8)
