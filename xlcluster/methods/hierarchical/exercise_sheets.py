"""The sheet of the hierarchical exercise. The student picks each pair, and the tables and the dendrogram follow."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from xlcluster.grid.blocks import Block, calc, constant
from xlcluster.grid.items import Columns, Facts, Gap, Item, Panel, Text
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.methods.hierarchical import HierarchicalSettings
from xlcluster.methods.hierarchical.exercise_drawing import Drawing, add_drawing
from xlcluster.methods.hierarchical.exercise_tables import Merging, Stage, declare_merging
from xlcluster.methods.hierarchical.linkages import LINKAGES
from xlcluster.methods.hierarchical.reference import tree_of
from xlcluster.workbook.asking import QUESTION_COLUMNS, ask, exercise_page, own_random, question, questions, title
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import add_settings, add_space

_COLUMN_WIDTH = 9
_TEXT_COLUMNS = 10
_COLUMNS_BESIDE_CHART = 6


def add_exercise(draft: Draft, settings: HierarchicalSettings) -> None:
    space = add_space(draft, EUCLIDEAN)
    if space.scaled:
        add_settings(draft, space, [])
    merging = declare_merging(draft, space, tree_of(settings, space.reference), LINKAGES[settings.linkage])
    cut_line = draft.given("input_cut_line", title("cut_line"), (), np.nan)
    drawing = add_drawing(draft, space, merging, cut_line)
    first, *later = merging.stages

    page = exercise_page(draft, "merges", "working")
    page.column_width = _COLUMN_WIDTH
    names = space.data.row_headings()[1:]
    page.add(
        ask(draft, "distance_matrix", [first.distances], 1),
        Columns([first.numbers, *names, first.means, first.distances], headings={first.distances: first.heading}),
        columns=_TEXT_COLUMNS,
    )
    picking: list[Item] = [
        ask(draft, "pairs", [merging.older, merging.younger], 2),
        ask(draft, "heights", [merging.heights], 3),
        Columns([merging.numbers, merging.older, merging.younger, merging.heights, merging.new_groups]),
    ]
    page.add_band(Panel(picking, _COLUMNS_BESIDE_CHART), Panel([drawing.chart]))
    page.add(
        _tables(draft, settings, later),
        _cut(draft, settings, merging, drawing, cut_line),
        _questions(draft, settings, merging, drawing),
        columns=_TEXT_COLUMNS,
    )


def _tables(draft: Draft, settings: HierarchicalSettings, stages: list[Stage]) -> list[Item]:
    means = [stage.means.parts[-1] for stage in stages if stage.means]
    items: list[Item] = [
        ask(draft, "group_mean", means, 4) if means else None,
        ask(draft, f"linkage_{settings.linkage}", [stage.distances.parts[-1] for stage in stages], 4 + bool(means)),
    ]
    for number, stage in enumerate(stages, 1):
        blocks = [stage.numbers, stage.members, stage.sizes, stage.means, stage.distances]
        items.append(Text(draft.say("classroom.blocks.after_merge", number=number), "step"))
        items.append(Columns(blocks, headings={stage.distances: stage.heading}))
    return items


def _next_number(draft: Draft) -> int:
    return 1 + max(step.number or 0 for step in draft.steps)


def _cut(draft: Draft, settings: HierarchicalSettings, merging: Merging, drawing: Drawing, line: Block) -> list[Item]:
    column = settings.rows - settings.clusters - 1
    groups = drawing.groups
    rows = merging.stages[0].numbers.rows
    assert rows
    heading = constant(title("row"), (None, rows), np.arange(1, rows.size + 1), "header")
    cut = calc(title("cut", k=settings.clusters), (None, rows), f"{groups[rows, column]}", groups.values[:, column])
    cut.look = "count"
    items = ask(draft, "cut", [cut], _next_number(draft))
    return [items, Facts([line], QUESTION_COLUMNS), Columns([cut], headings={cut: heading})]


def _questions(draft: Draft, settings: HierarchicalSettings, merging: Merging, drawing: Drawing) -> list[Item]:
    random = own_random(draft)
    level = constant(title("level"), (), _level(merging.heights.array, settings.clusters, random), "plain")
    formula = f"ROWS({drawing.groups})-SUMPRODUCT(({merging.heights}<={level})*1)"
    left = settings.rows - int((merging.heights.array <= level.value).sum())

    groups = drawing.groups
    pairs = random.permutation(list(combinations(range(settings.rows), 2))).tolist()
    meetings = [1 + int((groups.values[a] != groups.values[b]).sum()) for a, b in pairs]
    # The first merge and the last are too easy to guess.
    chosen = int(np.argmax([1 < meeting < settings.rows - 1 for meeting in meetings]))
    a, b = pairs[chosen]
    asked = [
        question("clusters_left", formula, left),
        question("meeting", f"1+SUMPRODUCT(({groups[a]}<>{groups[b]})*1)", meetings[chosen], first=a + 1, second=b + 1),
    ]
    heading, facts = questions(draft, asked, _next_number(draft))
    return [heading, Facts([level], QUESTION_COLUMNS), facts, Gap()]


def _level(heights: np.ndarray, clusters: int, random: np.random.Generator) -> float:
    """A round height between two merges, other than those around the cut that the student has just made."""
    gaps = {
        done: (float(heights[:done].max()), float(heights[done:].min()))
        for done in range(1, len(heights))
        if heights[:done].max() * 1.001 < heights[done:].min() and done != len(heights) + 1 - clusters
    }
    low, high = gaps[random.choice(list(gaps))] if gaps else (float(heights.max()), 1.5 * float(heights.max()))
    middles = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(2, 16))
    return next(middle for middle in middles if abs(2 * middle - low - high) <= (high - low) / 2)
