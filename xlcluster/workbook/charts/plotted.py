"""What an axis of a scatter chart shows: a variable, a principal component, or either as a drop-down says."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from xlcluster.grid.blocks import Block, Selection, as_text, calc, row_of
from xlcluster.grid.items import Columns, Facts
from xlcluster.measures.arrays import Floats
from xlcluster.measures.components import FEWEST_VARIABLES
from xlcluster.workbook.charts.components import Component, add_components
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft, Words
from xlcluster.workbook.inputs.space import Space

SIDES = ("x", "y")


class Plotted(Protocol):
    def of_row(self, number: object) -> str:
        """For the row of the data with that number."""

    def of_rows(self) -> Floats:
        """The same for every row, spare ones included."""

    def of_centre(self, centre: Selection) -> str:
        """For a scaled point."""

    def of_centres(self, centres: Floats) -> Floats: ...

    def middle(self) -> tuple[str, float]:
        """Somewhere among the rows."""

    def name(self, draft: Draft) -> Words | str: ...


@dataclass
class Variable:
    """In original units."""

    space: Space
    index: int
    number: Block | None = None  # the same counted from 1, where it is live

    def of_row(self, number: object) -> str:
        cells = self.space.original
        return (
            f"INDEX({cells.whole},{number},{self.number})" if self.number else f"INDEX({cells[:, self.index]},{number})"
        )

    def of_rows(self) -> Floats:
        return self.space.original.values[:, self.index]

    def of_centre(self, centre: Selection) -> str:
        cell = f"INDEX({centre},{self.number})" if self.number else f"{centre.block[centre.indices[0], self.index]}"
        return self.space.to_original(cell, self._pick)

    def of_centres(self, centres: Floats) -> Floats:
        return self.space.reference.scaling.undo(centres)[..., self.index]

    def middle(self) -> tuple[str, float]:
        if scaled := self.space.scaled:
            return self._pick(scaled.original_mean), float(scaled.original_mean.array[self.index])
        if used := self.space.data.row_used:
            return self.of_row(f"MATCH(1,{used},0)"), float(self.of_rows()[self.space.reference.rows[0]])
        return f"AVERAGE({self.space.original[:, self.index]})", float(self.of_rows().mean())

    def name(self, draft: Draft) -> Words | str:
        labels = self.space.data.labels
        name: str = as_text(labels.array)[self.index]
        return draft.each(self._pick(labels), name) if self.number else name

    def _pick(self, block: Block) -> str:
        return f"INDEX({block},{self.number})" if self.number else f"{block[self.index]}"


@dataclass
class Score:
    """Along a principal component."""

    space: Space
    component: Component
    number: int

    def of_row(self, number: object) -> str:
        return self._along(row_of(self.space.points, number))

    def of_rows(self) -> Floats:
        return self.of_centres(self.space.points.values)

    def of_centre(self, centre: Selection) -> str:
        return self._along(centre)

    def of_centres(self, centres: Floats) -> Floats:
        return np.asarray(centres @ self.component.loadings.array - self.component.origin.value)

    def middle(self) -> tuple[str, float]:
        return "0", 0.0

    def name(self, draft: Draft) -> Words:
        share = self.component.share
        percent = draft.each(f"ROUND(100*{share},0)", f"{np.floor(100 * share.value + 0.5):.0f}")
        return draft.words("component", number=self.number, percent=percent)

    def _along(self, point: object) -> str:
        return f"SUMPRODUCT({point},{self.component.loadings.whole})-{self.component.origin}"


@dataclass
class Either:
    """The variable, unless its number is 0."""

    variable: Variable
    score: Score

    def of_row(self, number: object) -> str:
        return self._choose(self.score.of_row(number), self.variable.of_row(number))

    def of_rows(self) -> Floats:
        return self._as_written.of_rows()

    def of_centre(self, centre: Selection) -> str:
        return self._choose(self.score.of_centre(centre), self.variable.of_centre(centre))

    def of_centres(self, centres: Floats) -> Floats:
        return self._as_written.of_centres(centres)

    def middle(self) -> tuple[str, float]:
        return self._choose(self.score.middle()[0], self.variable.middle()[0]), self._as_written.middle()[1]

    def name(self, draft: Draft) -> Words:
        score = self.score.name(draft)
        variable = self.variable.name(draft)
        assert isinstance(variable, Words)
        written = variable if self._as_written is self.variable else score
        return Words(self._choose(score.formula, variable.formula), written.value)

    @property
    def _as_written(self) -> Plotted:
        return self.variable if self.variable.index >= 0 else self.score

    def _choose(self, score: str, variable: str) -> str:
        return f"IF({self.variable.number}=0,{score},{variable})"


def plotted_axes(helpers: Helpers, space: Space) -> tuple[list[Plotted], list[Block]]:
    """X and Y; and where there is spare room, the drop-downs that choose them."""
    draft = helpers.draft
    settings = draft.settings
    found = add_components(draft, space) if settings.components else []
    scores = [Score(space, component, number) for number, component in enumerate(found, 1)]
    if not settings.spare_room:
        return [*scores] or [Variable(space, index) for index in settings.chart_variables], []
    variables, menus = _chosen_variables(helpers, space, has_components=bool(scores))
    return [*map(Either, variables, scores)] or [*variables], menus


def _chosen_variables(helpers: Helpers, space: Space, *, has_components: bool) -> tuple[list[Variable], list[Block]]:
    draft = helpers.draft
    ids = space.data.variable_numbers
    listed = space.data.variable_names()
    known = [name.lower() for name in as_text(listed.array)]
    variables = []
    menus = []
    for key, (usual, usual_number) in zip(SIDES, _usual_numbers(space, has_components), strict=True):
        menu = draft.given(f"input_chart_{key}", f"chart_{key}_variable", (), "", "text", choices=listed[:], width=16)
        match = f'SUMPRODUCT(MAX(({listed}={menu}&"")*({listed}<>"")*{ids}))'
        wanted = as_text(menu.values).item().lower()
        found = max((number for number, name in enumerate(known, 1) if name and name == wanted), default=usual_number)
        number = calc(f"chart_{key}_variable", (), f"IF({match}>0,{match},{usual})", found)
        variables.append(Variable(space, found - 1, number))
        menus.append(menu)
    # Where variables may be left out, their numbers already stand on the checks sheet.
    table = Columns([listed, None if space.data.variable_used else ids])
    helpers.add(draft.say("charts.variables"), table, Facts([variable.number for variable in variables]))
    return variables, menus


def _usual_numbers(space: Space, has_components: bool) -> list[tuple[str, int]]:
    """For an empty drop-down: 0 for a component, or else the first two variables in use. As formulas and values."""
    ids = space.data.variable_numbers
    flags = space.data.variable_used
    in_use = (np.flatnonzero(space.reference.wanted) + 1).tolist() or [1]
    if not flags:
        return [("0", 0)] * 2 if has_components else [("1", 1), (f"MIN(2,COUNT({ids}))", in_use[:2][-1])]
    first = f"IFERROR(MATCH(1,{flags},0),1)"
    second = f"IF(SUM({flags})>1,SUMPRODUCT(MATCH(1,{flags}*({ids}>{first}),0)),{first})"
    usual = [(first, in_use[0]), (second, in_use[:2][-1])]
    if not has_components:
        return usual
    is_many = len(in_use) >= FEWEST_VARIABLES
    return [
        (f"IF(SUM({flags})>={FEWEST_VARIABLES},0,{formula})", 0 if is_many else number) for formula, number in usual
    ]
