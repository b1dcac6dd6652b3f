"""The exercise's dendrogram. Even the order of its leaves follows the student's picks, so it gives nothing away."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import NOT_AVAILABLE, Axis, Block, ByColumn, as_text, calc, constant, define, echo
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Columns, Facts
from xlcluster.methods.hierarchical.exercise_tables import Merging
from xlcluster.workbook.asking import exercise_page, title
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space

_LONGEST_NAME = 12


@dataclass(kw_only=True)
class Drawing:
    chart: Chart
    groups: Block  # each row's group after each merge


def add_drawing(draft: Draft, space: Space, merging: Merging, cut_line: Block) -> Drawing:
    count = merging.tree.rows
    rows = merging.stages[0].numbers
    groups, offsets = _membership(merging)
    is_drawn = calc(title("is_drawn"), merging.numbers.axes, f"{merging.is_picked}*COUNT({merging.heights})", 1)
    places, levels = _positions(merging, groups, offsets, is_drawn)
    x, y = _branches(merging, places, levels, is_drawn)

    labels = calc(title("row"), rows.axes, f'{rows}&""', as_text(rows.array))
    if names := space.data.names:
        words = [f"{number} {name[:_LONGEST_NAME]}" for number, name in enumerate(as_text(names.array), 1)]
        labels = calc(title("row"), rows.axes, f'{rows}&" "&LEFT({names},{_LONGEST_NAME})', words)
    end = Axis("end", 2)
    has_line = calc(title("has_line"), (), f"COUNT({cut_line})", 0)
    line_x = constant(title("x"), (end,), [0, count + 1])
    line_y = calc(title("y"), (end,), f"{cut_line}", np.nan, when=[has_line], otherwise=NOT_AVAILABLE)

    exercise_page(draft, "chart_data", "machinery").add(
        Columns([echo(merging.numbers), merging.is_picked, is_drawn]),
        Columns([labels, groups, offsets]),
        Columns([places, levels]),
        Columns([x, y]),
        Facts([has_line]),
        Columns([line_x, line_y]),
    )
    name = draft.say("classroom.blocks.dendrogram")
    series = [Series(name, x, y, "branches"), Series(draft.say("classroom.blocks.line"), line_x, line_y, "cut")]
    series += [Series(labels[row], places[row], levels[row], "tag", label="upright") for row in range(count)]
    y_title = draft.say("classroom.blocks.axis")
    chart = Chart(
        name, series, y_title=y_title, kind="tree", columns=max(6, count // 2), rows=15, x_range=(0, count + 1)
    )
    return Drawing(chart=chart, groups=groups)


def _membership(merging: Merging) -> tuple[Block, Block]:
    """After each merge: each row's group, and how many of that group's rows are drawn to its left."""
    tree = merging.tree
    rows = merging.stages[0].numbers
    assert rows.rows and merging.numbers.rows
    axes = (rows.rows, merging.numbers.rows)
    numbers = np.stack([tree.roots(done)[: tree.rows] for done in range(tree.rows)], axis=1)
    shifts = (numbers[:, :-1] == tree.younger) * tree.sizes[tree.older]
    groups = calc(title("groups"), axes, "", numbers[:, 1:] + 1)
    offsets = calc(title("offsets"), axes, "", shifts.cumsum(axis=1))
    group_formulas = []
    offset_formulas = []
    for merge in range(tree.rows - 1):
        lower, higher = merging.pair(merge)
        group, column = (groups[..., merge - 1], groups[:, merge - 1]) if merge else (rows[...], rows[:])
        joined = f"IF(OR({group}={lower},{group}={higher}),{merging.new_groups[merge]},{group})"
        shift = f"IF({merging.is_picked[merge]}=1,({group}={higher})*COUNTIF({column},{lower}),0)"
        group_formulas.append(f"IF({merging.is_picked[merge]}=1,{joined},{group})")
        offset_formulas.append(f"{offsets[..., merge - 1]}+{shift}" if merge else shift)
    define(groups, ByColumn(group_formulas))
    define(offsets, ByColumn(offset_formulas))
    return groups, offsets


def _positions(merging: Merging, groups: Block, offsets: Block, is_drawn: Block) -> tuple[Block, Block]:
    """Where each group stands along the dendrogram, and how high."""
    tree = merging.tree
    count = tree.rows
    group = Axis("group", 2 * count - 1)
    along = np.r_[offsets.values[:, -1] + 1, np.zeros(count - 1)]
    for merge, pair in enumerate(zip(tree.older, tree.younger, strict=True)):
        along[count + merge] = along[list(pair)].mean()
    places = calc(title("x"), (group,), "", along)
    merge_at = group - count
    leaf = f"SUMPRODUCT(({groups[:, -1]}<{groups[group, -1]})*1)+{offsets[group, -1]}+1"
    parts = "+".join(f"INDEX({places[:group]},{part[merge_at]})" for part in (merging.older, merging.younger))
    define(places, {0: leaf, count: f"IF({merging.is_picked[merge_at]}=1,({parts})/2,0)"})
    formulas = {0: "0", count: f"IF({is_drawn[merge_at]}=1,{merging.heights[merge_at]},0)"}
    return places, calc(title("y"), (group,), formulas, np.r_[np.zeros(count), tree.heights])


def _branches(merging: Merging, places: Block, levels: Block, is_drawn: Block) -> tuple[Block, Block]:
    """Four points for each merge, and then an empty line."""
    tree = merging.tree
    x_formulas: list[str | None] = []
    y_formulas: list[str | None] = []
    for merge in range(tree.rows - 1):
        a = merging.older[merge]
        b = merging.younger[merge]
        new = merging.new_groups[merge]
        drawn = is_drawn[merge]
        x_formulas += [*(f"IF({drawn}=1,INDEX({places},{part}),0)" for part in (a, a, b, b)), None]
        y_formulas += [*(f"IF({drawn}=1,INDEX({levels},{part}),NA())" for part in (a, new, new, b)), None]
    gap = np.full(tree.rows - 1, np.nan)
    xs = np.column_stack([*places.array[[tree.older, tree.older, tree.younger, tree.younger]], gap])
    ys = np.column_stack([levels.array[tree.older], tree.heights, tree.heights, levels.array[tree.younger], gap])
    corner = Axis("corner", xs.size - 1)
    x = calc(title("x"), (corner,), x_formulas[:-1], xs.ravel()[:-1])
    y = calc(title("y"), (corner,), y_formulas[:-1], ys.ravel()[:-1])
    return x, y
