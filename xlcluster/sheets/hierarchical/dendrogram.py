"""The dendrogram: one line with four points for each merge, the cut, and a one-point series naming each leaf."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, calc, constant, numbering
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Table
from xlcluster.sheets.chart_data import Helpers
from xlcluster.sheets.draft import filled, numbers
from xlcluster.sheets.hierarchical.cut import Cut
from xlcluster.sheets.hierarchical.groups import Merges
from xlcluster.sheets.space import Space

_MOST_NAMED_LEAVES = 250  # a chart holds 255 series


def dendrogram(helpers: Helpers, space: Space, merges: Merges, cut: Cut) -> Chart:
    say, count = helpers.draft.say, space.data.point.size
    leaf = Axis("leaf", count)
    positions, ground = numbering("place", leaf), constant("height", (leaf,), 0)
    order = merges.labels.array[np.argsort(cut.places.array[:count])]
    names = calc("name", (leaf,), f"INDEX({merges.labels},MATCH({positions},{cut.places[:count]},0))", order)
    helpers.add(say("charts.leaves"), Table([positions, names, ground]))
    series = [_branches(helpers, space, merges, cut), _cut_line(helpers, space, merges, cut)]
    is_named = count <= _MOST_NAMED_LEAVES
    series += [Series(names[at], positions[at], ground[at], "label") for at in range(count * is_named)]
    title = say("charts.dendrogram" if is_named else "charts.unnamed_dendrogram")
    return Chart(title, "", say("blocks.height"), series, "tree", max(6, 2 + count // 5), 20, (0, count + 1))


def _branches(helpers: Helpers, space: Space, merges: Merges, cut: Cut) -> Series:
    """An inverted merge is drawn level with the one before it, or its branches would cross."""
    count, rows, tree = space.data.point.size, space.data.row_count, merges.tree
    corner = Axis("corner", 5 * (count - 1) - 1)
    x_formulas: list[str | None] = []
    y_formulas: list[str | None] = []
    for step in range(count - 1):
        pair = (merges.older[step], merges.younger[step])
        left, right = (f"INDEX({cut.places},{part})" for part in pair)
        below = [f"IF({part}>{rows},INDEX({merges.peak},{part}-{rows}),0)" for part in pair]
        x_formulas += [left, left, right, right, None]
        y_formulas += [below[0], f"{merges.peak[step]}", f"{merges.peak[step]}", below[1], None]
    places, heights, gap = (cut.places.array, np.r_[np.zeros(count), merges.peak.array], np.full(count - 1, np.nan))
    xs = np.column_stack([*places[[tree.older, tree.older, tree.younger, tree.younger]], gap])
    ys = np.column_stack([heights[tree.older], heights[count:], heights[count:], heights[tree.younger], gap])
    x = calc("chart_x", (corner,), x_formulas[:-1], xs.ravel()[:-1])
    y = calc("chart_y", (corner,), y_formulas[:-1], ys.ravel()[:-1])
    helpers.add(helpers.draft.say("charts.dendrogram"), Table([x, y]))
    return Series(helpers.draft.say("charts.dendrogram"), x, y, "branches")


def _cut_line(helpers: Helpers, space: Space, merges: Merges, cut: Cut) -> Series:
    end, rows, done, peak = Axis("end", 2), space.data.row_count, cut.done, merges.peak
    x = calc("chart_x", (end,), [f"MIN({cut.places})-1", f"{rows}+1"], [0, rows.value + 1])
    # A cut by number of clusters is drawn halfway between the merges on each side of it.
    halfway = f"(IF({done}=0,0,INDEX({peak},{done}))+INDEX({peak},MIN({done}+1,{rows}-1)))/2"
    levels = np.r_[0, peak.array, peak.array[-1]]
    height = (
        levels[int(done.value) : int(done.value) + 2].mean()
        if filled(cut.wanted).item()
        else numbers(cut.threshold).item()
    )
    y = calc(
        "chart_y",
        (end,),
        f'IF({cut.wanted}="",{cut.threshold},{halfway})',
        height,
        when=[space.checks.ok],
        otherwise="NA()",
    )
    helpers.add(helpers.draft.say("charts.cut"), Table([x, y]))
    return Series(helpers.draft.say("charts.cut"), x, y, "cut")
