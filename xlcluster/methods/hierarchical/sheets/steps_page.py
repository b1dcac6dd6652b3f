"""Placing the steps of a small table on one page, in the order of the book."""

from __future__ import annotations

from xlcluster.grid.blocks import Block, echo
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts, Footer, Item, Line, Printed, Text
from xlcluster.methods.hierarchical.sheets.groups import MEMBERS_WIDTH
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.methods.hierarchical.sheets.steps import Listed, Merge, Reduction, Steps
from xlcluster.workbook.draft import Draft

_COLUMN_WIDTH = 10
_TEXT_COLUMNS = 11
_LINE_COLUMNS = (2, 4, 5)  # for a heading, a formula and a sentence
_RULE_COLUMNS = (1, 3, 5)  # the same for a linkage, whose name is one word


def add_steps_page(draft: Draft, leaves: Leaves, steps: Steps) -> None:
    placer = _Placer(draft, steps.linkage_number)
    page = placer.page
    first = steps.merges[0].before
    assert leaves.linkage.menu
    linkage = echo(leaves.linkage.menu, look="text", width=1)
    page.add(
        Text(draft.heading("rows_as_groups"), "step", 1),
        Columns(_described(first.groups)),
        draft.section(leaves.pairs.step_key, first.cells, number=1),
        placer.matrix(steps.merges[0]),
        draft.section("chosen_linkage"),
        Facts([linkage, steps.linkage_number], 2),
        columns=_TEXT_COLUMNS,
    )
    for number, merge in enumerate(steps.merges, 1):
        items = placer.merge(number, merge)
        if merge.reduction:
            items += [placer.reduction(number, merge.reduction), placer.matrix(steps.merges[number])]
        page.add(items, columns=_TEXT_COLUMNS)
    page.add(draft.section("tie_names"), columns=_TEXT_COLUMNS)


def _described(groups: Listed) -> list[Block | None]:
    return [groups.numbers, groups.members, groups.sizes, groups.centres]


def _named_again(groups: Listed) -> list[Block]:
    return [echo(groups.numbers), echo(groups.members, width=MEMBERS_WIDTH)]


class _Placer:
    """The first merge is explained in full, and the later ones in a line for each step."""

    def __init__(self, draft: Draft, linkage_number: Block) -> None:
        self.draft = draft
        self.linkage_number = linkage_number
        self.page = draft.page("steps", "working")
        self.page.column_width = _COLUMN_WIDTH

    def _step(self, number: int, position: int, key: str, block: Block | None = None) -> list[Item]:
        if number == 1:
            return self.draft.section(key, *filter(None, [block]), number=position)
        if block:
            return self.draft.step_line(position, key, block, columns=_LINE_COLUMNS, is_task=False)
        return [Text(self.draft.heading(key, position), "step", 1)]

    def _fade(self, *bookkeeping: Block | None, condition: str = "1=1") -> None:
        self.page.highlights += [Highlight([block], condition, "faint") for block in bookkeeping if block]

    def merge(self, number: int, merge: Merge) -> list[Item]:
        height = merge.nearest.height
        pair = merge.nearest.pair
        new = merge.new
        self.page.highlights.append(Highlight([height], "1=1", "marked"))
        self._fade(pair.lines)
        return [
            Text(self.draft.say("sheets.steps.merge", number=number), "title"),
            self._step(number, 2, "nearest_pair", height),
            Facts([height], 2),
            Columns([*_described(pair), new.weights, pair.lines]),
            self._step(number, 3, "group_centre" if new.centre else "new_group", new.centre),
            Columns([new.number, new.members, new.size, new.centre, new.original_centre]),
        ]

    def reduction(self, number: int, reduction: Reduction) -> list[Item]:
        groups = reduction.matrix.groups
        self._fade(groups.lines)
        for place, column in enumerate(reduction.by_linkage.values(), 1):
            self._fade(column, condition=f"{self.linkage_number}<>{place}")
        measured = [*reduction.to_parts, reduction.distances, *reduction.by_linkage.values()]
        tables = [[*_described(groups), *measured, groups.lines]]
        if groups.centres:
            tables = [[*_described(groups), reduction.differences, groups.lines], [*_named_again(groups), *measured]]
        return [
            self._step(number, 4, "chosen_distances", None if number == 1 else reduction.distances),
            self._rules(reduction) if number == 1 else None,
            *(Columns(table, headings=reduction.to_parts if table is tables[-1] else {}) for table in tables),
            self._step(number, 5, "reduced_matrix"),
        ]

    def _rules(self, reduction: Reduction) -> list[Item]:
        say = self.draft.say
        lines: list[Item] = []
        for name, column in reduction.by_linkage.items():
            parts = (
                Text(say(f"about.linkages.{name}"), "step"),
                Printed(column),
                Text(say(f"steps.rules.{name}"), "label"),
            )
            lines.append(Line(list(zip(parts, _RULE_COLUMNS, strict=True))))
        return lines

    def matrix(self, merge: Merge) -> Columns:
        """The matrix that a merge starts from, with its nearest pair marked."""
        matrix = merge.before
        nearest = merge.nearest
        cells = matrix.cells
        assert nearest.pair.lines
        in_its_row = f"{matrix.groups.numbers}={nearest.pair.numbers[1]}"
        in_its_column = f"COLUMNS({cells[0, : matrix.across + 1]})={nearest.pair.lines[0]}"
        self.page.highlights.append(Highlight([cells], f"AND({in_its_row},{in_its_column})", "marked"))
        self._fade(nearest.in_row, nearest.in_column)
        return Columns(
            [*_named_again(matrix.groups), cells, nearest.in_row],
            headings={cells: matrix.labels},
            below=[Footer(self.draft.say("blocks.in_column"), {cells: nearest.in_column})],
        )
