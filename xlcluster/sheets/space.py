"""The points that distances are measured between: the data itself, or the scaled sheet."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xlcluster.grid.blocks import Block, Flag, calc
from xlcluster.grid.book import Highlight, Sheet
from xlcluster.grid.items import Panel, Table
from xlcluster.reference.geometry import Floats
from xlcluster.reference.scaling import Scaling, scaling
from xlcluster.sheets.checks import Checks
from xlcluster.sheets.data import Data
from xlcluster.sheets.draft import Draft, numbers
from xlcluster.sheets.rules import Rules

_MOST_COPIED = 2000  # cells of coordinates that a working sheet repeats beside its distances


@dataclass
class Statistics:
    mean: Block
    deviation: Block
    centre: Block
    spread: Block


@dataclass
class Space:
    """What every method starts from."""

    data: Data
    rules: Rules
    checks: Checks
    points: Block
    array: Floats  # the points; unused rows and variables are 0
    original: Block  # the same rows in their own units, with gaps filled
    original_array: Floats
    scaling: Scaling | None
    statistics: Statistics | None
    live: Flag  # 1 when a workbook with spare room has something to calculate

    @property
    def row_flags(self) -> list[Flag]:
        return [self.live, self.data.row_used]

    @property
    def used(self) -> NDArray[np.bool_]:
        return self.data.used & bool(self.live is None or self.checks.ready.value)

    def scaled(self, template: object) -> str:
        stats = self.statistics
        return f"({template}-{stats.centre})/{stats.spread}" if stats else f"{template}"

    def unscaled(self, template: object, pick: Callable[[Block], object] = lambda block: block) -> str:
        stats = self.statistics
        return f"{template}*{pick(stats.spread)}+{pick(stats.centre)}" if stats else f"{template}"

    def apply(self, values: Floats) -> Floats:
        return self.scaling.apply(values) if self.scaling else values

    def undo(self, points: Floats) -> Floats:
        return self.scaling.undo(points) if self.scaling else points

    def beside_working(self) -> tuple[Block, Block | None]:
        """The points for a working sheet to use, and their copy on it when they are few."""
        if self.array.size > _MOST_COPIED or self.data.variable.size > 10:
            return self.points, None
        copy = calc(self.points.title, self.points.axes, f"{self.points}", self.array)
        if self.points is self.data.cells:
            # Each sheet replaces this check, so it ends up on the last copy, which decides the result.
            self.checks.require("in_step", f"SUMXMY2({copy},{self.points})=0", True)
        return copy, copy


def space(draft: Draft, data: Data, rules: Rules, checks: Checks) -> Space:
    """Call it once every input has its check."""
    checks.close_inputs()
    cells, values = data.cells, numbers(data.cells)
    if not draft.plan.scaled:
        array = np.nan_to_num(values)
        return Space(data, rules, checks, cells, array, cells, array, None, None, None)

    live = checks.ready if draft.plan.elastic else None
    used = data.used & bool(live is None or live.value)
    found = scaling(values[used] if used.any() else np.zeros_like(values[:1]), rules.scale)
    original_array, array = np.zeros_like(values), np.zeros_like(values)
    original_array[used] = found.filled
    array[used] = found.apply(found.filled)

    def statistic(title: str, formula: str, figures: Floats) -> Block:
        return calc(title, (data.variable,), formula, figures, when=[live, data.variable_used])

    mean = statistic("mean", f"AVERAGE({cells})", found.mean)
    original, gapless = cells, None
    if draft.plan.fills_gaps:
        formula = f"IF(ISNUMBER({cells}),{cells},{mean})"
        original = gapless = calc("gapless", cells.axes, formula, original_array, when=[live, data.row_used])
    low, high = (statistic("lowest", f"MIN({cells})", found.low), statistic("highest", f"MAX({cells})", found.high))
    deviation = statistic("deviation", f"IF({high}={low},0,STDEVP({original}))", found.deviation)
    centre = statistic("centre", f"IF({high}={low},{low},CHOOSE({rules.scale_number},0,{mean},{low}))", found.centre)
    spread = statistic(
        "spread", f"IF({high}={low},1,CHOOSE({rules.scale_number},1,{deviation},{high}-{low}))", found.spread
    )
    flags = [live, data.row_used, data.variable_used]
    points = calc("scaled", cells.axes, f"({original}-{centre})/{spread}", array, when=flags, otherwise="0")

    # References to single cells follow a cut and paste, and ranges do not.
    formula = f'SUMPRODUCT(({cells}<>"")*(({cells}-{centre})/{spread}-{points})^2)'
    drift = statistic("drift", formula, np.zeros(data.variable.size))
    checks.require("in_step", f"SUM({drift})<={checks.margin}^2", True)

    sheet = draft.sheet("scaled")
    labels = data.variable.labels if data.variable_used else data.variable_names()
    headings = data.row_headings()[: 1 if live else None]
    draft.add_band(
        sheet,
        Panel(
            [
                *draft.step(None, "statistics", mean, deviation, printed=2),
                Table([labels, mean, deviation, low, high, centre, spread, drift]),
                *(draft.section("gaps", gapless) if gapless else []),
                *draft.section("scaled", points),
                Table([data.variable_numbers, data.variable_used]) if data.variable_used else None,
            ],
            7,
        ),
        Panel([Table([*headings, data.row_used, gapless, points], freeze=0)]),
    )
    checks.watch(sheet, points, *([data.row_used] if data.row_used else [centre, spread]))
    if live:
        fade_zeros(sheet, points)
    return Space(
        data,
        rules,
        checks,
        points,
        array,
        original,
        original_array,
        found,
        Statistics(mean, deviation, centre, spread),
        live,
    )


def fade_zeros(sheet: Sheet, *blocks: Block) -> None:
    """Spare rows, variables and clusters hold 0, since arithmetic over a range cannot skip blanks."""
    sheet.highlights += [Highlight([block], f"{block}=0", "faint") for block in blocks]
