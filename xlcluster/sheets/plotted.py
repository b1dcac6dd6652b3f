"""The two variables of a scatter chart: fixed, or chosen in drop-downs."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc
from xlcluster.grid.items import Table
from xlcluster.sheets.chart_data import Helpers
from xlcluster.sheets.space import Space


@dataclass
class Plotted:
    """Side 0 is X, and side 1 is Y."""

    space: Space
    indices: list[int]
    numbers: list[Block] = field(default_factory=list)  # the same as live cells, where drop-downs choose
    menus: list[Block] = field(default_factory=list)

    def pick(self, block: Block, side: int) -> str:
        return f"INDEX({block},{self.numbers[side]})" if self.numbers else f"{block[self.indices[side]]}"

    def unscaled(self, formula: str, side: int) -> str:
        return self.space.unscaled(formula, lambda block: self.pick(block, side))


def chosen_variables(helpers: Helpers, space: Space) -> Plotted:
    """The variables named in two drop-downs, or else the first two in use."""
    draft, data = helpers.draft, space.data
    labels, ids, flags = data.variable.labels, data.variable_numbers, data.variable_used
    assert labels
    listed = data.variable_names()
    known = [name.lower() for name in as_text(labels.array)]
    in_use = np.flatnonzero(data.wanted) + 1
    numbers: list[Block] = []
    menus: list[Block] = []
    for side, key in enumerate(("x", "y")):
        menu = draft.given(f"input_chart_{key}", f"chart_{key}_variable", (), "", "text", choices=listed[:], width=16)
        menus.append(menu)
        usual = f"MIN({side + 1},COUNT({ids}))"
        if flags:
            first = f"_xlfn.MINIFS({ids},{flags},1)"
            second = f',_xlfn.MINIFS({ids},{flags},1,{ids},">"&{first})'
            usual = f"MAX(1,{first}{second * side})"
        match = f'SUMPRODUCT(MAX(({listed}={menu}&"")*({listed}<>"")*{ids}))'
        wanted = as_text(menu.values).item().lower()
        found = max((number for number, name in enumerate(known, 1) if name and name == wanted), default=0)
        value = found or (int(in_use[: side + 1][-1]) if len(in_use) else 1)
        numbers.append(calc(f"chart_{key}_variable", (), f"IF({match}>0,{match},{usual})", value))
    helpers.add(draft.say("charts.variables"), Table([listed, None if flags else ids]))
    return Plotted(space, [int(number.value) - 1 for number in numbers], numbers, menus)
