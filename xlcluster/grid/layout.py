"""Placement. A sheet is bands from top to bottom; a band is panels from left to right.

No position depends on a value in a cell, so a workbook with edited inputs is laid out the same again.
"""

from __future__ import annotations

import math
import textwrap

from xlcluster.grid.addresses import Area, runs
from xlcluster.grid.blocks import MENTION, Block, as_text, constant, echo
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.charts import Chart
from xlcluster.grid.items import Facts, Item, Panel, Printed, Table, Text
from xlcluster.grid.looks import COLUMN_WIDTH, LINE_HEIGHT, needed_width
from xlcluster.grid.printing import LONGEST_PRINTED

GUTTER_WIDTH = 3
_WIDEST_FOR_HEADING = 20
_LETTERS_PER_DIGIT = 1.08  # widths are in digits, and prose is narrower
_TYPICAL_ADDRESS = "x" * 13


def add_band(book: Book, sheet: Sheet, *panels: Panel) -> None:
    top, left = sheet.next_row, 0
    for panel in panels:
        placer = _Placer(book, sheet, top, left, panel.columns)
        for item in filter(None, panel.items):
            placer.place(item)
        sheet.next_row = max(sheet.next_row, placer.row)
        left = placer.right
        if panel is not panels[-1] and not isinstance(panel.items[0], Chart):
            sheet.widths.setdefault(left, GUTTER_WIDTH)
            left += 1
    sheet.next_column = max(sheet.next_column, left)


def sign(book: Book, sheet: Sheet) -> None:
    """A word in a right-hand corner. LibreOffice draws nothing past the last row and column that hold something."""
    ends_in_text = any(merge.top < merge.bottom == sheet.next_row - 1 for merge in sheet.merges)
    row = sheet.next_row if ends_in_text else 0
    sheet.next_row += ends_in_text
    sheet.next_column = max(sheet.next_column, sheet.merges[0].right + 2)
    book.put(sheet, constant(None, (), "xlcluster", "signature"), row, sheet.next_column - 1)


def lines_needed(words: str, width: float) -> int:
    letters = int(width * _LETTERS_PER_DIGIT)
    return 1 if len(words) <= letters else len(textwrap.wrap(words, letters))


