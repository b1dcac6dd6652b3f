"""Which tables repeat their headings in print.

A sheet can repeat only one set of rows. Its first long table claims them, and any other is set aside: to the right
of everything else, with its headings on those same rows, and with pages of its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.grid.blocks import Block
from xlcluster.grid.items import Columns

LONG_TABLE = 30  # rows, past which a table may take several printed pages

_MOST_COLUMNS_ASIDE = 8000  # half of a sheet


@dataclass(kw_only=True)
class Aside:
    table: Columns
    caption: str  # the heading of the section that it came from
    pointer: Block  # the sentence that stands in its place


def is_long(table: Columns) -> bool:
    """Room that is written empty does not count, unless it is that of the sheet's main table."""
    blocks = [block for block in table.blocks if block and len(block.values) > LONG_TABLE]
    if table.freeze is not None:
        return bool(blocks)
    # The first column may only number the room.
    return any(_has_values(block.values[LONG_TABLE:]) for block in blocks[1:] or blocks)


def has_room(asides: Sequence[Aside], table: Columns) -> bool:
    """Whether the table can join those that are set aside. Each takes one more column, as a gap."""
    tables = [table, *(aside.table for aside in asides)]
    return sum(each.columns + 1 for each in tables) <= _MOST_COLUMNS_ASIDE


def _has_values(cells: NDArray[Any]) -> bool:
    return bool(cells.any() if cells.dtype == object else not np.isnan(cells).all())
