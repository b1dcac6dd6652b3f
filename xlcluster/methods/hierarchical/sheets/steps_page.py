"""Placing the steps of a small table on one page, in the order of the book."""

from __future__ import annotations

from xlcluster.grid.blocks import Block, echo
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts, Item, Text
from xlcluster.methods.hierarchical import HierarchicalSettings
from xlcluster.methods.hierarchical.sheets.first_look import place_first_look
from xlcluster.methods.hierarchical.sheets.groups import MEMBERS_WIDTH
from xlcluster.methods.hierarchical.sheets.steps import Listed, Merge, Steps
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.inputs.space import Space

_COLUMN_WIDTH = 10
_TEXT_COLUMNS = 12
_BRIEF_COLUMNS = (2, 4, 6)


def add_steps_page(draft: Draft, settings: HierarchicalSettings, space: Space, steps: Steps) -> None:
    page = draft.page("steps", "working")
    page.column_width = _COLUMN_WIDTH
    if steps.first_look:
        place_first_look(draft, page, space, steps.first_look)
    first = steps.merges[0].before
    page.add(
        draft.section("rows_as_groups"),
        Columns(_described(first.groups)),
        draft.step(1, "distance_matrix", first.cells),
        _matrix(draft, page, steps.merges[0]),
        columns=_TEXT_COLUMNS,
    )
    for number, merge in enumerate(steps.merges, 1):
        page.add(_merge(draft, settings, page, number, merge), columns=_TEXT_COLUMNS)
        if merge.reduction:
            page.add(_matrix(draft, page, steps.merges[number]))


def _described(groups: Listed) -> list[Block | None]:
    return [groups.numbers, groups.members, groups.sizes, groups.means]


def _merge(draft: Draft, settings: HierarchicalSettings, page: Page, number: int, merge: Merge) -> list[Item]:
    """The first merge is explained in full, and the later ones in a line for each step."""

    def step(position: int, key: str, block: Block) -> list[Item]:
        if number == 1:
            return draft.step(position, key, block)
        return draft.step_line(position, key, block, columns=_BRIEF_COLUMNS)

    def section(position: int, key: str) -> list[Item]:
        return draft.section(key, number=position) if number == 1 else [Text(draft.heading(key, position), "step", 1)]

    pair = merge.nearest.pair
    new = merge.new
    items: list[Item] = [
        Text(draft.say("sheets.steps.merge", number=number), "title"),
        step(2, "nearest_pair", merge.nearest.height),
        Facts([merge.nearest.height], 2),
        Columns([*_described(pair), pair.lines]),
        step(3, "group_mean", new.mean) if new.mean else section(3, "new_group"),
        Columns([new.number, new.members, new.size, new.mean, new.original_mean]),
    ]
    page.highlights.append(Highlight([merge.nearest.height], "1=1", "marked"))
    if reduction := merge.reduction:
        groups = reduction.matrix.groups
        measured = [*reduction.to_parts, reduction.differences, reduction.distances]
        items += [
            step(4, f"linkage_{settings.linkage}", reduction.distances),
            Columns([*_described(groups), *measured, groups.lines], headings=reduction.to_parts),
            section(5, "reduced_matrix"),
        ]
        _fade(page, groups.lines)
    _fade(page, pair.lines)
    return items


def _matrix(draft: Draft, page: Page, merge: Merge) -> Columns:
    """The matrix that a merge starts from, with its nearest pair marked."""
    matrix = merge.before
    nearest = merge.nearest
    groups = matrix.groups
    cells = matrix.cells
    assert nearest.pair.lines
    in_its_row = f"{groups.numbers}={nearest.pair.numbers[1]}"
    in_its_column = f"COLUMNS({cells[0, : matrix.across + 1]})={nearest.pair.lines[0]}"
    page.highlights.append(Highlight([cells], f"AND({in_its_row},{in_its_column})", "marked"))
    _fade(page, nearest.in_row, nearest.in_column)
    return Columns(
        [echo(groups.numbers), echo(groups.members, width=MEMBERS_WIDTH), cells, nearest.in_row],
        headings={cells: matrix.labels},
        below={cells: nearest.in_column},
        below_title=draft.say("blocks.in_column"),
    )


def _fade(page: Page, *bookkeeping: Block | None) -> None:
    page.highlights += [Highlight([block], "1=1", "faint") for block in bookkeeping if block]
