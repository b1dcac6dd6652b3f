"""The adjusted Rand index of a cross-table."""

from __future__ import annotations

from xlcluster.grid.blocks import Block, calc
from xlcluster.measures import agreement


def adjusted_rand(
    table: Block, by_row: Block, by_column: Block, applies: Block, *, titles: tuple[str, str, str]
) -> tuple[list[Block], Block]:
    """The counts of pairs of rows, and the index that they give. `titles` are for the first three counts."""

    def pairs(title: str, counts: Block) -> Block:
        return calc(title, (), agreement.pairs_formula(counts), agreement.pairs(counts.values), "count")

    in_both = pairs(titles[0], table)
    in_row = pairs(titles[1], by_row)
    in_column = pairs(titles[2], by_column)
    every = agreement.pairs(table.values.sum(keepdims=True))
    in_all = calc("pairs_in_all", (), f"SUM({table})*(SUM({table})-1)/2", every, "count")
    chance = in_row.value * in_column.value / max(every, 1)
    by_chance = calc("pairs_by_chance", (), f"{in_row}*{in_column}/MAX({in_all},1)", chance)
    at_most = calc("pairs_at_most", (), f"({in_row}+{in_column})/2", (in_row.value + in_column.value) / 2)
    formula = f"IF({at_most}={by_chance},1,({in_both}-{by_chance})/({at_most}-{by_chance}))"
    index = agreement.adjusted_rand(table.values)
    rand = calc("agreement", (), formula, index, "ratio", when=[applies], name="result_agreement")
    return [in_both, in_row, in_column, in_all, by_chance, at_most], rand
