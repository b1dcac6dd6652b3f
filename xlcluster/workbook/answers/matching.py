"""Matching clusters with classes one to one, so that the most rows agree."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, constant, define, numbering
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.measures import agreement
from xlcluster.workbook.draft import Draft

_PLACES = 1000  # in one number that holds a count, a row and a column


def best_matching(draft: Draft, table: Block, applies: Block) -> tuple[Block, list[Item]]:
    """From the cross-table: how many rows agree, and the sections that work it out."""
    is_small = min(table.values.shape) <= agreement.MOST_MATCHED_EXACTLY
    formula, items = _by_subsets(draft, table) if is_small else _greedily(draft, table)
    matched = calc("matched", (), formula, agreement.matched_rows(table.values), "count", when=[applies])
    return matched, [items[0], Facts([matched], 5), *items[1:]]


def _by_subsets(draft: Draft, table: Block) -> tuple[str, list[Item]]:
    """A row for each subset of the table's shorter side, and a column for each line of its longer side."""
    assert table.rows and table.columns
    is_tall = table.rows.size >= table.columns.size
    longer, shorter = (table.rows, table.columns) if is_tall else (table.columns, table.rows)
    line = Axis("column", longer.size)
    member = Axis("column", shorter.size)
    subset = Axis("row", 2**shorter.size, first=0)
    lines = line.labels = constant("number", (None, line), np.arange(1, line.size + 1))
    members = member.labels = constant("number", (None, member), np.arange(1, member.size + 1))
    subsets = numbering("subset", subset)

    bits = 2 ** (members.integers - 1)
    held = subsets.integers[:, None] // bits % 2
    holds = calc("holds", (subset, member), f"MOD(INT({subsets}/2^({members}-1)),2)", held)
    formula = f"{subsets}+1-{holds}*2^({members}-1)"
    without = calc("without", (subset, member), formula, subsets.integers[:, None] + 1 - held * bits)

    found = agreement.best_by_subset(table.values if is_tall else table.values.T)
    # It stands just before the columns of `best`, each of which reads the one on its left.
    nothing = constant("nothing_matched", (subset,), 0)
    best = calc("best_so_far", (subset, line), "", found[1:].T, "count")
    counts = [table[line, at] if is_tall else table[at, line] for at in range(member.size)]
    options = [
        f"{holds[..., at]}*(INDEX({best[:, line - 1]},{without[..., at]})+{count})" for at, count in enumerate(counts)
    ]
    before = best[..., line - 1]
    is_empty = f"SUM({table[line, :] if is_tall else table[:, line]})=0"
    define(best, f"IF({is_empty},{before},MAX({before},{','.join(options)}))")
    columns = Columns([subsets, holds, without, nothing, best], headings={holds: members, best: lines})
    return f"{best[-1, -1]}", [draft.section("subsets"), columns]


def _greedily(draft: Draft, table: Block) -> tuple[str, list[Item]]:
    """A turn for each pair, which takes the largest count whose row and column are free."""
    cluster, kind = table.rows, table.columns
    assert cluster and kind
    turn = Axis("row", min(cluster.size, kind.size))
    state = Axis("row", turn.size + 1, first=0)
    ids = numbering("cluster", cluster, "cluster")
    kinds = constant("number", (None, kind), np.arange(1, kind.size + 1))
    counts, rows, columns = agreement.greedy_pairs(table.values).T

    code = calc("pair_code", (turn,), "", (counts * _PLACES + rows) * _PLACES + columns, "count")
    count = calc("matched", (turn,), f"INT({code}/{_PLACES}^2)", counts, "count")
    row = calc("cluster", (turn,), f"MOD(INT({code}/{_PLACES}),{_PLACES})", rows, "count")
    column = calc("class", (turn,), f"MOD({code},{_PLACES})", columns, "count")

    # It stands just before the columns of `free_rows`, each of which reads the one on its left.
    all_free = constant("all_free", (cluster,), 1)
    free_rows = calc("still_free", (cluster, turn), "", np.cumprod(ids.values != rows, axis=1))
    define(free_rows, f"{free_rows[..., turn - 1]}*({ids}<>{row})")
    is_free = np.cumprod(np.r_[0, columns][:, None] != kinds.values, axis=0)
    free_columns = calc("still_free", (state, kind), "", is_free)
    define(free_columns, {0: "1", 1: f"{free_columns[state - 1]}*({kinds}<>{column[state - 1]})"})
    codes = f"({table}*{_PLACES}+{ids})*{_PLACES}+{kinds}"
    define(code, f"SUMPRODUCT(MAX(({codes})*{free_rows[:, turn - 1]}*{free_columns[turn]}))")
    return f"SUM({count})", [
        draft.section("greedy"),
        Columns([numbering("turn", turn), code, count, row, column]),
        Columns([ids, all_free, free_rows]),
        Columns([numbering("turn", state), free_columns], headings={free_columns: kinds}),
    ]
