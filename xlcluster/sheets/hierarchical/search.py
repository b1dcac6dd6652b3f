"""The formulas that find the nearest pair at each step."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import EMPTY, Axis, Block, calc, constant, define, echo, numbering
from xlcluster.grid.items import Table
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.hierarchical.groups import Merges, staircase
from xlcluster.sheets.space import Space, fade_zeros


def search_sheet(draft: Draft, space: Space, merges: Merges) -> Block:
    tree, step, older, younger, distances = (merges.tree, merges.step, merges.older, merges.younger, merges.distances)
    count, state, each = (space.data.point.size, Axis("merge", space.data.point.size, first=0), distances.columns)
    assert each
    number, rows = merges.numbers[each], space.data.row_count
    done = constant("merges_done", (state,), np.arange(count))
    active = staircase("active", (state, each), "", tree.active, count)
    stays = f"{active[state - 1]}*({number}<>{older[state - 1]})*({number}<>{younger[state - 1]})"
    define(active, {0: f"IF({number}<={rows},1,0)", 1: f"IF({number}={rows}+{done},1,{stays})"})

    oldest = calc("oldest", (step,), f"MATCH(1,{active[step]},0)", tree.active[:-1].argmax(axis=1) + 1)
    formula = (
        f'IF(AND({active[step]}=1,{number}>{oldest}),_xlfn.MINIFS({distances[each, :each]},{active[step, :each]},1),"")'
    )
    nearest = staircase("nearest_older", (step, each), formula, tree.nearest, count)
    if draft.plan.role:
        # A student's search waits for the distances of the merge before it.
        define(nearest, {0: formula, 1: f'IF(COUNT({distances[step + (count - 1), :]})=0,"",{formula})'})
    nearest.first_rows = [step.size, *(nearest.first_rows or [])[1:]]
    smallest = calc("smallest", (step,), f"MIN({nearest})", tree.smallest)
    limit = calc(
        "limit",
        (step,),
        f"{smallest}*(1+{space.rules.relative})",
        tree.smallest * (1 + space.rules.tolerance.relative),
        "helper",
    )
    near = f"({nearest[step, 1 : step + count]}<={limit})*1"
    define(younger, f"1+SUMPRODUCT(MATCH(1,{near},0))")

    formula = f'IF(AND({active[step]}=1,{number}<{younger}),INDEX({distances[: step + count]},{younger}),"")'
    partners = staircase(
        "partners", (step, each), formula, np.where(tree.active[:-1], tree.distances[tree.younger], np.nan), count
    )
    as_near = f"({partners[step, : step + count]}<={limit})*1"
    define(older, f"SUMPRODUCT(MATCH(1,{as_near},0))")
    if draft.plan.role:
        # Naming the student's own cell makes the pair wait for it.
        for member in (older, younger):
            define(member, f"IF({smallest}>=0,{member.formula},{EMPTY})")
    define(merges.heights, f"INDEX({partners},{older})")
    define(merges.tied, f"IF(SUMPRODUCT({near})+SUMPRODUCT({as_near})>2,1,0)")

    sheet = draft.sheet("search")
    draft.add(
        sheet,
        *draft.section("active", active),
        Table([done, active]),
        *draft.section("nearest_older", nearest),
        *draft.step(3, "smallest", smallest),
        Table([numbering("merge", step), oldest, smallest, limit, nearest]),
        *draft.section("partners", partners),
        Table([numbering("merge", step), echo(younger), partners]),
    )
    fade_zeros(sheet, active)
    space.checks.watch(sheet, active, smallest, limit, oldest, nearest)
    for block in (nearest, partners):
        space.checks.watch_blanks(sheet, block)
    return active
