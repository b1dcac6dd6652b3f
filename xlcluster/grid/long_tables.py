"""Which tables repeat their headings in print.

A sheet can repeat only one set of rows. Its first long table claims them, and any other is set aside: to the right
of everything else, with its headings on those same rows, and with pages of its own.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block
from xlcluster.grid.items import Columns

LONG_TABLE = 30  # rows, past which a table may take several printed pages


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
    return any(_has_values(block.values[LONG_TABLE:]) for block in blocks[1:] or blocks)


def _has_values(cells: np.ndarray) -> bool:
    return bool(cells.any() if cells.dtype == object else not np.isnan(cells).all())
