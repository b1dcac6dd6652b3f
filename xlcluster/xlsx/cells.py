"""The XML written by hand: cell rows, their merges and chart caches. openpyxl cannot save a formula's value."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from xlcluster.grid.addresses import Pattern, Place, letters, resolve, row_numbers, runs
from xlcluster.grid.blocks import NOT_AVAILABLE, Block
from xlcluster.grid.book import Book, Sheet
from xlcluster.xlsx.styles import Styles

_CELLS_AT_ONCE = 40_000
_LONGEST_TEXT = 32_767
# What XML forbids, and the underscore of text that would itself read as such an escape.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def escape_text(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text[:_LONGEST_TEXT]))


def spell(numbers: NDArray[Any]) -> list[str]:
    """The shortest digits that read back as the same doubles, ten times as fast as repr. NaN is "null"."""
    whole = np.abs(numbers).max() < 2**53 and (numbers == np.rint(numbers)).all()
    array = np.ascontiguousarray(numbers, dtype=np.int64 if whole else np.float64)
    return orjson.dumps(array, option=orjson.OPT_SERIALIZE_NUMPY).decode()[1:-1].split(",")


def sheet_rows(book: Book, sheet: Sheet, styles: list[list[int]]) -> Iterator[bytes]:
    """The sheet's <row> elements, a few thousand cells at a time. `styles` follows `sheet.places`."""
    strips = [_Strips(book, *pair) for pair in zip(sheet.places, styles, strict=True)]
    # Blocks never overlap, so taking them from left to right keeps each row's cells in order.
    strips.sort(key=lambda strip: strip.place.column)
    step = max(_CELLS_AT_ONCE // max(sheet.next_column, 1), 200)
    for top in range(0, sheet.next_row, step):
        rows = [[_row_tag(sheet, row)] for row in range(top, min(top + step, sheet.next_row))]
        for strip in strips:
            strip.append_to(rows, top)
        yield ("</row>".join(map("".join, rows)) + "</row>").encode()


def merges(sheet: Sheet) -> bytes:
    """These follow the rows directly. Through openpyxl they would take a tenth of a small workbook's time."""
    ranges = "".join(f'<mergeCell ref="{merge.a1()}"/>' for merge in sheet.merges)
    return f"<mergeCells>{ranges}</mergeCells>".encode() if ranges else b""


def sheet_styles(sheet: Sheet, styles: Styles) -> list[list[int]]:
    return [styles.of_columns(place.block) if place.block.look != "unseen" else [] for place in sheet.places]


def cache(values: NDArray[Any], as_text: bool) -> str:
    """A chart's copy of the cells that it plots."""
    words = [escape_text(str(value)) for value in values] if as_text else spell(values.astype(float))
    points = "".join([f'<pt idx="{i}"><v>{word}</v></pt>' for i, word in enumerate(words) if as_text or word != "null"])
    body = f'<ptCount val="{len(words)}"/>{points}'
    return f"<strCache>{body}</strCache>" if as_text else f"<numCache><formatCode>General</formatCode>{body}</numCache>"


def _row_tag(sheet: Sheet, row: int) -> str:
    height = sheet.heights.get(row)
    return f'<row r="{row + 1}" ht="{height}" customHeight="1">' if height else f'<row r="{row + 1}">'


class _Strips:
    """One block's cells, made a column at a time with no object per cell."""

    def __init__(self, book: Book, place: Place, styles: list[int]) -> None:
        block = place.block
        self.place, self.styles, self.saves_values = place, styles, book.saves_values
        self.runs: list[tuple[int, int, range, Pattern | None]] = [(0, len(block.values), range(len(styles)), None)]
        if block.role == "formula":
            self.runs = [
                (*run[:3], resolve(book.places, run.template, block, place.sheet, escape)) for run in runs(block)
            ]

    def append_to(self, rows: list[list[str]], top: int) -> None:
        block, _, first_row, first_column = self.place
        shift = first_row - top
        for run_start, run_stop, columns, pattern in self.runs:
            stop = min(run_stop, len(rows) - shift)
            if max(run_start, -shift) >= stop:
                continue
            for column in columns:
                style = self.styles[column]
                start = max(run_start, -shift, block.first_row(column))
                if start >= stop:
                    continue
                values = block.values[start:stop, column]
                pieces = [
                    repeat(f'<c r="{letters(first_column + column)}'),
                    row_numbers(first_row + start, first_row + stop),
                ]
                if block.role == "task":
                    pieces.append(repeat(f'" s="{style}"/>'))
                elif pattern is None:
                    pieces += _constants(values, f'" s="{style}"')
                else:
                    openings, endings = _results(block, values if self.saves_values else None, f'" s="{style}"')
                    pieces += (openings, *pattern.pieces(column, start, stop), *endings)
                cells = map("".join, zip(*pieces, strict=False))
                deque(map(list.append, rows[shift + start : shift + stop], cells), maxlen=0)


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
    number, text = style + "><f>", style + ' t="str"><f>'
    if values is None:
        return repeat(number), [repeat("</f></c>")]
    openings: Iterable[str] = repeat(number)
    if values.dtype == object:
        cells = values.tolist()
        openings = [text if isinstance(cell, str) else number for cell in cells]
        words = [escape_text(cell) if isinstance(cell, str) else str(cell) for cell in cells]
    else:
        words = spell(values)
        if np.isnan(values).any():
            opening, word = (style + ' t="e"><f>', "#N/A") if block.blank == NOT_AVAILABLE else (text, "")
            openings = [opening if spelt == "null" else number for spelt in words]
            words = [word if spelt == "null" else spelt for spelt in words]
    return openings, [repeat("</f><v>"), words, repeat("</v></c>")]
