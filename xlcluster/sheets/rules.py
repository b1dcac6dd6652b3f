"""The settings that every method has: the scaling and the tie rule."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, as_text, calc, quote
from xlcluster.grid.items import Facts, Item
from xlcluster.reference.geometry import Tolerance
from xlcluster.reference.scaling import SCALES
from xlcluster.sheets.checks import Checks
from xlcluster.sheets.draft import Draft, numbers

_LONGEST_IF_CHAIN = 5


@dataclass
class Rules:
    relative: Block
    rounding: Block
    tolerance: Tolerance
    scale: str
    scale_number: Block | None
    items: list[Item]

    def limit(self, nearest: object, point: object) -> str:
        """The largest squared distance that ties with the nearest."""
        return f"{nearest}*(1+{self.relative})+{self.rounding}^2*SUMSQ({point})"


def rules(draft: Draft, checks: Checks) -> Rules:
    usual = Tolerance()
    relative = draft.given("input_tolerance", "relative_tolerance", (), usual.relative)
    rounding = draft.given("input_rounding", "rounding_tolerance", (), usual.rounding)
    both = np.array([numbers(relative).item(), numbers(rounding).item()])
    usable = (both >= 0) & (both < 1)
    draft.faults += [(block, np.array([[not fine]])) for block, fine in zip((relative, rounding), usable, strict=True)]
    pair = f"{relative},{rounding}"
    checks.require("tolerances", f"AND(COUNT({pair})=2,MIN({pair})>=0,MAX({pair})<1)", usable.all())

    items: list[Item] = []
    scale, number = "none", None
    if draft.plan.scaled:
        options = [draft.say(f"live.scales.{name}") for name in SCALES]
        choice = draft.given("input_scale", "scale", (), options[0], "text", choices=options, width=16)
        chosen = [as_text(choice.values).item().lower() == option.lower() for option in options]
        formula = "+".join(f"({choice}={quote(option)})*{at}" for at, option in enumerate(options, 1))
        number = calc("scale_number", (), formula, chosen.index(True) + 1 if any(chosen) else 0)
        scale = SCALES[max(int(number.value) - 1, 0)]
        checks.require("scale", f"{number}>0", any(chosen))
        draft.faults.append((choice, np.array([[not any(chosen)]])))
        items += [*draft.section("scale"), Facts([choice, number])]
    items += [*draft.section("ties"), Facts([relative, rounding])]
    return Rules(relative, rounding, Tolerance(*both) if usable.all() else usual, scale, number, items)


def first_within(distances: Block, limit: object, cluster: Axis) -> str:
    """The lowest-numbered cluster whose distance is within the limit."""
    if cluster.size > _LONGEST_IF_CHAIN:
        return f"SUMPRODUCT(MATCH(1,({distances}<={limit})*1,0))"
    return if_chain(distances, limit, cluster)


def if_chain(distances: Block, limit: object, cluster: Axis) -> str:
    def distance(index: int) -> str:
        return f"{distances[..., index] if distances.rows and distances.columns else distances[index]}"

    formula = str(cluster.size) if cluster.size > 1 else f"IF({distance(0)}<={limit},1,0)"
    for index in reversed(range(cluster.size - 1)):
        formula = f"IF({distance(index)}<={limit},{index + 1},{formula})"
    return formula
