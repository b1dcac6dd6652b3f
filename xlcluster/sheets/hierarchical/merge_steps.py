"""Merges one at a time: the new group's mean, its distances to the others, and the reduced matrix."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, constant, define, echo
from xlcluster.grid.book import Highlight, Sheet
from xlcluster.grid.items import Facts, Table, Text
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.hierarchical.cut import Cut
from xlcluster.sheets.hierarchical.groups import Merges
from xlcluster.sheets.space import Space
from xlcluster.sheets.start import is_whole_number, picked

MOST_ROWS_FOR_EVERY_STEP = 12
MOST_GROUPS_IN_MATRIX = 150


def merge_steps_sheet(draft: Draft, space: Space, merges: Merges, cut: Cut) -> None:
    count, sheet = space.data.point.size, draft.sheet("merge_steps")
    if count <= MOST_ROWS_FOR_EVERY_STEP:
        for number in range(1, count):
            draft.add(sheet, Text(draft.say("sheets.merge_steps.heading", number=number), "heading"))
            _one_step(draft, sheet, space, merges, cut, constant("merge", (), number), count - number)
        return
    menu = draft.given("input_merge_shown", "merge_shown", (), 1, "count", choices=merges.step_numbers[:])
    formula = f"IF(ISNUMBER({menu}),IF({is_whole_number(menu, f'COUNT({merges.step_numbers})')},{menu},1),1)"
    note = draft.say("sheets.merge_steps.cut_short", count=MOST_GROUPS_IN_MATRIX)
    draft.add(
        sheet,
        Text(draft.say("sheets.merge_steps.one_at_a_time")),
        Text(note) if count - 1 > MOST_GROUPS_IN_MATRIX else None,
        Facts([menu]),
    )
    _one_step(draft, sheet, space, merges, cut, calc("merge", (), formula, picked(menu, count - 1) or 1), count - 1)


def _one_step(draft: Draft, sheet: Sheet, space: Space, merges: Merges, cut: Cut, turn: Block, room: int) -> None:
    tree, rows, variable, count = (merges.tree, space.data.row_count, space.data.variable, space.data.point.size)
    index = int(turn.value) - 1
    new = calc("new_group", (), f"{rows}+{turn}", count + index + 1)
    members = calc(
        "members", (), f"INDEX({merges.members},{new})", merges.members.array[[count + index]], "paragraph", width=32
    )
    height = calc("height", (), f"INDEX({merges.heights},{turn})", tree.heights[index])
    centre = f"INDEX({merges.means},{new})"
    mean = calc("new_mean", (None, variable), space.unscaled(centre), space.undo(tree.means[count + index]))
    draft.add(sheet, Table([turn, members, new, height, mean]))
    if room == 1:
        return

    listed = Axis("group", room)
    standing = np.resize(np.flatnonzero(tree.active[index + 1]), room)
    position = constant("number", (listed,), np.arange(1, room + 1))
    ids = calc("group", (listed,), "", standing + 1)
    stands = f'_xlfn.MINIFS({merges.numbers},{cut.merged_at},">"&{turn}'
    on = (
        calc("standing", (listed,), f"IF({position}<={rows}-{turn},1,0)", position.array < count - index)
        if turn.role == "formula"
        else None
    )
    define(ids, {0: f"{stands})", 1: f'{stands},{merges.numbers},">"&{ids[listed - 1]})'}, [on])
    names = calc(
        "members",
        (listed,),
        f"INDEX({merges.members},{ids})",
        merges.members.array[standing],
        "paragraph",
        [on],
        width=32,
    )
    labels = listed.labels = calc(
        "group_name", (listed,), f"INDEX({merges.labels},{ids})", merges.labels.array[standing], when=[on]
    )
    is_other = standing < count + index
    gaps = np.where(is_other[:, None], np.abs(tree.means[standing] - tree.means[count + index]), np.nan)
    differences = calc(
        "difference_to_new",
        (listed, variable),
        f'IF({ids}<{new},ABS(INDEX({merges.means},{ids})-{centre}),"")',
        gaps,
        when=[on],
    )
    formula = f'IF({ids}<{new},INDEX({merges.distances},{new},{ids}),"")'
    to_new = calc("distance_to_new", (listed,), formula, tree.distances[count + index, standing], when=[on])

    down = listed.twin(min(room, MOST_GROUPS_IN_MATRIX))
    along, kept = down.twin(down.size - 1), standing[: down.size]
    formula = f"INDEX({merges.distances},{ids[down]},{ids[along]})"
    values = tree.distances[np.ix_(kept, kept[:-1])]
    matrix = calc("reduced", (down, along), formula, values, when=[on and on[down]], first_rows=range(1, down.size))
    following = min(index + 1, count - 2)
    pair = [
        calc(title, (), f"INDEX({block},MIN({turn}+1,{rows}-1))", block.array[following], "count")
        for title, block in (("next_older", merges.older), ("next_younger", merges.younger))
    ]
    draft.add(
        sheet,
        Table([ids, names, differences, to_new, labels, position, on]),
        Table([echo(ids, (down,)), echo(names, (down,), width=32), matrix]),
        Table(pair),
    )
    sheet.highlights.append(
        Highlight(
            [matrix],
            f"AND({ids[down]}={pair[1]},INDEX({ids[:]},COLUMNS({matrix[0, : along + 1]}))={pair[0]})",
            "marked",
        )
    )
