"""Which rows moved in one round, for the layouts that give each round a sheet."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.format.block_map import meaning
from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.book import Highlight
from xlcluster.workbook.draft import Draft, Page

SHORT_TABLE = 15  # rows; its explanation fits under it, on the same screen
NARROW_COLUMN = 7
STEP_LINE_COLUMNS = (3, 7, 9)  # for a step's heading, formula and sentence, across one screen


@dataclass(kw_only=True)
class Moves:
    before: Block
    same: Block
    moved: Block
    converged: Block
    verdict: Block

    def mark(self, page: Page, *blocks: Block) -> None:
        """Colour those blocks in the rows that left one cluster for another."""
        condition = f'AND({self.same}=0,{self.same}<>"",{self.before}>0)'
        page.highlights += [Highlight([block], condition, "marked") for block in blocks]


def moves(draft: Draft, number: int, before: Block, after: Block) -> Moves:
    stayed = before.array == after.array
    same = calc("same", before.axes, f"IF({after}={before},1,0)", stayed)
    moved = calc("moved", (), f"COUNTIF({same},0)", int((~stayed).sum()))
    formula = f"IF(AND({same[0]}:INDEX({same},ROWS({same}))),1,0)"
    converged = calc("converged", (), formula, bool(stayed.all()), meaning=meaning("converged", number))
    going = draft.words("still_moving" if before.array.all() else "first_placed", count=moved)
    settled = draft.words("settled")
    formula = f"IF({converged}=1,{settled.formula},{going.formula})"
    verdict = calc("status", (), formula, (settled if converged.value else going).value)
    return Moves(before=before, same=same, moved=moved, converged=converged, verdict=verdict)
