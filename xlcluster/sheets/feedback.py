"""Live feedback in a practice workbook, and which of a step's cells count."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from xlcluster.grid.blocks import Axis, Block, calc, constant
from xlcluster.grid.book import Sheet
from xlcluster.grid.items import Facts, Table, Text
from xlcluster.sheets.checks import traffic_light
from xlcluster.sheets.draft import Draft, Task

_CLOSE_ENOUGH = 1e-7


def scored_cells(block: Block) -> NDArray[np.bool_]:
    """The cells of a step that hold a number in the key, apart from those that anyone would just type."""
    scored: NDArray[np.bool_] = block.exists & ~np.isnan(block.values)
    if block.look == "number":
        scored &= block.values != 0  # a row's distance to itself
    if block.rows and block.rows.first == 0 and (block.values[0] == 1).all():
        scored[0] = False  # the sizes of clusters that start from one row each
    return scored


def feedback_sheet(draft: Draft) -> None:
    sheet, random = draft.sheet("feedback"), np.random.default_rng(0)
    earlier: Block | None = None
    for task in draft.tasks:
        earlier = _give_feedback(draft, sheet, task, [_row_checks(block, random) for block in task.blocks], earlier)


def _row_checks(block: Block, random: np.random.Generator) -> tuple[Block, Block, Table]:
    """Whether each row is still to do, and whether it is wrong: by a weighted sum, so that no answer is on show."""
    scored, row, column = scored_cells(block), block.rows or Axis("row", 1), Axis("column", block.values.shape[1])
    weights = (1000 + np.floor(9000 * random.random(scored.shape))) * scored
    products = np.nan_to_num(block.values) * weights
    factors = constant("weights", (row, column), weights, "count")
    needed, target = (
        constant("cells_to_fill", (row,), scored.sum(axis=1)),
        constant("weighted_target", (row,), products.sum(axis=1)),
    )
    margin = constant("weighted_margin", (row,), _CLOSE_ENOUGH * np.abs(products).sum(axis=1), "scientific")
    to_do = calc("to_do", (row,), f"IF(COUNTA({block})<{needed},1,0)", 0)
    is_near = f"ABS(SUMPRODUCT({block},{factors})-{target})<={margin}"
    wrong = calc("wrong", (row,), f"IF(OR({to_do}=1,{needed}=0),0,IFERROR(IF({is_near},0,1),1))", 0)
    return to_do, wrong, Table([needed, target, margin, to_do, wrong, factors])


def _give_feedback(
    draft: Draft, sheet: Sheet, task: Task, checks: list[tuple[Block, Block, Table]], earlier: Block | None
) -> Block:
    """Returns the count of wrong rows up to and including this step."""
    to_do, wrong = ("SUM(" + ",".join(f"{check[index]}" for check in checks) + ")" for index in (0, 1))
    so_far = calc("wrong_so_far", (), f"{wrong}+{earlier}" if earlier else wrong, 0)
    rows = constant("rows_to_fill", (), sum(int(scored_cells(block).any(axis=1).sum()) for block in task.blocks))
    cell = task.feedback
    assert cell
    owner = next(other for other in draft.book.sheets if other.name == draft.book.places[cell.serial].sheet)
    heading = Text(f"{owner.name}: {draft.say(f'steps.{task.key}.heading')}", "heading")
    draft.add(sheet, heading, Facts([rows, so_far]), *(table for *_, table in checks))

    right, hint = draft.text("right"), draft.text("check_again", hint=draft.say(f"steps.{task.key}.hint"))
    advice = f"IF({earlier}>0,{draft.text('earlier_first')},{hint})" if earlier else hint
    progress = f"IF({to_do}=0,{right},IF({to_do}<{rows},{draft.text('right_so_far')},{draft.text('not_done')}))"
    cell.role, cell.formula = "formula", f"IF({wrong}>0,{advice},{progress})"
    owner.highlights += traffic_light([cell], f"{cell}={right}", f"{cell}={hint}")
    return so_far
