"""The scaled sheet, and the check that stands in for it where there is none."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, calc, constant
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts, Item, Panel
from xlcluster.measures.arrays import Floats
from xlcluster.measures.scaling import FAR_FROM_ZERO, SCALES, TOO_FAR_FROM_ZERO, Statistics, logged
from xlcluster.notation.formulas import quote
from xlcluster.reference.points import Points
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.inputs.data import Data
from xlcluster.workbook.inputs.transforms import Transforms, add_transforms

_DRIFT_ALLOWED = 1e-12
_SHORT_TABLE = 15  # rows


@dataclass(kw_only=True)
class Scaled:
    menu: Block
    number: Block  # the menu's choice, by its place among SCALES
    transforms: Transforms
    original_mean: Block
    mean: Block  # this and the next three are of the logarithms, where those are taken
    deviation: Block
    centre: Block
    spread: Block
    original: Block  # the data, with gaps filled
    points: Block


@dataclass(kw_only=True)
class _Prepared:
    """The data on its way to being scaled."""

    mean: Block
    original: Block
    logged: Block | None


@dataclass(kw_only=True)
class _Position:
    """Where each variable lies, for telling whether it is far from 0."""

    median: Block
    middle_spread: Block


def add_scaled(draft: Draft, data: Data, points: Points) -> Scaled:
    scaling = points.scaling
    known = scaling.statistics
    menu, number = _menu(draft)
    transforms = add_transforms(draft, data)
    prepared = _prepared(draft, data, points, transforms)
    cells = prepared.logged or data.cells
    source = prepared.logged or prepared.original

    def statistic(title: str, formula: str, figures: Floats, look: str = "number", meaning: str = "") -> Block:
        return calc(title, (data.variable,), formula, figures, look, when=[data.variable_used], meaning=meaning)

    mean = prepared.mean
    if prepared.logged:
        mean = statistic("mean", f"AVERAGE({cells})", known.mean)
    mean.meaning = "mean"
    own_digits = "number" if prepared.logged else "plain"
    low = statistic("lowest", f"MIN({cells})", known.low, own_digits)
    high = statistic("highest", f"MAX({cells})", known.high, own_digits)
    deviation = statistic("deviation", f"IF({high}={low},0,STDEVP({source}))", known.deviation, meaning="deviation")

    position = _position(data, cells, points)
    far = constant("far_from_zero", (), FAR_FROM_ZERO, "plain")
    formula = f"IF(ABS({position.median})>{far}*{position.middle_spread},{position.median},0)"
    offset = statistic("offset", formula, known.offset, "plain")
    blocks = Statistics[object](count=data.row_count, mean=mean, deviation=deviation, low=low, high=high, offset=offset)
    formulas = [scale.formulas(blocks) for scale in SCALES.values()]
    centres = ",".join(centre for centre, _ in formulas)
    spreads = ",".join(spread for _, spread in formulas)
    formula = f"IF({high}={low},{low},CHOOSE(MAX({number},1),{centres}))"
    if draft.settings.keeps_origin:
        formula = f"IF({number}=1,0,{formula})"
    centre = statistic("centre", formula, scaling.centre)
    formula = transforms.weighed(f"IF({high}={low},1,CHOOSE(MAX({number},1),{spreads}))")
    spread = statistic("spread", formula, scaling.spread)

    formula = f"({source}-{centre})/{spread}"
    if data.row_used:
        # Spare rows and variables hold 0, since arithmetic over a range cannot skip blanks.
        formula = f"IF(ISNUMBER({source}),{formula},0)"
    is_unchanged = np.array_equal(points.array, scaling.filled)
    look = "plain" if is_unchanged and points.array.size else "number"
    scaled = Scaled(
        menu=menu,
        number=number,
        transforms=transforms,
        original_mean=prepared.mean,
        mean=mean,
        deviation=deviation,
        centre=centre,
        spread=spread,
        original=prepared.original,
        points=calc("scaled", cells.axes, formula, points.by_row(points.array, 0), look, meaning="point"),
    )
    drift = statistic("drift", _drift(data, scaled), np.zeros(data.variable.size))
    draft.checks.require("working", "in_step", f"SUM({drift})<={_DRIFT_ALLOWED:.0E}")
    draft.checks.extra += [
        *draft.section("far_from_zero"),
        Facts([far]),
        Columns([data.variable_names(), position.median, position.middle_spread, offset, drift]),
    ]
    statistics = [*dict.fromkeys([prepared.mean, mean]), deviation, low, high, centre, spread]
    _place(draft, data, scaled, statistics, prepared.logged)
    return scaled


def _prepared(draft: Draft, data: Data, points: Points, transforms: Transforms) -> _Prepared:
    cells = data.cells
    scaling = points.scaling
    means = scaling.filled.sum(axis=0) / max(len(scaling.filled), 1)
    title = "original_mean" if transforms.logs else "mean"
    formula = f"AVERAGE({cells})"
    if draft.settings.fills_gaps:
        # The average of a constant can be off in its last digit, and scaling would magnify that.
        formula = f"IF(MIN({cells})=MAX({cells}),MIN({cells}),{formula})"
    mean = calc(title, (data.variable,), formula, means, when=[data.variable_used])
    original = cells
    if draft.settings.fills_gaps:
        formula = f"IF(ISNUMBER({cells}),{cells},{mean})"
        original = calc("gapless", cells.axes, formula, points.by_row(scaling.filled), "plain", when=[data.row_used])
    logs = None
    if transforms.logs:
        values = points.by_row(logged(scaling.filled, scaling.logs))
        logs = calc("logged", cells.axes, transforms.logged(original), values, when=[data.row_used])
    return _Prepared(mean=mean, original=original, logged=logs)


def _drift(data: Data, scaled: Scaled) -> str:
    """References to single cells follow a cut and paste, and ranges do not."""
    cells = data.cells
    plain = f'SUMPRODUCT(({cells}<>"")*(({cells}-{scaled.centre})/{scaled.spread}-{scaled.points})^2)'
    if not scaled.transforms.logs:
        return plain
    restored = f"EXP(1)^({scaled.points}*{scaled.spread}+{scaled.centre})"
    return f'IF({scaled.transforms.logs}=1,SUMPRODUCT(({cells}<>"")*({restored}/(1+{cells})-1)^2),{plain})'


def check_near_zero(draft: Draft, data: Data, points: Points) -> None:
    """With no scaled sheet to move them, values pasted in later could be too large for their differences."""
    position = _position(data, data.cells, points)
    spread = position.middle_spread
    too_far = constant("too_far_from_zero", (), TOO_FAR_FROM_ZERO, "plain")
    # A constant variable is measured against the others.
    formula = f"IF(ABS({position.median})<={too_far}*IF({spread}>0,{spread},MAX({spread[:]})),1,0)"
    is_near = calc("near_zero", (data.variable,), formula, 1)
    draft.checks.require("inputs", "near_zero", f"OR(MIN({is_near})=1,MAX({spread})=0)")
    table = Columns([data.variable_names(), position.median, spread, is_near])
    draft.checks.extra += [*draft.section("far_from_zero"), Facts([too_far]), table]


def fade_zeros(page: Page, *blocks: Block) -> None:
    page.highlights += [Highlight([block], f"{block}=0", "faint") for block in blocks]


def _menu(draft: Draft) -> tuple[Block, Block]:
    labels = {code: draft.say(f"live.scales.{code}") for code in SCALES}
    code = draft.inputs.choice("input_scale", SCALES, draft.settings.scale)
    menu = draft.menu("input_scale", "scale", labels, code)
    formula = "+".join(f"({menu}={quote(label)})*{at}" for at, label in enumerate(labels.values(), 1))
    number = calc("scale_number", (), formula, list(SCALES).index(code) + 1)
    draft.checks.figures.append(number)
    draft.checks.require("inputs", "scale", f"{number}>0")
    return menu, number


def _position(data: Data, cells: Block, points: Points) -> _Position:
    flags = [data.variable_used]
    quartiles = f"QUARTILE({cells},3)-QUARTILE({cells},1)"
    spread = f"IF({quartiles}>0,{quartiles},MAX({cells})-MIN({cells}))"
    return _Position(
        median=calc("median", (data.variable,), f"MEDIAN({cells})", points.scaling.median, "plain", when=flags),
        middle_spread=calc("middle_spread", (data.variable,), spread, points.scaling.middle_spread, when=flags),
    )


def _place(draft: Draft, data: Data, scaled: Scaled, statistics: list[Block], logs: Block | None) -> None:
    gapless = scaled.original if draft.settings.fills_gaps else None
    explanation: list[Item] = [
        draft.step(None, "statistics", scaled.mean, scaled.deviation, printed=2),
        Columns([data.labels if data.variable_used else data.variable_names(), *statistics]),
        draft.section("gaps", gapless) if gapless else None,
        draft.section("logs", logs) if logs else None,
        draft.section("scaled", scaled.points),
    ]
    if data.variable_used:
        draft.checks.extra.append(Columns([data.variable_numbers, data.variable_used]))
    headings = data.row_headings()[: 1 if data.row_used else None]
    rows = [*headings, data.row_used, gapless, logs, scaled.points]
    page = draft.page("scaled", "preparing")
    if data.point.size <= _SHORT_TABLE or draft.settings.lesson:
        page.add(explanation, Columns(rows))
    else:
        page.add_band(Panel([Columns(rows, freeze=len(headings))]), Panel(explanation, 7))
    if data.row_used:
        fade_zeros(page, scaled.points)
