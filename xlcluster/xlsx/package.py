"""The zip file: openpyxl's parts, with the cells streamed into its empty sheets."""

from __future__ import annotations

import io
import re
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from html import unescape
from itertools import groupby
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.writer.excel import ExcelWriter

from xlcluster.grid.book import Book, Sheet
from xlcluster.xlsx.cells import after_rows, cache, sheet_rows, sheet_styles
from xlcluster.xlsx.charts import Charts
from xlcluster.xlsx.skeleton import skeleton
from xlcluster.xlsx.styles import Styles, with_fonts_in_order

_EMPTY_CELLS = re.compile(rb"<sheetData\s*/>|<sheetData>\s*</sheetData>")
_DIMENSION = re.compile(rb'(?<=<dimension ref=")[^"]*')
_CHART_REFERENCE = re.compile(r"<(num|str)Ref><f>([^<]*)</f>")
_CHUNK_BYTES = 2**22
_CHUNKS_AHEAD = 8

Progress = Callable[[float], None]


class _Chunk(NamedTuple):
    part: str  # the file within the zip
    content: bytes


def write_book(book: Book, file: IO[bytes], progress: Progress | None = None) -> None:
    sheets = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(book.sheets, 1)}
    sizes = {part: sheet.next_row * sheet.next_column for part, sheet in sheets.items()}
    done = 0
    with (
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        closing(_made_ahead(_chunks(book, sheets))) as chunks,
    ):
        for part, own_chunks in groupby(chunks, lambda chunk: chunk.part):
            with archive.open(part, "w") as entry:
                entry.writelines(chunk.content for chunk in own_chunks)
            if progress and part in sizes:
                done += sizes[part]
                progress(done / sum(sizes.values()))


def _chunks(book: Book, sheets: dict[str, Sheet]) -> Iterator[_Chunk]:
    """All that the zip holds, in order. openpyxl's work is done at once, and the cells are made on demand."""
    charts = Charts(book)
    workbook = skeleton(book, charts)
    styles = Styles(workbook.worksheets[0])
    style_numbers = {part: sheet_styles(sheet, styles) for part, sheet in sheets.items()}
    saved = io.BytesIO()
    ExcelWriter(workbook, ZipFile(saved, "w")).save()
    with ZipFile(saved) as archive:
        parts = {part: archive.read(part) for part in archive.namelist()}
    caches: dict[tuple[str, str], str] = {}

    def with_cache(found: re.Match[str]) -> str:
        kind, cells = found.groups()
        if (kind, cells) not in caches:
            caches[kind, cells] = cache(charts.plotted[unescape(cells)], as_text=kind == "str")
        return found[0] + caches[kind, cells]

    def completed(part: str) -> Iterator[bytes]:
        if part in sheets:
            yield from _gathered(_filled(parts[part], book, sheets[part], style_numbers[part]))
        elif part.startswith("xl/charts/"):
            yield _CHART_REFERENCE.sub(with_cache, parts[part].decode()).encode()
        elif part == "xl/styles.xml":
            yield with_fonts_in_order(parts[part])
        else:
            yield parts[part]

    return (_Chunk(part, content) for part in parts for content in completed(part))


def _filled(empty_sheet: bytes, book: Book, sheet: Sheet, styles: list[list[int]]) -> Iterator[bytes]:
    head, tail = _EMPTY_CELLS.split(empty_sheet)
    yield _DIMENSION.sub(sheet.used.a1().encode(), head) + b"<sheetData>"
    yield from sheet_rows(book, sheet, styles)
    yield b"</sheetData>" + after_rows(sheet) + tail


def _gathered(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """In large chunks, since each one makes the compressor wait several times for its turn to run Python."""
    waiting: list[bytes] = []
    for piece in pieces:
        waiting.append(piece)
        if sum(map(len, waiting)) >= _CHUNK_BYTES:
            yield b"".join(waiting)
            waiting.clear()
    yield b"".join(waiting)


def _made_ahead(chunks: Iterator[_Chunk]) -> Generator[_Chunk]:
    """zlib lets other threads run, so one of them makes the next chunks while these are compressed."""
    if sys.platform == "emscripten":  # a browser has no threads
        yield from chunks
        return
    maker = ThreadPoolExecutor(1)
    try:
        ordered = deque(maker.submit(next, chunks, None) for _ in range(_CHUNKS_AHEAD))
        while chunk := ordered.popleft().result():
            ordered.append(maker.submit(next, chunks, None))
            yield chunk
    finally:
        maker.shutdown(cancel_futures=True)
