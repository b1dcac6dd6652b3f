"""The zip file: openpyxl's parts, with the cells streamed into its empty sheets."""

from __future__ import annotations

import io
import re
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from html import unescape
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.writer.excel import ExcelWriter

from xlcluster.grid.book import Book
from xlcluster.notation.addresses import Area
from xlcluster.xlsx.cells import after_rows, cache, sheet_rows, sheet_styles
from xlcluster.xlsx.charts import Charts
from xlcluster.xlsx.skeleton import skeleton
from xlcluster.xlsx.styles import Styles, with_fonts_in_order

_EMPTY_CELLS = re.compile(rb"<sheetData\s*/>|<sheetData>\s*</sheetData>")
_DIMENSION = re.compile(rb'(?<=<dimension ref=")[^"]*')
_CHART_REFERENCE = re.compile(r"<(num|str)Ref><f>([^<]*)</f>")

Progress = Callable[[float], None]


def write_book(book: Book, file: IO[bytes], progress: Progress | None = None) -> None:
    charts = Charts(book)
    workbook = skeleton(book, charts)
    styles = Styles(workbook.worksheets[0])
    sheets = {
        f"xl/worksheets/sheet{number}.xml": (sheet, sheet_styles(sheet, styles))
        for number, sheet in enumerate(book.sheets, 1)
    }
    empty = io.BytesIO()
    ExcelWriter(workbook, ZipFile(empty, "w")).save()
    caches: dict[tuple[str, str], str] = {}

    def with_cache(found: re.Match[str]) -> str:
        kind, cells = found.groups()
        if (kind, cells) not in caches:
            caches[kind, cells] = cache(charts.plotted[unescape(cells)], as_text=kind == "str")
        return found[0] + caches[kind, cells]

    total = sum(sheet.next_row * sheet.next_column for sheet in book.sheets)
    done = 0
    with (
        ZipFile(empty) as parts,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        ThreadPoolExecutor(1) as compressor,
    ):
        for name in parts.namelist():
            part = parts.read(name)
            with archive.open(name, "w") as entry:
                if name in sheets:
                    sheet, numbers = sheets[name]
                    head, tail = _EMPTY_CELLS.split(part)
                    used = Area(0, 0, sheet.next_row - 1, sheet.next_column - 1).a1().encode()
                    entry.write(_DIMENSION.sub(used, head) + b"<sheetData>")
                    _write_while_making(sheet_rows(book, sheet, numbers), entry, compressor)
                    part = b"</sheetData>" + after_rows(sheet) + tail
                    done += sheet.next_row * sheet.next_column
                    if progress:
                        progress(done / total)
                elif name.startswith("xl/charts/"):
                    part = _CHART_REFERENCE.sub(with_cache, part.decode()).encode()
                elif name == "xl/styles.xml":
                    part = with_fonts_in_order(part)
                entry.write(part)


def _write_while_making(chunks: Iterable[bytes], entry: IO[bytes], compressor: ThreadPoolExecutor) -> None:
    """zlib lets other threads run, so one chunk is compressed while the next is made."""
    if sys.platform == "emscripten":  # a browser has no threads
        entry.writelines(chunks)
        return
    pending: Future[int] | None = None
    try:
        for chunk in chunks:
            if pending:
                pending.result()
            pending = compressor.submit(entry.write, chunk)
    finally:
        if pending:
            pending.result()
