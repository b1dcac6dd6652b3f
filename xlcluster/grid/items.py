"""The things that a sheet stacks up: text, facts, columns and charts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TypeAlias

from xlcluster.grid.blocks import Block
from xlcluster.grid.charts import Chart


@dataclass
class Text:
    """Words across a panel: fixed ones, or a one-cell block for live ones."""

    words: str | Block
    look: str = "note"
    lines: int = 0  # 0 makes room for the words


@dataclass
class Printed:
    """A formula of a block, as the reader would type it."""

    block: Block
    on_one_line: bool = False


@dataclass
class Line:
    """Texts side by side, each across so many columns."""

    parts: Sequence[tuple[Text | Printed, int]]


class Gap:
    """An empty row."""


@dataclass
class Facts:
    """One-cell blocks, each beside its title."""

    blocks: Sequence[Block | None]
    label_columns: int = 3


@dataclass
class Footer:
    """A row of cells under some blocks of a table, with a title at its left."""

    title: str
    cells: Mapping[Block, Block]


@dataclass
class Columns:
    """Blocks side by side under their titles. Shorter blocks line up with the last row."""

    blocks: Sequence[Block | None]
    _: KW_ONLY
    heading_rows: int = 2  # with 1, nothing is merged, so that the rows can be sorted
    freeze: int | None = None  # keep the headings, and this many columns, in view
    filtered: bool = False
    variable_lines: int = 1  # that a variable's name may take before its column widens
    headings: Mapping[Block, Block] = field(default_factory=dict)  # cells that head a block in place of its own
    above: Sequence[Mapping[Block, Block]] = field(default_factory=list)  # rows of cells over some blocks
    below: Sequence[Footer] = field(default_factory=list)

    @property
    def columns(self) -> int:
        return sum(block.values.shape[1] for block in self.blocks if block)


Piece = Text | Printed | Line | Gap | Facts | Columns | Chart
# A list stands for its items. It can be filled or changed until the sheet is placed.
Item: TypeAlias = "Piece | None | list[Item]"


@dataclass
class Panel:
    items: Sequence[Item]
    columns: int = 8  # how far its text runs


def pieces(items: Iterable[Item]) -> Iterator[Piece]:
    for item in items:
        if isinstance(item, list):
            yield from pieces(item)
        elif item:
            yield item


def blocks_in(items: Iterable[Item]) -> Iterator[Block]:
    """The blocks that these items will place. The headings that placing adds are not among them."""
    for piece in pieces(items):
        held: list[object] = []
        match piece:
            case Text():
                held = [piece.words]
            case Facts():
                held = [*piece.blocks]
            case Chart():
                held = [piece.x_title, piece.y_title]
            case Line():
                held = [*blocks_in(part for part, _ in piece.parts)]
            case Columns():
                rows = (piece.headings, *piece.above, *(footer.cells for footer in piece.below))
                held = [*piece.blocks, *(cell for row in rows for cell in row.values())]
        yield from (block for block in held if isinstance(block, Block))
