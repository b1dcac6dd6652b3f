"""The rows in the order of their contents, which sorting the data does not change."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, constant, define
from xlcluster.methods.hierarchical.reference import rank_keys
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.methods.hierarchical.tree import value_ranks


@dataclass(kw_only=True)
class Ranks:
    """These stand side by side, in this order."""

    own_keys: Block | None  # where the rows have no points to be ranked by
    start: Block
    by_key: Block
    final: Block


def declare_ranks(leaves: Leaves, matrix: Block) -> Ranks:
    leaf = leaves.axis
    keys = leaves.points or _keys_from_distances(leaves, matrix)
    key = keys.columns
    assert key
    values = value_ranks(keys.values, leaves.tree.ties)
    ranks = calc("rank_by", (leaf, key), "", values[:, :-1])
    # To the left of the first key stands `start`.
    own = ranks[leaf, key - 1]
    everyone = ranks[:, key - 1]
    is_lower = f"{keys[:]}<{keys}-{leaves.space.ties.margin}"
    define(ranks, f"{own}+IF(COUNTIF({everyone},{own})=1,0,SUMPRODUCT(({everyone}={own})*({is_lower})))")
    last = ranks[leaf, -1]
    return Ranks(
        own_keys=None if leaves.points else keys,
        start=constant("rank_at_start", (leaf,), 1),
        by_key=ranks,
        final=calc("rank", (leaf,), f"{last}+COUNTIF({ranks[: leaf + 1, -1]},{last})-1", values[:, -1]),
    )


def _keys_from_distances(leaves: Leaves, matrix: Block) -> Block:
    """Each row's total distance, and its largest."""
    leaf = leaves.axis
    key = Axis("key", 2)
    numbers = key.labels = constant("rank_keys", (None, key), [1, 2], "header")

    def either_key(cells: str) -> str:
        return f"CHOOSE({numbers},SUM({cells}),MAX({cells}))"

    formulas = {0: either_key(f"{matrix[leaf, :]}")}
    if leaves.settings.every_step:
        # In a triangle, the rest of a row's distances stand in its column. The last row has none.
        formulas = {0: either_key(f"{matrix[leaf, :]},{matrix[:, leaf]}"), leaf.size - 1: formulas[0]}
    return calc("rank_keys", (leaf, key), formulas, rank_keys(leaves.settings, np.empty(0), leaves.grown.matrix))
