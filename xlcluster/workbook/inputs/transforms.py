"""The inputs that take each variable's logarithm and weigh it."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.grid.blocks import Block
from xlcluster.grid.items import Columns, Item
from xlcluster.limits import MAX_WEIGHT
from xlcluster.measures.scaling import LEAST_FACTOR
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.data import Data


@dataclass(kw_only=True)
class Transforms:
    logs: Block | None
    weights: Block | None
    power: float
    items: list[Item]  # for the settings sheet

    def logged(self, value: object) -> str:
        return f"IF({self.logs}=1,LN(1+{value}),{value})" if self.logs else f"{value}"

    def weighed(self, spread: str) -> str:
        """Dividing by a smaller spread makes a variable count for more."""
        if not self.weights:
            return spread
        factor = f"SQRT({self.weights})" if self.power == 0.5 else f"{self.weights}^{self.power:g}"
        return f"{spread}/MAX({factor},{LEAST_FACTOR:.0E})"


def unlogged(value: str, flag: object) -> str:
    return f"IF({flag}=1,EXP({value})-1,{value})"


def add_transforms(draft: Draft, data: Data) -> Transforms:
    settings = draft.settings
    logs = None
    weights = None
    items: list[Item] = []
    if settings.logged:
        logs = draft.given("input_logs", "take_log", (data.variable,), 0, "count")
        is_flag = f"COUNTIF({logs},0)+COUNTIF({logs},1)=ROWS({logs})"
        lowest = [f"MIN({data.cells[:, index]})*{logs[index]}" for index in range(settings.variables)]
        draft.checks.require("inputs", "logs", f"AND({is_flag},MIN({','.join(lowest)})>-1)")
        items += draft.section("logs")
    if settings.weighted:
        weights = draft.given("input_weights", "weight", (data.variable,), 1.0)
        in_range = f"MIN({weights})>=0,MAX({weights})>0,MAX({weights})<={MAX_WEIGHT:.0f}"
        draft.checks.require("inputs", "weights", f"AND(COUNT({weights})=ROWS({weights}),{in_range})")
        items += draft.section("weights")
    if items:
        items.append(Columns([data.variable_names(), logs, weights]))
    return Transforms(logs=logs, weights=weights, power=settings.weight_power, items=items)
