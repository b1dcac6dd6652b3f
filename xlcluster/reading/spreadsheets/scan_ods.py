"""The extents of an .ods file's sheets, their error values and their formulas with no saved value."""

from __future__ import annotations

from xml.parsers import expat
from zipfile import ZipFile

from xlcluster.reading.cells.grid import UNSAVED, check_cell_count
from xlcluster.reading.spreadsheets.scan import Scan

CONTENT_PART = "content.xml"
_CELLS = ("table:table-cell", "table:covered-table-cell")


def scan_ods(archive: ZipFile) -> dict[str, Scan]:
    """All sheets at once, because the library loads them all on opening."""
    walker = _Walker()
    with archive.open(CONTENT_PART) as stream:
        while block := stream.read(2**20):
            walker.parser.Parse(block)
            check_cell_count(sum(scan.rows * scan.columns for scan in walker.scans.values()))
    return walker.scans


class _Walker:
    def __init__(self) -> None:
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self.start
        self.scans: dict[str, Scan] = {}
        self.scan = Scan("")
        self.row = 0
        self.last_row = 0  # further down than `row` when the row is repeated
        self.column = 0
        self.copies = 0  # of the current cell
        self.cell = (0, 0)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in _CELLS:
            self.start_cell(attributes)
        elif tag == "text:p":
            correction = self.scan.corrections.pop(self.cell, None)  # a shown result, even "", is saved
            if correction == "":
                self.parser.CharacterDataHandler = self.keep_error
        elif tag == "table:table-row":
            self.row = self.last_row + 1
            self.column = 0
            self.last_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "table:table":
            name = attributes.get("table:name", "")
            self.scan = self.scans[name] = Scan(name)
            self.last_row = 0

    def start_cell(self, attributes: dict[str, str]) -> None:
        self.cell = self.row, self.column + 1
        repeats = int(attributes.get("table:number-columns-repeated", 1))
        self.column += repeats
        self.copies = repeats * (self.last_row - self.row + 1)
        self.parser.CharacterDataHandler = self.count_text if self.copies > 1 else None
        has_value = "office:value-type" in attributes or "office:value" in attributes
        if has_value or "table:formula" in attributes:
            if self.last_row > self.scan.rows or self.column > self.scan.columns:
                self.scan.reach(self.last_row, self.column)
            if not has_value:
                self.scan.corrections[self.cell] = UNSAVED
            elif attributes.get("calcext:value-type") == "error":
                self.scan.corrections[self.cell] = ""

    def keep_error(self, text: str) -> None:
        self.scan.corrections.setdefault(self.cell, text)

    def count_text(self, text: str) -> None:
        self.scan.copy_text(len(text.strip()) * self.copies)
