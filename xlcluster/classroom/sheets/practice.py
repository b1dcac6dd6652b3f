"""Live feedback in a practice workbook.

Each cell is compared with the sine of a large multiple of its answer, from which the answer cannot be read back.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from xlcluster.classroom.model import Model, Where
from xlcluster.classroom.sheets.tasks import add_line
from xlcluster.grid.blocks import Axis, Block, calc, constant, define
from xlcluster.grid.book import Book, Highlight
from xlcluster.grid.items import Columns, Facts, Item, Text, blocks_in
from xlcluster.grid.resolving import formulas
from xlcluster.methods.rubric import Rubric, StepRule
from xlcluster.workbook.asking import exercise_page, title
from xlcluster.workbook.draft import Draft, Page, Step, literal

_TOLERANCE = 1e-4
_MULTIPLE = 977  # for a block whose values reach about 1
_NEVER = 9999  # the turn of a cell that is not asked for


class _State(IntEnum):
    """Of several mistakes in one step, the highest is named."""

    EMPTY = 0
    RIGHT = 1
    WRONG = 2
    ERROR = 3
    SLID = 4
    NEAR_MISS = 5
    TYPED = 6


@dataclass(kw_only=True)
class _Shared:
    tolerance: Block
    sees_formulas: Block  # 0 in a program that cannot tell a formula from a number
    open_turn: Block  # the earliest turn that has a cell which is not right


@dataclass(kw_only=True)
class _Check:
    task: Block
    multiple: Block
    seals: Block
    turns: Block
    states: Block
    shown: Block  # the state of a wrong cell whose earlier cells are all right, and otherwise 0


def add_practice(draft: Draft, rubric: Rubric, status_lines: int) -> list[Block]:
    """Returns every block that it adds."""
    homes = {part: page for page in draft.pages for block in blocks_in(page.items()) for part in block.parts or [block]}
    probe = calc(title("probe"), (), "1", 1)
    shared = _Shared(
        tolerance=constant(title("tolerance"), (), _TOLERANCE, "plain"),
        sees_formulas=calc(title("sees_formulas"), (), f"IF(_xlfn.ISFORMULA({probe}),1,0)", 1),
        open_turn=calc(title("open_turn"), (), "", 1),
    )
    items: list[Item] = [Facts([shared.tolerance, probe, shared.sees_formulas, shared.open_turn], 4)]
    checks: list[_Check] = []
    statuses = []
    for step in draft.steps:
        rule = rubric.steps[step.blocks[0].step]
        own = [_check(draft, step, block, rule, shared, len(checks) + at) for at, block in enumerate(step.blocks, 1)]
        checks += own
        page = homes[step.blocks[0]]
        statuses.append(_status(draft, step, rule, own, page))
        add_line(step, Text(statuses[-1], "verdict", status_lines))
        items.append(Text(f"{page.tab}: {draft.say(f'classroom.steps.{step.blocks[0].step}.name')}", "heading"))
        items += [Columns([each.multiple, each.seals, each.turns, each.states, each.shown]) for each in own]
    waiting = [f"SUMPRODUCT(MIN({each.turns}+({each.states}={_State.RIGHT})*{_NEVER}))" for each in checks]
    firsts = calc(title("open_turn"), (Axis("block", len(checks)),), waiting, 1)
    define(shared.open_turn, f"MIN({firsts})")
    items.append(Columns([firsts]))
    exercise_page(draft, "self_check", "machinery").add(items)
    draft.after_placing.append(lambda: _fill_turns(draft.book, checks))
    return [*statuses, *blocks_in(items)]


def _check(draft: Draft, step: Step, task: Block, rule: StepRule, shared: _Shared, number: int) -> _Check:
    # Axes of its own, so that no heading here repeats the working's.
    height, width = task.values.shape
    row = Axis("row", height)
    column = Axis("column", width)
    axes = (row, column)

    def cell_of(block: Block, down: Axis | int = row, across: Axis | int = column) -> str:
        return f"{block[tuple(index for index, axis in ((down, block.rows), (across, block.columns)) if axis)]}"

    largest = max(float(np.nanmax(np.abs(task.values))), 1e-100)
    multiple = constant(title("multiple"), (), _MULTIPLE / 10 ** np.ceil(np.log10(largest)), "plain")
    seals = constant(title("seal"), axes, np.round(np.sin(np.nan_to_num(task.values) * multiple.value), 6), "helper")

    def fits(value: str, seal: object = seals) -> str:
        return f"IFERROR(ABS(SIN({value}*{multiple})-{seal})<{shared.tolerance},FALSE)"

    cell = value = cell_of(task)
    is_empty = f"COUNTA({cell})=0"
    if rule.may_be_blank:
        value = f'IF({cell}="",0,{cell})'
    if rule.unordered:
        line = ",".join(cell_of(block) for block in step.blocks)
        value = f"{'MIN' if task is step.blocks[0] else 'MAX'}({line})"
        is_empty = f"COUNTA({line})<{len(step.blocks)}"
    tests = {_State.EMPTY: is_empty}
    if rule.kind == "formula":
        tests[_State.TYPED] = f"AND({shared.sees_formulas}=1,NOT(_xlfn.ISFORMULA({cell})))"
    tests[_State.RIGHT] = fits(value)
    if near_miss := rule.near_miss:
        tests[_State.NEAR_MISS] = fits(f"({cell}/{near_miss.factor(draft.settings.rows)!r})^{1 / near_miss.power}")
    if rule.needs_anchors:
        first = np.argwhere(task.shape.mask(height, width))[0].tolist()
        tests[_State.SLID] = fits(cell_of(task, *first), seals[tuple(first)])
    tests[_State.ERROR] = f"ISERROR({cell})"
    formula = "".join(f"IF({test},{state}," for state, test in tests.items()) + f"{_State.WRONG}" + ")" * len(tests)
    states = calc(title("state"), axes, formula, 0)
    turns = constant(title("turn"), axes, _NEVER)
    formula = f"IF(AND({states}>{_State.RIGHT},{turns}<={shared.open_turn}),{states},0)"
    shown = calc(title("shown"), axes, formula, 0, name=f"self_check_{number}")
    return _Check(task=task, multiple=multiple, seals=seals, turns=turns, states=states, shown=shown)


def _status(draft: Draft, step: Step, rule: StepRule, checks: Sequence[_Check], page: Page) -> Block:
    """Also colours the cells that it speaks of."""

    def words(key: str, **fields: object) -> str:
        return literal(draft.say(f"classroom.live.{key}", **fields))

    def named(mistake: str) -> str:
        return words("check_again", advice=draft.say(f"classroom.mistakes.{mistake}.brief"))

    def count(condition: str) -> str:
        return "+".join(f"SUMPRODUCT(({check.states}{condition})*1)" for check in checks)

    hint = words("check_again", advice=draft.say(f"classroom.steps.{step.key}.hint"))
    advice = {
        _State.WRONG: hint,
        _State.ERROR: named("error"),
        _State.SLID: named("missing_anchor"),
        _State.NEAR_MISS: named(rule.near_miss.name) if rule.near_miss else hint,
        _State.TYPED: named("typed"),
    }
    worst = f"MAX({','.join(f'{check.shown}' for check in checks)})"
    cells = sum(check.task.filled_cells() for check in checks)
    right = count(f"={_State.RIGHT}")
    progress = f"IF({right}={cells},{words('right')},IF({right}>0,{words('right_so_far')},{words('not_done')}))"
    waiting = f"IF({count(f'>{_State.RIGHT}')}>0,{words('earlier_first')},{progress})"
    formula = f"IF({worst}>0,CHOOSE({worst}-{_State.RIGHT},{','.join(advice.values())}),{waiting})"
    status = calc(None, (), formula, "")

    opening = draft.say("classroom.live.check_again", advice="")
    page.highlights.append(Highlight([status], f"{status}={words('right')}", "good"))
    page.highlights.append(Highlight([status], f"LEFT({status},{len(opening)})={literal(opening)}", "bad"))
    for check in checks:
        # A highlight may read another sheet only through a defined name.
        corner = check.task[tuple(0 for axis in check.task.axes if axis)]
        place = f"ROW()-ROW({corner})+1,COLUMN()-COLUMN({corner})+1"
        page.highlights.insert(0, Highlight([check.task], f"INDEX({check.shown.name},{place})>0", "bad"))
    return status


def _fill_turns(book: Book, checks: Sequence[_Check]) -> None:
    """The order of the cells follows from the answers' formulas, which need the blocks' places."""
    model = Model()
    for block, sheet, top, left in book.places.values():
        for row, column, formula in formulas(book.places, block):
            model.formulas[sheet, top + row, left + column] = formula
    cells: dict[Where, tuple[_Check, int, int]] = {}
    for check in checks:
        _, sheet, top, left = book.places[check.task.serial]
        for row, column, _ in formulas(book.places, check.task):
            cells[sheet, top + row, left + column] = (check, row, column)
    for where, turn in model.turns(cells.keys()).items():
        check, row, column = cells[where]
        check.turns.values[row, column] = turn
