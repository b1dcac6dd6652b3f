"""The cophenetic correlation: how well the heights of the tree keep the distances between the rows."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, calc, numbering
from xlcluster.grid.items import Columns, Facts
from xlcluster.methods.hierarchical.sheets.first_look import LOWER_TRIANGLE
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.workbook.draft import Draft


def add_cophenetic(draft: Draft, leaves: Leaves, merges: Merges, matrix: Block) -> Block:
    tree = leaves.tree
    groups = merges.groups
    leaf = leaves.axis
    other = leaf.twin(leaf.size - 1)

    def triangle(title: str, formula: str, values: np.ndarray) -> Block:
        """A pair with a spare row holds 0, which adds to no sum."""
        flags = [leaves.used, leaves.used and leaves.used[other]]
        values = np.tril(values, k=-1)[:, :-1]
        return calc(title, (leaf, other), formula, values, when=flags, otherwise="0", shape=LOWER_TRIANGLE)

    # Each merge parts its two groups at one gap between leaves. The last among the gaps between two rows joins them.
    formula = f"INDEX({groups.offsets},{merges.younger})"
    values = groups.offsets.integers[tree.younger]
    gaps = calc("parting_gap", (merges.step,), formula, values, when=[merges.made], otherwise="0")
    both = f"{groups.places[leaf]},{groups.places[other]}"
    joining = f"SUMPRODUCT(MAX(({gaps}>=MIN({both}))*({gaps}<MAX({both}))*{merges.numbers}))"
    heights = triangle("cophenetic_distance", f"INDEX({merges.heights},{joining})", tree.cophenetic())
    distances = triangle("distance_to", f"{matrix[leaf, other]}", leaves.grown.matrix)
    correlation, sums = _correlation(draft, leaves, distances, heights)

    draft.page("cophenetic", "machinery").add(
        draft.section("cophenetic", heights),
        Facts([correlation, *sums], 3),
        *(Columns([numbering("group", leaf), table]) for table in (heights, distances)),
        Columns([numbering("merge", merges.step), gaps]),
    )
    return correlation


def _correlation(draft: Draft, leaves: Leaves, x: Block, y: Block) -> tuple[Block, list[Block]]:
    """From sums, since programs differ on what CORREL makes of a triangle's empty cells."""
    rows = leaves.count
    pairs = calc("row_pairs", (), f"MAX({rows}*({rows}-1)/2,1)", int(max(rows.value * (rows.value - 1) / 2, 1)))

    def centred_sum(title: str, a: Block, b: Block) -> Block:
        value = (a.values * b.values).sum() - a.values.sum() * b.values.sum() / pairs.value
        return calc(title, (), f"SUMPRODUCT({a}*{b})-SUM({a})*SUM({b})/{pairs}", value)

    of_x = centred_sum("distance_squares", x, x)
    of_y = centred_sum("cophenetic_squares", y, y)
    of_both = centred_sum("cophenetic_products", x, y)
    varies = ",".join(f"{own}>{leaves.space.ties.relative}*SUMSQ({cells})" for own, cells in ((of_x, x), (of_y, y)))
    formula = f'IF(AND({varies}),{of_both}/SQRT({of_x})/SQRT({of_y}),"")'
    value = leaves.tree.cophenetic_correlation()
    correlation = calc("cophenetic", (), formula, value, "ratio", when=[draft.checks.ok], name="result_cophenetic")
    return correlation, [pairs, of_x, of_y, of_both]
