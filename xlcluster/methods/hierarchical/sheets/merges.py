"""The merges. Either layout fills in the pairs, their distances and their ties, and the rest follows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, numbering
from xlcluster.measures.arrays import ratio
from xlcluster.measures.quality import variance_ratio_formula
from xlcluster.methods.hierarchical.sheets.groups import Groups, Means, MergedPairs
from xlcluster.methods.hierarchical.sheets.leaves import FAR_TEXT, Leaves


@dataclass(kw_only=True)
class Squares:
    """What the merges do to the sums of squares."""

    increases: Block
    sse: Block
    explained: Block
    pseudo_f: Block


@dataclass(kw_only=True)
class Merges:
    groups: Groups
    step: Axis
    numbers: Block
    made: Block | None  # flags, in a template
    older: Block
    younger: Block
    heights: Block
    tied: Block
    older_size: Block
    younger_size: Block
    new_size: Block
    groups_left: Block
    peaks: Block  # the highest merge so far
    inverted: Block
    squares: Squares | None = None  # where there are means


def declare_merges(leaves: Leaves, matrix: Block) -> Merges:
    tree = leaves.tree
    step = Axis("merge", tree.rows - 1)
    numbers = numbering("merge", step)
    made = leaves.used and calc("line_used", (step,), f"IF({numbers}<{leaves.count},1,0)", 0)

    def column(title: str, formula: str, values: np.ndarray, look: str = "") -> Block:
        return calc(title, (step,), formula, values, look, when=[made])

    older = column("older", "", tree.older + 1)
    younger = column("younger", "", tree.younger + 1)
    heights = column("height", "", tree.heights)
    older.meaning = "older"
    younger.meaning = "younger"
    heights.name = "result_heights"
    groups = Groups(leaves, MergedPairs(step=step, numbers=numbers, made=made, older=older, younger=younger), matrix)
    earlier_sizes = groups.sizes[: step + tree.rows]
    older_size = column("older_size", f"INDEX({earlier_sizes},{older})", tree.sizes[tree.older])
    younger_size = column("younger_size", f"INDEX({earlier_sizes},{younger})", tree.sizes[tree.younger])
    peaks = column("peak", f"MAX({heights[: step + 1]})", tree.peaks, "helper")
    merges = Merges(
        groups=groups,
        step=step,
        numbers=numbers,
        made=made,
        older=older,
        younger=younger,
        heights=heights,
        tied=column("tied", "", tree.tied),
        older_size=older_size,
        younger_size=younger_size,
        new_size=column("size", f"{older_size}+{younger_size}", tree.sizes[tree.rows :]),
        groups_left=column("clusters_left", f"{leaves.count}-{numbers}", tree.rows - numbers.integers),
        peaks=peaks,
        inverted=column("inverted", f"IF({leaves.space.ties.limit(heights)}<{peaks},1,0)", tree.inverted),
    )
    if groups.means:
        merges.squares = _squares(leaves, merges, groups.means)
    return merges


def _squares(leaves: Leaves, merges: Merges, means: Means) -> Squares:
    tree = leaves.tree
    axes = (merges.step,)
    made = [merges.made]
    formula = f"{merges.older_size}*{merges.younger_size}/{merges.new_size}*SUMSQ({means.gaps})"
    increases = calc("sse_increase", axes, formula, tree.increases(), when=made, meaning="sse_increase")
    running = tree.increases().cumsum()
    sse = calc("sse_after", axes, f"SUM({increases[: merges.step + 1]})", running, when=made)
    total = f"MAX({sse[:]})"
    formula = f'IF({total}>0,1-{sse}/{total},"")'
    explained = calc("r_squared", axes, formula, 1 - ratio(running, running[-1]), "ratio", when=made)

    score = variance_ratio_formula(f"({total}-{sse})", sse, leaves.count, merges.groups_left)
    score = f"IF({sse}>{total}*{leaves.space.ties.relative}^2,{score},{FAR_TEXT})"
    formula = f'IF(AND({merges.groups_left}>1,{total}>0),{score},"")'
    pseudo_f = calc("pseudo_f", axes, formula, tree.pseudo_f(), "reach", when=made, meaning="pseudo_f")
    return Squares(increases=increases, sse=sse, explained=explained, pseudo_f=pseudo_f)
