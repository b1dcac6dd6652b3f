"""The dendrogram: one line with four points for each merge, the cut, and each leaf's name and cluster."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import NOT_AVAILABLE, Axis, Block, calc, constant, echo, numbering
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Columns
from xlcluster.methods.hierarchical.sheets.cut import Cut
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.notation.patterns import Shape
from xlcluster.workbook.charts.helpers import Helpers

_MOST_NAMED_ON_SUMMARY = 30
_MOST_NAMED = 240  # a chart holds 255 series
_MOST_MARKED_CLUSTERS = 12
_LEAVES_PER_COLUMN = 5
_CLEAR_OF_MARKER = "\N{NO-BREAK SPACE}" * 3  # after a leaf's name, which would otherwise touch its marker
_LINES_PER_MERGE = 5  # four corners, and an empty line that lifts the pen


def dendrogram(helpers: Helpers, leaves: Leaves, merges: Merges, cut: Cut) -> Chart:
    """For the summary. Leaves that are too many to name there are named on a wide chart, on a sheet of its own."""
    draft = helpers.draft
    count = leaves.axis.size
    x, y = _positions(helpers, leaves, merges)
    marks, names = _leaves(helpers, leaves, merges, cut, x)
    unnamed = [_branches(helpers, leaves, merges, x, y), _cut_line(helpers, leaves, merges, cut), *marks]

    def chart(title: str, series: list[Series]) -> Chart:
        y_title = draft.say("blocks.height")
        return Chart(draft.say(f"charts.{title}"), series, y_title=y_title, kind="tree", x_range=(0, count + 1))

    if count <= _MOST_NAMED_ON_SUMMARY:
        return chart("dendrogram", [*unnamed, *names])
    if count > _MOST_NAMED or draft.settings.lesson:
        return chart("unnamed_dendrogram", unnamed)
    wide = chart("dendrogram", [*unnamed, *names])
    wide.columns = max(count // _LEAVES_PER_COLUMN, 2 * wide.columns)
    wide.rows = 22
    draft.page("dendrogram", "answer").add(wide)
    return chart("dendrogram_overview", unnamed)


def _positions(helpers: Helpers, leaves: Leaves, merges: Merges) -> tuple[Block, Block]:
    """Where each group is drawn. An inverted merge is level with the one before it, or its branches would cross."""
    groups = merges.groups
    count = leaves.axis.size
    # However few of a template's rows are filled, they are spread over the whole chart.
    spread = f"*({leaves.room}+1)/({leaves.count}+1)" if leaves.used else ""
    x = calc("chart_x", (groups.axis,), f"{groups.places}{spread}", groups.places.array)
    y = groups.column("chart_y", np.r_[np.zeros(count), leaves.tree.peaks])
    groups.fill(y, {0: f"{groups.sizes}-1", count: f"{merges.peaks[groups.axis - count]}"})
    helpers.add(helpers.draft.say("charts.groups"), Columns([numbering("group", groups.axis), x, y]))
    return x, y


def _branches(helpers: Helpers, leaves: Leaves, merges: Merges, places: Block, levels: Block) -> Series:
    """Up from the older group, across, and down to the younger."""
    tree = leaves.tree
    axis = Axis("line", _LINES_PER_MERGE * (tree.rows - 1) - 1)
    shape = Shape(gap_every=_LINES_PER_MERGE)
    lines = numbering("line", axis)
    at, turn = np.divmod(np.arange(axis.size), _LINES_PER_MERGE)
    is_filled = shape.mask(axis.size, 1).ravel()

    def column(title: str, formula: str, values: np.ndarray, when: Block | None = None, otherwise: str = "0") -> Block:
        block = calc(title, (axis,), formula, values, when=[when], otherwise=otherwise, shape=shape)
        block.values = np.where(is_filled[:, None], block.values, np.nan)
        return block

    merge = column("merge", f"INT({lines}/{_LINES_PER_MERGE})+1", at + 1)
    corner = column("corner", f"MOD({lines},{_LINES_PER_MERGE})", turn + 1)
    made = merges.made and column("line_used", f"INDEX({merges.made},{merge})", merges.made.integers[at])
    sides = np.where(turn < 2, tree.older[at], tree.younger[at])
    formula = f"IF({corner}<=2,INDEX({merges.older},{merge}),INDEX({merges.younger},{merge}))"
    side = column("group", formula, sides + 1, made)
    x = column("chart_x", f"INDEX({places},{side})", places.array[sides], made)
    formula = f"IF(OR({corner}=2,{corner}=3),INDEX({merges.peaks},{merge}),INDEX({levels},{side}))"
    heights = np.where(np.isin(turn, (1, 2)), tree.peaks[at], levels.array[sides])
    y = column("chart_y", formula, heights, made, NOT_AVAILABLE)
    title = helpers.draft.say("charts.dendrogram")
    helpers.add(title, Columns([lines, merge, corner, made, side, x, y]))
    return Series(title, x, y, "branches")


def _cut_line(helpers: Helpers, leaves: Leaves, merges: Merges, cut: Cut) -> Series:
    """At the threshold, if that decides the cut; otherwise halfway between the merges on each side of it."""
    draft = helpers.draft
    end = Axis("end", 2)
    done = cut.done
    peaks = merges.peaks
    x = constant("chart_x", (end,), [0, leaves.axis.size + 1])
    halfway = f"(IF({done}=0,0,INDEX({peaks},{done}))+INDEX({peaks},MIN({done}+1,{leaves.count}-1)))/2"
    either_side = np.r_[0, peaks.array, peaks.array[-1]][int(done.value) :][:2]
    height = cut.threshold.value if cut.is_by_threshold else either_side.mean()
    formula = f"IF({cut.by_threshold},{cut.threshold},{halfway})"
    y = calc("chart_y", (end,), formula, height, when=[draft.checks.ok], otherwise=NOT_AVAILABLE)
    helpers.add(draft.say("charts.cut"), Columns([x, y]))
    return Series(draft.say("charts.cut"), x, y, "cut")


def _leaves(
    helpers: Helpers, leaves: Leaves, merges: Merges, cut: Cut, places: Block
) -> tuple[list[Series], list[Series]]:
    """A series for each cluster, which puts its marker at the foot of its leaves; and one to name each leaf."""
    leaf = leaves.axis
    labels = merges.groups.labels
    x = echo(places, (leaf,))
    ground = calc("chart_y", (leaf,), f"0*{x}", 0, when=[leaves.used], otherwise=NOT_AVAILABLE)
    words = [name + _CLEAR_OF_MARKER for name in labels.array[: leaf.size]]
    names = calc("group_name", (leaf,), f'{labels[leaf]}&"{_CLEAR_OF_MARKER}"', words)

    cluster = cut.clusters.axis.twin(min(leaves.settings.clusters, _MOST_MARKED_CLUSTERS))
    numbers = cut.clusters.numbers
    values = np.where(cut.labels.values == numbers.array[: cluster.size], 0, np.nan)
    formula = f"IF({cut.labels}={numbers[cluster]},0,{NOT_AVAILABLE})"
    feet = calc("chart_y", (leaf, cluster), formula, values, "count", otherwise=NOT_AVAILABLE)
    helpers.add(helpers.draft.say("charts.leaves"), Columns([names, x, ground, feet]))
    say = helpers.draft.say
    marks = [
        Series(say("live.cluster", number=at + 1), x, feet[:, at], "points", cluster=at) for at in range(cluster.size)
    ]
    return marks, [Series(names[at], x[at], ground[at], "tag", label="upright") for at in range(leaf.size)]
