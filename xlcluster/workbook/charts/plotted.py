"""The two variables of a scatter chart: fixed, or chosen in drop-downs."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc
from xlcluster.grid.items import Columns, Facts
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space

SIDES = ("x", "y")


@dataclass
class Plotted:
    """Side 0 is X, and side 1 is Y."""

    space: Space
    indices: list[int]
    numbers: list[Block] = field(default_factory=list)  # the same as live cells, where drop-downs choose
    menus: list[Block] = field(default_factory=list)

    def pick(self, block: Block, side: int) -> str:
        """That side's cell of a block that has one for each variable."""
        return f"INDEX({block},{self.numbers[side]})" if self.numbers else f"{block[self.indices[side]]}"

    def pick_from_row(self, block: Block, row: object, side: int) -> str:
        """The same in a table, from the row with that number."""
        if self.numbers:
            return f"INDEX({block.whole},{row},{self.numbers[side]})"
        return f"INDEX({block[:, self.indices[side]]},{row})"

    def to_original(self, formula: str, side: int) -> str:
        return self.space.to_original(formula, lambda block: self.pick(block, side))

    def title(self, draft: Draft, side: int) -> str | Block:
        labels = self.space.data.labels
        name: str = as_text(labels.array)[self.indices[side]]
        if not self.numbers:
            return name
        words = draft.words(f"{SIDES[side]}_axis", name=draft.each(self.pick(labels, side), name))
        return calc(f"chart_{SIDES[side]}", (), words.formula, words.value, when=[draft.checks.ready])


def chosen_variables(helpers: Helpers, space: Space) -> Plotted:
    """The variables named in two drop-downs, or else the first two in use."""
    draft = helpers.draft
    ids = space.data.variable_numbers
    listed = space.data.variable_names()
    known = [name.lower() for name in as_text(listed.array)]
    plotted = Plotted(space, [])
    for key, (usual, usual_number) in zip(SIDES, _first_two(space), strict=True):
        menu = draft.given(f"input_chart_{key}", f"chart_{key}_variable", (), "", "text", choices=listed[:], width=16)
        match = f'SUMPRODUCT(MAX(({listed}={menu}&"")*({listed}<>"")*{ids}))'
        wanted = as_text(menu.values).item().lower()
        found = max((number for number, name in enumerate(known, 1) if name and name == wanted), default=usual_number)
        plotted.menus.append(menu)
        plotted.indices.append(found - 1)
        plotted.numbers.append(calc(f"chart_{key}_variable", (), f"IF({match}>0,{match},{usual})", found))
    # Where variables may be left out, their numbers already stand on the checks sheet.
    table = Columns([listed, None if space.data.variable_used else ids])
    helpers.add(draft.say("charts.variables"), table, Facts(plotted.numbers))
    return plotted


def _first_two(space: Space) -> list[tuple[str, int]]:
    """The numbers of the first two variables in use, as formulas and as values."""
    ids = space.data.variable_numbers
    flags = space.data.variable_used
    in_use = (np.flatnonzero(space.reference.wanted) + 1).tolist() or [1]
    first = "1"
    second = f"MIN(2,COUNT({ids}))"
    if flags:
        first = f"IFERROR(MATCH(1,{flags},0),1)"
        second = f"IF(SUM({flags})>1,SUMPRODUCT(MATCH(1,{flags}*({ids}>{first}),0)),{first})"
    return [(first, in_use[0]), (second, in_use[:2][-1])]
