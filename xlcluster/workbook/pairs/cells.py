"""The data and the distance between its rows, in cells: for numbers, for words, and for a matrix that is given."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc
from xlcluster.grid.items import Columns, Item
from xlcluster.measures.distances import Distance, Gower
from xlcluster.reference.pairs import Pairs, stored_pairs
from xlcluster.table import Holds
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.data import RowInput, add_data
from xlcluster.workbook.inputs.data_checks import check_outline
from xlcluster.workbook.inputs.rules import add_ties
from xlcluster.workbook.inputs.space import Space, add_space
from xlcluster.workbook.pairs.codes import add_answer_codes, add_mixed_codes
from xlcluster.workbook.pairs.given import add_whole_matrix

_MOST_SPELLED_OUT = 10  # variables
_MOST_READ_THROUGH = 30  # rows; up to here the shorter formula matters more than the quicker one


@dataclass(kw_only=True)
class PairCells:
    space: Space  # its points are the codes of words, or the whole matrix that was given
    distance: Distance
    reference: Pairs
    step_key: str  # of the step that explains the distance

    @property
    def is_given(self) -> bool:
        return self.reference.measure is None

    def formula(self, row: Axis, other: Axis, points: Block | None = None) -> str:
        """For a block along those two axes. `points` may stand in for the space's own."""
        points = points or self.space.points
        if self.is_given:
            return f"{points[row, other]}"
        variables = range(self.space.data.variable.size)
        spelled = None
        if len(variables) <= _MOST_SPELLED_OUT and row.size > _MOST_READ_THROUGH:
            spelled = self.distance.spelled_out(*([points[axis, at] for at in variables] for axis in (row, other)))
        return spelled or self.distance.formula(points[row], points[other])

    def matrix(self, points: Block | None = None) -> Block:
        """A new block, which the caller places."""
        point = self.space.data.point
        other = point.twin()
        return calc(
            "distance_to_row", (point, other), self.formula(point, other, points), self._values, meaning="distance"
        )

    @cached_property
    def _values(self) -> np.ndarray:
        points = self.space.points.values
        return self.distance.between(points, points) if self.space.data.row_used else self.reference.matrix


def add_pairs(draft: Draft, row_input: RowInput | None = None) -> PairCells:
    reference = stored_pairs(draft.settings, draft.inputs)
    distance = reference.distance
    if reference.holds is Holds.NUMBERS:
        space = add_space(draft, distance, row_input)
    else:
        data = add_data(draft, reference.points, row_input)
        check_outline(draft, data)
        settings_items: list[Item] = []
        if isinstance(distance, Gower):
            points, distance, settings_items = add_mixed_codes(draft, data, reference, distance)
        elif reference.holds is Holds.YES_NO:
            points = add_answer_codes(draft, data, reference)
        else:
            points = add_whole_matrix(draft, data, reference)
        ties = add_ties(draft, points, reference.points, distance)
        space = Space(
            data=data, scaled=None, ties=ties, points=points, reference=reference.points, settings_items=settings_items
        )
    _check_defined(draft, space, distance)
    step_key = f"distance_{draft.settings.distance}"
    return PairCells(space=space, distance=distance, reference=reference, step_key=step_key)


def _check_defined(draft: Draft, space: Space, distance: Distance) -> None:
    if condition := distance.is_defined_formula(space.points):
        varies = calc("row_varies", (space.data.point,), f"IF({condition},1,0)", 1)
        draft.checks.require("inputs", "rows_vary", f"MIN({varies})=1")
        draft.checks.extra += [*draft.section("rows_vary"), Columns([*space.data.row_headings(), varies])]
