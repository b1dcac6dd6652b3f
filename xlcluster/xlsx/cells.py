"""The XML written by hand: cell rows, their merges and chart caches. openpyxl cannot save a formula's value."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from itertools import count, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.grid.blocks import NOT_AVAILABLE, Block
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.resolving import Place, resolve
from xlcluster.notation.addresses import Area, letters, row_numbers
from xlcluster.notation.patterns import Pattern, Piece
from xlcluster.xlsx.strips import Strip, joined
from xlcluster.xlsx.styles import Styles

_CELLS_AT_ONCE = 40_000
_LONGEST_TEXT = 32_767  # UTF-16 units, of which an emoji takes two
_SHARED_FROM = 40  # rows
_TEXT = ' t="str"'
_ERROR = ' t="e"'
# What XML forbids, and the underscore of text that would itself read as such an escape.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def escape_text(text: str) -> str:
    if len(text) > _LONGEST_TEXT // 2:
        text = text.encode("utf-16-le", "replace")[: 2 * _LONGEST_TEXT].decode("utf-16-le", "ignore")
    return _UNSAFE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text))


def spell(numbers: NDArray[Any]) -> list[str]:
    """The shortest digits that read back as the same doubles. What is not finite is "null"."""
    whole = np.abs(numbers).max() < 2**53 and (numbers == np.rint(numbers)).all()
    array = np.ascontiguousarray(numbers, dtype=np.int64 if whole else np.float64)
    return _as_json(array)[1:-1].split(",")


def _as_json(array: NDArray[Any]) -> str:
    """orjson is ten times as fast as json, but has no build for a browser."""
    if sys.platform == "emscripten":
        return json.dumps(np.where(np.isfinite(array), array.astype(object), None).tolist(), separators=(",", ":"))
    import orjson

    return orjson.dumps(array, option=orjson.OPT_SERIALIZE_NUMPY).decode()


def sheet_rows(book: Book, sheet: Sheet, styles: list[list[int]]) -> Iterator[bytes]:
    """The sheet's <row> elements, a few thousand cells at a time. `styles` follows `sheet.places`."""
    # LibreOffice is slower with shared formulas where each row waits for the one above.
    shared_ids = None if sheet.is_chained else count()
    blocks = [_Cells(book, place, own, shared_ids) for place, own in zip(sheet.places, styles, strict=True)]
    for rows in _batches(sheet):
        strips = [strip for block in blocks for strip in block.strips(rows)]
        openings = Strip(-1, rows, _row_openings(sheet, rows))
        endings = Strip(sheet.next_column, rows, ["</row>"])
        yield joined([openings, *strips, endings], rows).encode()


def after_rows(sheet: Sheet) -> bytes:
    """The filter and the merges. Through openpyxl, merges would take a tenth of a small workbook's time."""
    xml = f'<autoFilter ref="{sheet.filtered.a1()}"/>' if sheet.filtered else ""
    if sheet.merges:
        ranges = "".join(f'<mergeCell ref="{merge.a1()}"/>' for merge in sheet.merges)
        xml += f"<mergeCells>{ranges}</mergeCells>"
    return xml.encode()


def sheet_styles(sheet: Sheet, styles: Styles) -> list[list[int]]:
    return [styles.of_columns(place.block) for place in sheet.places]


def cache(values: NDArray[Any], as_text: bool) -> str:
    """A chart's copy of the cells that it plots."""
    words = [escape_text(str(value)) for value in values] if as_text else spell(values.astype(float))
    points = "".join([f'<pt idx="{i}"><v>{word}</v></pt>' for i, word in enumerate(words) if as_text or word != "null"])
    body = f'<ptCount val="{len(words)}"/>{points}'
    return f"<strCache>{body}</strCache>" if as_text else f"<numCache><formatCode>General</formatCode>{body}</numCache>"


