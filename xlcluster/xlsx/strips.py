"""From strips of cells, which run down the columns, to the text of rows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xlcluster.notation.patterns import Piece


class Strip(NamedTuple):
    """Neighbouring cells of one column. A cell's text is its share of each piece, in order."""

    column: int
    rows: range
    pieces: list[Piece]


def joined(strips: Sequence[Strip], rows: range) -> str:
    """The cells row by row, and from left to right. The strips lie within `rows`, and do not overlap.

    Every piece of every cell has a slot in one list, which is joined once. That is quicker than joining each cell.
    """
    strips = [Strip(column, own_rows, _fewest(pieces)) for column, own_rows, pieces in strips]
    widths: dict[int, int] = {}
    for strip in strips:
        widths[strip.column] = max(widths.get(strip.column, 0), len(strip.pieces))
    first_slots = {}
    slots_in_row = 0
    for column in sorted(widths):
        first_slots[column] = slots_in_row
        slots_in_row += widths[column]

    slots = [""] * (len(rows) * slots_in_row)
    for column, own_rows, pieces in strips:
        first = (own_rows.start - rows.start) * slots_in_row + first_slots[column]
        stop = (own_rows.stop - rows.start) * slots_in_row
        for slot, piece in enumerate(pieces, first):
            slots[slot:stop:slots_in_row] = [piece] * len(own_rows) if isinstance(piece, str) else piece
    return "".join(slots)


def _fewest(pieces: list[Piece]) -> list[Piece]:
    """With neighbours made one, where each is the same in every row."""
    fewest: list[Piece] = []
    text = ""
    for piece in pieces:
        if isinstance(piece, str):
            text += piece
        elif len(piece) == 1:
            text += piece[0]
        else:
            fewest += (text, piece)
            text = ""
    return [*fewest, text]