class _Placer:
    def __init__(self, book: Book, sheet: Sheet, row: int, left: int, columns: int) -> None:
        self.book, self.sheet = book, sheet
        self.row = row
        self.left, self.columns = left, columns
        self.right = left
        self.follows_text = False

    def place(self, item: Item) -> None:
        if self.follows_text and isinstance(item, Text) and item.look == "heading":
            self.row += 1
        self.follows_text = isinstance(item, Text | Printed)
        match item:
            case Text():
                self._text(item)
            case Printed():
                self._printed(item.block)
            case Facts():
                self._facts(item)
            case Table():
                self._table(item)
            case Chart():
                right = self.left + item.columns
                self.sheet.charts.append((item, Area(self.row, self.left, self.row + item.rows - 1, right - 1)))
                self.right = max(self.right, right)
                self.row += item.rows + 1

    def _put(self, block: Block, row: int, column: int, rows: int = 1, columns: int = 1) -> None:
        self.book.put(self.sheet, block, row, column)
        if rows * columns > 1:
            self.sheet.merges.append(Area(row, column, row + rows - 1, column + columns - 1))
        self.right = max(self.right, column + max(columns, block.values.shape[1]))

    def _title(self, block: Block, look: str) -> Block:
        return constant(None, (), self.book.language.say(block.title) if block.title else "", look)

    def _grow(self, row: int, height: float) -> None:
        if height > self.sheet.heights.get(row, LINE_HEIGHT):
            self.sheet.heights[row] = height

    def _text(self, text: Text) -> Block:
        if isinstance(text.words, Block):
            block, lines = text.words, text.lines or 1
            block.look = text.look
        else:
            block = constant(None, (), text.words, text.look)
            fits = text.look in ("title", "heading")
            lines = text.lines or (1 if fits else lines_needed(text.words, self.columns * COLUMN_WIDTH))
        self._put(block, self.row, self.left, lines, self.columns)
        if text.look in ("title", "status"):
            self._grow(self.row, 30 if text.look == "title" else 36)
        self.row += lines
        return block

    def _printed(self, block: Block) -> None:
        length = min(len(MENTION.sub(_TYPICAL_ADDRESS, runs(block)[-1].template)) + 10, LONGEST_PRINTED)
        lines = math.ceil(length / (self.columns * COLUMN_WIDTH * 0.9))
        self.book.printed.append((self._text(Text("", "formula", lines)), block))

    def _facts(self, facts: Facts) -> None:
        for block in facts.blocks:
            label = self._title(block, "label")
            self._put(label, self.row, self.left, columns=facts.label_columns)
            self._grow(self.row, LINE_HEIGHT * lines_needed(label.value, facts.label_columns * COLUMN_WIDTH))
            block.align = "right"
            self._column(block, self.row, self.left + facts.label_columns)
            self.row += 1
        self.row += 1

    def _column(self, block: Block, row: int, column: int) -> None:
        self._put(block, row, column)
        width = needed_width(block)
        for offset in range(block.values.shape[1]):
            self._widen(column + offset, width)
        if block.look == "paragraph":
            for offset, words in enumerate(as_text(block.values[:, 0])):
                self._grow(row + offset, LINE_HEIGHT * lines_needed(words, width - 2))

    def _widen(self, column: int, width: float) -> None:
        self.sheet.widths[column] = max(self.sheet.widths.get(column, 0), width, COLUMN_WIDTH)

    def _table(self, table: Table) -> None:
        blocks = [block for block in table.blocks if block]
        depth = table.heading_rows
        heading_row = self.row + len(table.above)
        body = heading_row + depth
        height = max(len(block.values) for block in blocks)
        column = self.left
        for block in blocks:
            self._column(block, body + height - len(block.values), column)
            self._headings(table, block, heading_row, column, depth)
            for offset, cells in enumerate(table.above):
                if block in cells:
                    if block is next(iter(cells)):
                        label = self._title(cells[block], "label")
                        self._put(label, self.row + offset, self.left, columns=column - self.left)
                    self._column(cells[block], self.row + offset, column)
            column += block.values.shape[1]
        if table.freeze is not None:
            self.sheet.frozen = (body, table.freeze)
        self.row = body + height + 1

    def _headings(self, table: Table, block: Block, row: int, column: int, depth: int) -> None:
        title = self._title(block, "header")
        labels, columns = table.headings.get(block), block.values.shape[1]
        if labels is None and block.columns and block.columns.labels:
            look = "cluster_header" if block.columns.coloured else "header"
            labels = echo(block.columns.labels, (None, block.columns), look=look)
        rows = 1 if labels else depth
        self._put(title, row, column, rows, columns)
        self._fit_heading(title.value, row, column, rows, columns)
        if labels is None:
            return
        self._put(labels, row + 1, column)
        for offset, words in enumerate(as_text(labels.values[0])):
            self._fit_heading(words, row + 1, column + offset)

    def _fit_heading(self, words: str, row: int, column: int, rows: int = 1, columns: int = 1) -> None:
        """Wider columns come first, since a taller row would also stretch the panel beside this one."""
        longest_word = max(map(len, words.split()), default=0)
        each = max(COLUMN_WIDTH, math.ceil(min(longest_word + 3, 40) / columns))
        while rows * columns > 1 and each < _WIDEST_FOR_HEADING and lines_needed(words, each * columns - 3) > rows:
            each += 1
        for offset in range(columns):
            self._widen(column + offset, each)
        width = sum(self.sheet.widths[column + offset] for offset in range(columns))
        self._grow(row, LINE_HEIGHT * (min(lines_needed(words, width - 3), 8) - rows + 1))
