"""The XML written by hand: cell rows, their merges and chart caches. openpyxl cannot save a formula's value."""

from __future__ import annotations

import json
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.grid.blocks import NOT_AVAILABLE, Block
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.resolving import Place, resolve
from xlcluster.notation.addresses import Area, letters, row_numbers
from xlcluster.notation.patterns import Pattern
from xlcluster.xlsx.styles import Styles

_CELLS_AT_ONCE = 40_000
_LONGEST_TEXT = 32_767  # UTF-16 units, of which an emoji takes two
_SHARED_FROM = 40  # rows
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
    strips = [_Strips(book, place, own, shared_ids) for place, own in zip(sheet.places, styles, strict=True)]
    # Blocks never overlap, so taking them from left to right keeps each row's cells in order.
    strips.sort(key=lambda strip: strip.place.column)
    step = max(_CELLS_AT_ONCE // max(sheet.next_column, 1), 200)
    for top in range(0, sheet.next_row, step):
        rows = _empty_rows(sheet, top, min(top + step, sheet.next_row))
        for strip in strips:
            strip.append_to(rows, top)
        yield ("</row>".join(map("".join, rows)) + "</row>").encode()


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


def _empty_rows(sheet: Sheet, top: int, stop: int) -> list[list[str]]:
    """For each row, a list that holds its opening tag."""
    rows = [[f'<row r="{number}">'] for number in row_numbers(top, stop)]
    for row, height in sheet.heights.items():
        if top <= row < stop:
            rows[row - top] = [f'<row r="{row + 1}" ht="{height}" customHeight="1">']
    return rows


class _Strips:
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

    def append_to(self, rows: list[list[str]], top: int) -> None:
        """Add its cells to those rows of the sheet, the first of which is row `top`."""
        block = self.place.block
        shift = self.place.row - top
        for own_rows, columns, pattern in self.stretches:
            first = max(own_rows.start, -shift)
            last = min(own_rows.stop, len(rows) - shift)
            for column in columns if first < last else ():
                for start, stop in block.shape.spans(column, first, last):
                    pieces = self._pieces(pattern, own_rows, column, start, stop)
                    cells = map("".join, zip(*pieces, strict=False))
                    deque(map(list.append, rows[shift + start : shift + stop], cells), maxlen=0)

    def _pieces(self, pattern: Pattern | None, rows: range, column: int, start: int, stop: int) -> list[Iterable[str]]:
        block = self.place.block
        values = block.values[start:stop, column]
        style = f'" s="{self.styles[column]}"'
        pieces = [
            repeat(f'<c r="{letters(self.place.column + column)}'),
            row_numbers(self.place.row + start, self.place.row + stop),
        ]
        if block.kind == "task":
            return [*pieces, repeat(f"{style}/>")]
        if pattern is None:
            return pieces + _constants(values, style)
        openings, endings = _results(block, values if self.saves_values else None, style)
        is_long = len(rows) >= _SHARED_FROM and not block.shape.gap_every
        if self.shared_ids and is_long and pattern.fills("down"):
            rows = range(*block.shape.spans(column, rows.start, rows.stop)[0])
            return [*pieces, openings, self._shared(pattern, rows, column, start), *endings]
        return [*pieces, openings, *Pattern(["<f>", *pattern.parts, "</f>"]).pieces(column, start, stop), *endings]

    def _shared(self, pattern: Pattern, rows: range, column: int, start: int) -> Iterable[str]:
        """A column that fills down is stored once, as Excel stores it. It is quicker to write and to open."""
        assert self.shared_ids
        first = []
        if start == rows.start:
            number = self.shared[start, column] = next(self.shared_ids)
            left = self.place.column + column
            cells = Area(self.place.row + start, left, self.place.row + rows.stop - 1, left).a1()
            first = [f'<f t="shared" ref="{cells}" si="{number}">{pattern.at(start, column)}</f>']
        return chain(first, repeat(f'<f t="shared" si="{self.shared[rows.start, column]}"/>'))


def _escaped(pattern: Pattern) -> Pattern:
    return Pattern([escape(part) if isinstance(part, str) else part for part in pattern.parts])


def _constants(values: NDArray[Any], style: str) -> list[Iterable[str]]:
    if values.dtype != object and not np.isnan(values).any():
        return [repeat(style + "><v>"), spell(values), repeat("</v></c>")]
    return [[style + _constant(value) for value in values.tolist()]]


def _constant(value: object) -> str:
    if value is None or value == "" or value != value:
        return "/>"
    if isinstance(value, str):
        return f' t="inlineStr"><is><t xml:space="preserve">{escape_text(value)}</t></is></c>'
    return f"><v>{value}</v></c>"


def _results(block: Block, values: NDArray[Any] | None, style: str) -> tuple[Iterable[str], list[Iterable[str]]]:
    """What stands before each formula, and after it."""
    number = style + ">"
    text = style + ' t="str">'
    if values is None:
        return repeat(number), [repeat("</c>")]
    openings: Iterable[str] = repeat(number)
    if values.dtype == object:
        cells = values.tolist()
        openings = [text if isinstance(cell, str) else number for cell in cells]
        words = [escape_text(cell) if isinstance(cell, str) else str(cell) for cell in cells]
    else:
        words = spell(values)
        if np.isnan(values).any():
            opening, word = (style + ' t="e">', "#N/A") if block.blank == NOT_AVAILABLE else (text, "")
            openings = [opening if spelt == "null" else number for spelt in words]
            words = [word if spelt == "null" else spelt for spelt in words]
    return openings, [repeat("<v>"), words, repeat("</v></c>")]
