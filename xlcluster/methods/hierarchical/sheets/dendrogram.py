"""The dendrogram: one line with four points for each merge, the cut, and a one-point series naming each leaf."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import NOT_AVAILABLE, Axis, Block, calc, constant, define, numbering
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Columns
from xlcluster.methods.hierarchical.sheets.cut import Cut, of_parent
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.notation.patterns import Shape
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.inputs.space import Space

_MOST_NAMED_ON_SUMMARY = 30
_MOST_NAMED = 250  # a chart holds 255 series
_LEAVES_PER_COLUMN = 5
_LINES_PER_MERGE = 5  # four corners, and an empty line that lifts the pen


def dendrogram(helpers: Helpers, space: Space, merges: Merges, cut: Cut) -> Chart:
    """For the summary. Leaves that are too many to name there are named on a wide chart, on a sheet of its own."""
    draft = helpers.draft
    count = merges.tree.rows
    places, levels = _positions(helpers, space, merges)
    lines = [_branches(helpers, merges, places, levels), _cut_line(helpers, space, merges, cut)]
    leaves = _leaves(helpers, merges, places)

    def chart(title: str, series: list[Series]) -> Chart:
        y_title = draft.say("blocks.height")
        return Chart(draft.say(f"charts.{title}"), series, y_title=y_title, kind="tree", x_range=(0, count + 1))

    if count <= _MOST_NAMED_ON_SUMMARY:
        return chart("dendrogram", [*lines, *leaves])
    if count > _MOST_NAMED or draft.settings.lesson:
        return chart("unnamed_dendrogram", lines)
    wide = chart("dendrogram", [*lines, *leaves])
    wide.columns = 2 + count // _LEAVES_PER_COLUMN
    wide.rows = 22
    draft.page("dendrogram", "answer").add(wide)
    return chart("dendrogram_overview", lines)


def _positions(helpers: Helpers, space: Space, merges: Merges) -> tuple[Block, Block]:
    """Where each group is drawn. An inverted merge is level with the one before it, or its branches would cross."""
    tree = merges.tree
    groups = merges.groups
    group = groups.axis
    count = tree.rows
    older = merges.older
    younger = merges.younger
    leaves_left, along = tree.drawing()

    offsets = calc("leaves_left", (group,), "", leaves_left)
    is_younger = f"INDEX({younger.number},{groups.merged_at})={groups.numbers}"
    formula = f"{of_parent(space, merges, offsets)}+IF({is_younger},INDEX({older.size},{groups.merged_at}),0)"
    define(offsets, {0: formula, group.size - 1: f"{space.data.row_count}-{groups.sizes}"})
    places = calc("place", (group,), "", along)
    parts = (f"INDEX({places[:group]},{part.number[group - count]})" for part in (older, younger))
    define(places, {0: f"{offsets}+1", count: f"AVERAGE({','.join(parts)})"})
    formulas = {0: f"{groups.sizes}-1", count: f"{merges.peaks[group - count]}"}
    levels = calc("height", (group,), formulas, np.r_[np.zeros(count), tree.peaks])
    helpers.add(helpers.draft.say("charts.groups"), Columns([numbering("group", group), offsets, places, levels]))
    return places, levels


def _branches(helpers: Helpers, merges: Merges, places: Block, levels: Block) -> Series:
    """Up from the older group, across, and down to the younger."""
    tree = merges.tree
    axis = Axis("line", _LINES_PER_MERGE * (tree.rows - 1) - 1)
    shape = Shape(gap_every=_LINES_PER_MERGE)
    lines = numbering("line", axis)
    at, turn = np.divmod(np.arange(axis.size), _LINES_PER_MERGE)
    is_drawn = shape.mask(axis.size, 1).ravel()

    def column(title: str, formula: str, values: np.ndarray, look: str = "count") -> Block:
        return calc(title, (axis,), formula, np.where(is_drawn, values, np.nan), look, shape=shape)

    merge = column("merge", f"INT({lines}/{_LINES_PER_MERGE})+1", at + 1)
    corner = column("corner", f"MOD({lines},{_LINES_PER_MERGE})", turn + 1)
    sides = np.where(turn < 2, tree.older[at], tree.younger[at])
    formula = f"IF({corner}<=2,INDEX({merges.older.number},{merge}),INDEX({merges.younger.number},{merge}))"
    side = column("group", formula, sides + 1)
    x = column("chart_x", f"INDEX({places},{side})", places.array[sides], "number")
    formula = f"IF(OR({corner}=2,{corner}=3),INDEX({merges.peaks},{merge}),INDEX({levels},{side}))"
    y = column("chart_y", formula, np.where(np.isin(turn, (1, 2)), tree.peaks[at], levels.array[sides]), "number")
    title = helpers.draft.say("charts.dendrogram")
    helpers.add(title, Columns([lines, merge, corner, side, x, y]))
    return Series(title, x, y, "branches")


def _cut_line(helpers: Helpers, space: Space, merges: Merges, cut: Cut) -> Series:
    """At the threshold, if that decides the cut; otherwise halfway between the merges on each side of it."""
    draft = helpers.draft
    end = Axis("end", 2)
    rows = space.data.row_count
    done = cut.done
    peaks = merges.peaks
    ends = constant("line_end", (end,), [0, 1])
    x = calc("chart_x", (end,), f"{ends}*({rows}+1)", ends.array * (rows.value + 1))

    halfway = f"(IF({done}=0,0,INDEX({peaks},{done}))+INDEX({peaks},MIN({done}+1,{rows}-1)))/2"
    either_side = np.r_[0, peaks.array, peaks.array[-1]][int(done.value) :][:2]
    height = cut.threshold.value if cut.is_by_threshold else either_side.mean()
    formula = f"IF({cut.by_threshold},{cut.threshold},{halfway})"
    y = calc("chart_y", (end,), formula, height, when=[draft.checks.ok], otherwise=NOT_AVAILABLE)
    helpers.add(draft.say("charts.cut"), Columns([ends, x, y]))
    return Series(draft.say("charts.cut"), x, y, "cut")


def _leaves(helpers: Helpers, merges: Merges, places: Block) -> list[Series]:
    count = merges.tree.rows
    labels = merges.groups.labels
    leaf = Axis("leaf", count)
    positions = numbering("place", leaf)
    ground = constant("height", (leaf,), 0)
    in_order = labels.array[np.argsort(places.array[:count])]
    names = calc("name", (leaf,), f"INDEX({labels},MATCH({positions},{places[:count]},0))", in_order)
    helpers.add(helpers.draft.say("charts.leaves"), Columns([positions, names, ground]))
    return [Series(names[at], positions[at], ground[at], "tag", label="upright") for at in range(count)]
