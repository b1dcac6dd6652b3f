"""The things that a sheet stacks up: text, facts and tables."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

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
    """The first formula of a block, as the reader would type it."""

    block: Block


@dataclass
class Facts:
    """One-cell blocks, each beside its title."""

    blocks: Sequence[Block]
    label_columns: int = 3


@dataclass
class Table:
    """Blocks side by side under their titles. Shorter blocks line up with the last row."""

    blocks: Sequence[Block | None]
    heading_rows: int = field(default=2, kw_only=True)  # 1 only where no block has two axes
    freeze: int | None = None  # keep the headings, and this many columns, in view
    headings: Mapping[Block, Block] = field(default_factory=dict)  # typed headings, in place of copies
    above: Sequence[Mapping[Block, Block]] = field(default_factory=list)  # cells over some columns


Item = Text | Printed | Facts | Table | Chart | None


@dataclass
class Panel:
    items: Sequence[Item]
    columns: int = 8  # how far its text runs