def _batches(sheet: Sheet) -> list[range]:
    step = max(_CELLS_AT_ONCE // max(sheet.next_column, 1), 200)
    # The words and small tables above a long table are kept apart from it. Its rows would get slots for their
    # columns, and one letter outside ASCII makes a whole batch slower to join and encode.
    first_long = min((place.row for place in sheet.places if len(place.block.values) > step), default=0)
    tops = [*range(0, first_long, step), *range(first_long, sheet.next_row, step)]
    return [range(top, stop) for top, stop in pairwise([*tops, sheet.next_row])]


def _row_openings(sheet: Sheet, rows: range) -> list[Piece]:
    endings = ['">'] * len(rows)
    for row, height in sheet.heights.items():
        if row in rows:
            endings[row - rows.start] = f'" ht="{height}" customHeight="1">'
    return ['<row r="', row_numbers(rows.start, rows.stop), endings]


class _Cells:
    """One block's cells, made a column at a time with no object per cell."""

    def __init__(self, book: Book, place: Place, styles: list[int], shared_ids: Iterator[int] | None) -> None:
        block = place.block
        self.place = place
        self.styles = styles
        self.saves_values = book.saves_values
        self.shared_ids = shared_ids
        self.shared: dict[tuple[int, int], int] = {}  # by a strip's first row and its column
        self.stretches: list[tuple[range, range, Pattern | None]] = [
            (range(len(block.values)), range(len(styles)), None)
        ]
        if block.kind == "formula":
            self.stretches = [
                (rows, columns, _escaped(resolve(book.places, template, block)))
                for rows, columns, template in block.stretches()
            ]

    def strips(self, rows: range) -> Iterator[Strip]:
        """Its cells within those rows of the sheet."""
        block, _, top, left = self.place
        for own_rows, columns, pattern in self.stretches:
            first = max(own_rows.start, rows.start - top)
            last = min(own_rows.stop, rows.stop - top)
            for column in columns if first < last else ():
                for start, stop in block.shape.spans(column, first, last):
                    pieces = self._pieces(pattern, own_rows, column, start, stop)
                    yield Strip(left + column, range(top + start, top + stop), pieces)

    def _pieces(self, pattern: Pattern | None, rows: range, column: int, start: int, stop: int) -> list[Piece]:
        block = self.place.block
        values = block.values[start:stop, column]
        opening: list[Piece] = [
            f'<c r="{letters(self.place.column + column)}',
            row_numbers(self.place.row + start, self.place.row + stop),
            f'" s="{self.styles[column]}"',
        ]
        if block.kind == "task":
            return [*opening, "/>"]
        if pattern is None:
            return opening + _constants(values)
        formulas = self._formulas(pattern, rows, column, start, stop)
        if not self.saves_values:
            return [*opening, ">", *formulas, "</c>"]
        kinds, words = _results(block, values)
        return [*opening, kinds, ">", *formulas, "<v>", words, "</v></c>"]

    def _formulas(self, pattern: Pattern, rows: range, column: int, start: int, stop: int) -> list[Piece]:
        shape = self.place.block.shape
        is_long = len(rows) >= _SHARED_FROM and not shape.gap_every
        if self.shared_ids and is_long and pattern.fills("down"):
            filled = range(*shape.spans(column, rows.start, rows.stop)[0])
            return [self._shared(pattern, filled, column, start, stop)]
        return ["<f>", *pattern.pieces(column, start, stop), "</f>"]

    def _shared(self, pattern: Pattern, rows: range, column: int, start: int, stop: int) -> Piece:
        """A column that fills down is stored once, as Excel stores it. It is quicker to write and to open."""
        assert self.shared_ids
        if start == rows.start:
            self.shared[start, column] = next(self.shared_ids)
        number = self.shared[rows.start, column]
        copy = f'<f t="shared" si="{number}"/>'
        if start > rows.start:
            return copy
        left = self.place.column + column
        cells = Area(self.place.row + start, left, self.place.row + rows.stop - 1, left).a1()
        original = f'<f t="shared" ref="{cells}" si="{number}">{pattern.at(start, column)}</f>'
        return [original] + [copy] * (stop - start - 1)


def _escaped(pattern: Pattern) -> Pattern:
    return Pattern([escape(part) if isinstance(part, str) else part for part in pattern.parts])


def _constants(values: NDArray[Any]) -> list[Piece]:
    if values.dtype != object and not np.isnan(values).any():
        return ["><v>", spell(values), "</v></c>"]
    return [list(map(_constant, values.tolist()))]


def _constant(value: object) -> str:
    if value is None or value == "" or value != value:
        return "/>"
    if isinstance(value, str):
        return f' t="inlineStr"><is><t xml:space="preserve">{escape_text(value)}</t></is></c>'
    return f"><v>{value}</v></c>"


def _results(block: Block, values: NDArray[Any]) -> tuple[Piece, list[str]]:
    """The attribute that gives each saved value's type, which a number needs none of, and the values."""
    if values.dtype == object:
        cells = values.tolist()
        kinds = [_TEXT if isinstance(cell, str) else "" for cell in cells]
        return kinds, [escape_text(cell) if isinstance(cell, str) else str(cell) for cell in cells]
    words = spell(values)
    if not np.isnan(values).any():
        return "", words
    kind, blank = (_ERROR, "#N/A") if block.blank == NOT_AVAILABLE else (_TEXT, "")
    return [kind if word == "null" else "" for word in words], [blank if word == "null" else word for word in words]
