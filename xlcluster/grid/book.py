"""A workbook as a description: sheets of placed blocks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from xlcluster.grid.blocks import Block
from xlcluster.grid.charts import Chart
from xlcluster.grid.long_tables import Aside
from xlcluster.grid.looks import COLUMN_WIDTH
from xlcluster.grid.resolving import Place
from xlcluster.language import Language
from xlcluster.notation.addresses import Area, Cell


@dataclass
class Highlight:
    """A look for the cells of neighbouring blocks, wherever a formula on the same sheet is true."""

    blocks: Sequence[Block]
    formula: str
    look: str  # "heat" needs no formula


@dataclass(eq=False)
class Sheet:
    name: str
    colour: str  # of its tab, as a key of TAB_COLOURS
    column_width: float = COLUMN_WIDTH  # the narrowest that a column gets
    places: list[Place] = field(default_factory=list)
    merges: list[Area] = field(default_factory=list)
    widths: dict[int, float] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    charts: list[tuple[Chart, Area]] = field(default_factory=list)
    highlights: list[Highlight] = field(default_factory=list)
    frozen: Cell | None = None  # the first cell that scrolls
    print_headings: range | None = None  # rows to repeat on every page
    asides: list[Aside] = field(default_factory=list)
    print_parts: list[Area] = field(default_factory=list)  # with asides: what starts a new page
    is_chained: bool = False  # each row's formulas read the row above
    one_page: Area | None = None  # all that is printed, shrunk to fit
    is_upright: bool = False  # it is printed whole, on one upright page
    is_open_ended: bool = False  # users add notes beside it, which a print area would leave out
    filtered: Area | None = None
    last_heading: str = ""
    next_row: int = 0
    next_column: int = 0

    @property
    def used(self) -> Area:
        """From the first cell to the end of all that is placed so far."""
        return Area(0, 0, self.next_row - 1, self.next_column - 1)

    def width(self, column: int, columns: int = 1) -> float:
        """Of so many columns, from that one on."""
        return sum(self.widths.get(at, self.column_width) for at in range(column, column + columns))


@dataclass
class Book:
    language: Language
    colours: int = 0  # how many cluster numbers get a colour
    sheets: list[Sheet] = field(default_factory=list)
    places: dict[int, Place] = field(default_factory=dict)
    printed: list[tuple[Block, Block]] = field(default_factory=list)  # a text cell, and whose formula it shows
    properties: dict[str, str] = field(default_factory=dict)
    saves_values: bool = True
    # Print headings on any sheet make LibreOffice draw page breaks across every sheet, on a projector too.
    repeats_headings: bool = True

    def put(self, sheet: Sheet, block: Block, row: int, column: int) -> None:
        place = self.places[block.serial] = Place(block, sheet.name, row, column)
        if not block.parts and block.kind != "watched":
            sheet.places.append(place)
        for part in block.parts:
            self.put(sheet, part, row, column)
            row += len(part.values)

    def blocks(self) -> Iterator[Block]:
        return (place.block for place in self.places.values() if not place.block.parts)

    def named(self) -> dict[str, Block]:
        return {block.name: block for block in self.blocks() if block.name}
