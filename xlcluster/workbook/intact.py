"""Counting the formulas, so that one that is cleared or typed over fails a check."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from xlcluster.grid.blocks import Axis, Block, across, calc, constant
from xlcluster.grid.items import Columns, Facts, Item, blocks_in, pieces

if TYPE_CHECKING:
    from xlcluster.workbook.draft import Draft, Page

_RANGES_PER_FORMULA = 40
_UPSTREAM_GROUPS = ("data", "settings", "preparing", "working", "machinery")


@dataclass(frozen=True)
class Counted:
    working: str  # conditions
    results: str
    items: list[Item]


@dataclass(frozen=True)
class _Count:
    """One line of the table."""

    page: str
    strips: Sequence[Sequence[Block]]  # each is blocks that fill one rectangle


def count_formulas(draft: Draft, working_check: Block, results_check: Block) -> Counted:
    """A check cannot count the cells that depend on it, so those that wait for the first go to the second."""
    dependants = _dependants(draft.pages)
    after_working = _downstream(working_check, dependants)
    after_results = _downstream(results_check, dependants)

    def stage(page: Page, block: Block) -> str | None:
        if block.kind != "formula" or block.serial in after_results:
            return None
        is_upstream = page.group in _UPSTREAM_GROUPS and page.kind != "chart_data"
        return "working" if is_upstream and block.serial not in after_working else "results"

    counts: dict[str, list[_Count]] = {"working": [], "results": []}
    for page in draft.pages:
        strips: dict[str, list[list[Block]]] = {"working": [], "results": []}
        for neighbours in _neighbours(page):
            for key, blocks in groupby(neighbours, lambda block, page=page: stage(page, block)):  # type: ignore[misc]
                if key:
                    strips[key].append(list(blocks))
        for key, found in strips.items():
            starts = range(0, len(found), _RANGES_PER_FORMULA)
            counts[key] += [_Count(page.title, found[at : at + _RANGES_PER_FORMULA]) for at in starts]

    probe = calc("probe", (Axis("part", 2),), "1", 1)
    items = [*draft.section("whole"), Columns([probe])]
    conditions = {key: _table(lines, probe, items) for key, lines in counts.items()}
    return Counted(conditions["working"], conditions["results"], items)


def _table(counts: list[_Count], probe: Block, items: list[Item]) -> str:
    """Adds the table to the items, and returns the condition that it finds all that it expects."""
    if not counts:
        return f"SUM({probe})=2"
    part = Axis("part", len(counts))
    sizes = [sum(block.filled_cells() for strip in count.strips for block in strip) for count in counts]
    expected = constant("formulas_expected", (part,), sizes)
    found = calc("formulas_found", (part,), [_count_formula(count, probe) for count in counts], sizes)
    items.append(Columns([constant("sheet", (part,), [count.page for count in counts]), expected, found]))
    return f"SUMXMY2({expected},{found})=0"


def _count_formula(count: _Count, probe: Block) -> str:
    """A program that cannot tell formulas from values in a range, which the probe shows, still finds cleared cells."""
    ranges = [across(strip[0], strip[-1]) for strip in count.strips]
    formulas = "+".join(f"SUMPRODUCT(_xlfn.ISFORMULA({cells})*1)" for cells in ranges)
    return f"IF(SUMPRODUCT(_xlfn.ISFORMULA({probe[:]})*1)=2,{formulas},COUNTA({','.join(ranges)}))"


def _neighbours(page: Page) -> Iterator[list[Block]]:
    """The page's blocks, in lists that will stand side by side, or one under another, with no gap."""
    for piece in pieces(page.items()):
        lines: list[list[Block]] = []
        if isinstance(piece, Facts):
            lines = [list(filter(None, piece.blocks))]
        elif isinstance(piece, Columns):
            by_height = groupby(filter(None, piece.blocks), lambda block: len(block.values))
            lines = [list(blocks) for _, blocks in by_height]
        yield from lines
        listed = dict.fromkeys(block for line in lines for block in line)
        yield from ([block] for block in blocks_in([piece]) if block not in listed)
        yield from ([part] for block in listed for part in block.parts)


def _dependants(pages: Sequence[Page]) -> dict[int, list[int]]:
    dependants = defaultdict(list)
    for page in pages:
        for block in blocks_in(page.items()):
            for part in block.parts:
                dependants[part.serial].append(block.serial)
            for own in block.parts or [block]:
                for serial in set(own.mentions()):
                    dependants[serial].append(own.serial)
    return dependants


def _downstream(start: Block, dependants: dict[int, list[int]]) -> set[int]:
    reached = {start.serial}
    pending = [start.serial]
    while pending:
        further = set(dependants.get(pending.pop(), ())) - reached
        reached |= further
        pending += further
    return reached
