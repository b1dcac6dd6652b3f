"""Placement. A sheet is bands from top to bottom; a band is panels from left to right."""

from __future__ import annotations

import math
import textwrap
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate

import numpy as np

from xlcluster.grid.blocks import MENTION, Axis, Block, as_text, constant, echo
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.charts import Chart
from xlcluster.grid.items import Columns, Facts, Gap, Line, Panel, Piece, Printed, Text, pieces
from xlcluster.grid.long_tables import Aside, has_room, is_long
from xlcluster.grid.looks import LINE_HEIGHT, SCREEN_WIDTH, needed_width
from xlcluster.grid.printing import LONGEST_PRINTED
from xlcluster.notation.addresses import Area, address

_GUTTER_WIDTH = 2
_WIDEST_FOR_HEADING = 20
_LETTERS_PER_DIGIT = 1.12  # widths are in digits, and prose is narrower
_BOLD_LETTERS_PER_DIGIT = 1.05
_CODE_LETTERS_PER_DIGIT = 0.93  # printed formulas are in a fixed-width font, which is wider
_CODE_LINE_FILLED = 0.85  # a formula breaks at only a few of its signs
_CODE_LINE_HEIGHT = 12
_TYPICAL_ADDRESS = "x" * 11
_TALL_ROWS = {"title": 26, "status": 32}
_MOST_COLUMNS_UNDER_CENTRED = 6  # the middle of a wider heading may be off the screen
_FILTER_BUTTON_WIDTH = 3
_NARROWEST_CHART = 34
_NARROWEST_TEXT = 36
_PROSE = ("note", "label", "guidance", "notice", "status", "verdict", "formula")


def add_band(book: Book, sheet: Sheet, *panels: Panel) -> None:
    top = sheet.next_row
    left = 0
    for panel in panels:
        placer = _Placer(book, sheet, row=top, left=left, columns=panel.columns)
        for piece in pieces(panel.items):
            placer.place(piece)
        sheet.next_row = max(sheet.next_row, placer.row)
        left = placer.right
        if panel is not panels[-1] and left > placer.left:
            sheet.widths.setdefault(left, _GUTTER_WIDTH)
            left += 1
    sheet.next_column = max(sheet.next_column, left)


def place_asides(book: Book, sheet: Sheet) -> None:
    """Call it once all else is on the sheet."""
    if not (sheet.asides and sheet.print_headings):
        return
    first_row = sheet.print_headings.stop
    # The repeated rows must take in the deepest headings of any of the tables.
    depth = max(len(sheet.print_headings), *(aside.table.heading_rows for aside in sheet.asides))
    sheet.print_headings = range(first_row - depth, first_row)
    sheet.print_parts.append(sheet.used)
    for aside in sheet.asides:
        sheet.print_parts.append(_place_aside(book, sheet, aside, first_row))


def _place_aside(book: Book, sheet: Sheet, aside: Aside, first_row: int) -> Area:
    """To the right of everything, with its first line on that row. Returns its cells, caption included."""
    table = replace(aside.table, freeze=None)
    top = first_row - table.heading_rows - len(table.above)
    caption_row = top - 1
    gutter = sheet.next_column
    left = gutter + 1
    sheet.widths[gutter] = _GUTTER_WIDTH
    placer = _Placer(book, sheet, row=caption_row, left=left, columns=table.columns)
    placer.place(Text(aside.caption, "heading"))
    placer.place(table)
    sheet.next_row = max(sheet.next_row, placer.row)
    sheet.next_column = placer.right
    aside.pointer.values[0, 0] = book.language("sheets.aside", cell=address(top, left))
    return Area(caption_row, left, placer.row - 1, placer.right - 1)


def keep_text_in_view(sheet: Sheet) -> None:
    """End each sentence on the first screen. Tables that were placed after it may have widened its columns."""
    edges = list(accumulate(map(sheet.width, range(sheet.next_column))))
    last_in_view = bisect_right(edges, SCREEN_WIDTH) - 1
    sentences = {
        (place.row, place.column)
        for place in sheet.places
        if place.block.look == "brief" or (place.column == 0 and place.block.look in _PROSE)
    }
    for index, merge in enumerate(sheet.merges):
        if (merge.top, merge.left) in sentences and merge.left < last_in_view < merge.right:
            room = edges[last_in_view] - (edges[merge.left - 1] if merge.left else 0)
            if room >= _NARROWEST_TEXT:
                sheet.merges[index] = Area(merge.top, merge.left, merge.bottom, last_in_view)


def make_room_for_printed(book: Book) -> None:
    """Heighten the printed formulas that came out longer than was foreseen, as they do with long sheet names."""
    sheets = {sheet.name: sheet for sheet in book.sheets}
    for cell, _ in book.printed:
        if cell.look != "formula":
            continue
        place = book.places[cell.serial]
        sheet = sheets[place.sheet]
        alone = Area(place.row, place.column, place.row, place.column)
        area = next((merge for merge in sheet.merges if merge.holds(place.row, place.column)), alone)
        width = sheet.width(area.left, area.width)
        height = sum(sheet.heights.get(at, LINE_HEIGHT) for at in range(area.top, area.bottom + 1))
        letters = width * _CODE_LETTERS_PER_DIGIT
        lines = 1 if len(cell.value) <= letters else math.ceil(len(cell.value) / (letters * _CODE_LINE_FILLED))
        if (lacking := lines * _CODE_LINE_HEIGHT - height) > 0:
            sheet.heights[area.top] = sheet.heights.get(area.top, LINE_HEIGHT) + lacking


def sign(book: Book, sheet: Sheet) -> None:
    """A word past the last row and column. LibreOffice prints nothing beyond the cells that hold something."""
    ends_in_text = any(merge.top < merge.bottom == sheet.next_row - 1 for merge in sheet.merges)
    row = sheet.next_row if ends_in_text else 0
    sheet.next_row += ends_in_text
    sheet.next_column = max(sheet.next_column, sheet.merges[0].right + 2)
    book.put(sheet, constant(None, (), "xlcluster", "signature"), row, sheet.next_column - 1)


def _lines_needed(words: str, width: float) -> int:
    letters = max(int(width * _LETTERS_PER_DIGIT), 1)
    return 1 if len(words) <= letters else len(textwrap.wrap(words, letters))


class _Placer:
    """Places one panel's pieces, from the top down."""

    def __init__(self, book: Book, sheet: Sheet, *, row: int, left: int, columns: int) -> None:
        self.book = book
        self.sheet = sheet
        self.row = row
        self.left = left
        self.right = left
        self.columns = columns
        self.follows_text = False

    def place(self, piece: Piece) -> None:
        if self.follows_text and isinstance(piece, Text) and piece.look == "heading":
            self.row += 1
        self.follows_text = isinstance(piece, Text | Printed | Line)
        match piece:
            case Text() | Printed():
                self._line(Line([(piece, self._columns_in_view(self.columns, _NARROWEST_TEXT))]))
            case Line():
                self._line(piece)
            case Gap():
                self.row += 1
            case Facts():
                self._facts(piece)
            case Columns():
                self._table(piece)
            case Chart():
                self._chart(piece)

    def _put(self, block: Block, row: int, column: int, rows: int = 1, columns: int = 1) -> None:
        self.book.put(self.sheet, block, row, column)
        if rows * columns > 1:
            self.sheet.merges.append(Area(row, column, row + rows - 1, column + columns - 1))
        self.right = max(self.right, column + max(columns, block.values.shape[1]))

    def _title(self, block: Block) -> str:
        return self.book.language.say(block.title) if block.title else ""

    def _grow(self, row: int, height: float) -> None:
        if height > self.sheet.heights.get(row, LINE_HEIGHT):
            self.sheet.heights[row] = height

    def _widen(self, column: int, width: float) -> None:
        self.sheet.widths[column] = max(self.sheet.widths.get(column, 0), width, self.sheet.column_width)

    def _line(self, line: Line) -> None:
        texts = []
        column = self.left
        for part, columns in line.parts:
            width = min(self.sheet.width(column, columns), SCREEN_WIDTH)
            texts.append((*self._text(part, width), column, columns))
            column += columns
        height = max(lines for _, lines, _, _ in texts)
        for block, _, column, columns in texts:
            self._put(block, self.row, column, height, columns)
            self._grow(self.row, _TALL_ROWS.get(block.look, 0))
        self.row += height

    def _text(self, part: Text | Printed, width: float) -> tuple[Block, int]:
        """Its cell, and how many lines that needs."""
        if isinstance(part, Printed):
            cell = constant(None, (), "", "formula_line" if part.on_one_line else "formula")
            self.book.printed.append((cell, part.block))
            if part.on_one_line:
                return cell, 1
            sample = MENTION.sub(_TYPICAL_ADDRESS, part.block.stretches()[-1].template)
            return cell, math.ceil(min(len(sample) + 8, LONGEST_PRINTED) / (width * _CODE_LETTERS_PER_DIGIT))
        is_one_line = part.look in ("title", "heading")
        if is_one_line:
            self.sheet.last_heading = str(part.words.value) if isinstance(part.words, Block) else part.words
        if isinstance(part.words, Block):
            part.words.look = part.look
            return part.words, part.lines or _lines_needed(str(part.words.value), width)
        lines = part.lines or (1 if is_one_line else _lines_needed(part.words, width))
        return constant(None, (), part.words, part.look), lines

    def _chart(self, chart: Chart) -> None:
        columns = self._columns_in_view(chart.columns, _NARROWEST_CHART)
        if isinstance(chart.y_title, Block):
            self._line(Line([(Text(chart.y_title, "y_title", 1), columns)]))
        right = self.left + columns
        self.sheet.charts.append((chart, Area(self.row, self.left, self.row + chart.rows - 1, right - 1)))
        self.right = max(self.right, right)
        self.row += chart.rows
        if isinstance(chart.x_title, Block):
            self._line(Line([(Text(chart.x_title, "x_title", 1), columns)]))
        self.row += 1

    def _columns_in_view(self, wanted: int, narrowest: float) -> int:
        """What stands beside a table gives up some of its columns, if it then ends on the first screen."""
        if self.left:
            for columns in range(wanted, 0, -1):
                is_in_view = self.sheet.width(0, self.left + columns) <= SCREEN_WIDTH
                if is_in_view and self.sheet.width(self.left, columns) >= narrowest:
                    return columns
        return wanted

    def _facts(self, facts: Facts) -> None:
        for block in filter(None, facts.blocks):
            words = self._title(block)
            self._put(constant(None, (), words, "label"), self.row, self.left, columns=facts.label_columns)
            self._grow(self.row, LINE_HEIGHT * _lines_needed(words, self.sheet.width(self.left, facts.label_columns)))
            block.align = "right"
            self._body(block, self.row, self.left + facts.label_columns)
            self.row += 1
        self.row += 1

    def _body(self, block: Block, row: int, column: int) -> None:
        self._put(block, row, column)
        width = needed_width(block)
        for offset in range(block.values.shape[1]):
            self._widen(column + offset, width)
        if block.look == "paragraph":
            for offset, words in enumerate(as_text(block.values[:, 0])):
                self._grow(row + offset, LINE_HEIGHT * _lines_needed(words, width - 2))

    def _table(self, table: Columns) -> None:
        if self.book.repeats_headings and is_long(table) and not self.sheet.one_page:
            first_row = self.row + len(table.above) + table.heading_rows
            if not self.sheet.print_headings:
                self.sheet.print_headings = range(first_row - table.heading_rows, first_row)
            elif self.sheet.print_headings.stop != first_row and has_room(self.sheet.asides, table):
                self._set_aside(table)
                return
        self._columns(table)

    def _set_aside(self, table: Columns) -> None:
        pointer = constant(None, (), "")
        self.sheet.asides.append(Aside(table=table, caption=self.sheet.last_heading, pointer=pointer))
        self._line(Line([(Text(pointer, lines=1), self.columns)]))
        self.row += 1

    def _columns(self, table: Columns) -> None:
        blocks = [block for block in table.blocks if block]
        heading_row = self.row + len(table.above)
        first_row = heading_row + table.heading_rows
        end_row = first_row + max(len(block.values) for block in blocks)
        lefts = {}
        column = self.left
        for block in blocks:
            lefts[block] = column
            self._body(block, end_row - len(block.values), column)
            self._headings(table, block, heading_row, column)
            column += block.values.shape[1]
        for offset, cells in enumerate(table.above):
            self._row_of_cells(cells, lefts, self.row + offset, self._title(next(iter(cells.values()))))
        for offset, footer in enumerate(table.below):
            self._row_of_cells(footer.cells, lefts, end_row + offset, footer.title)
        if table.freeze is not None:
            self.sheet.frozen = (first_row, table.freeze)
        if table.filtered:
            self.sheet.filtered = Area(first_row - 1, self.left, end_row - 1, column - 1)
        self.row = end_row + len(table.below) + 1

    def _row_of_cells(self, cells: Mapping[Block, Block], lefts: Mapping[Block, int], row: int, title: str) -> None:
        room = min(lefts[block] for block in cells) - self.left
        self._put(constant(None, (), title, "row_title"), row, self.left, columns=room)
        if (lacking := len(title) / _BOLD_LETTERS_PER_DIGIT - self.sheet.width(self.left, room)) > 0:
            self._widen(self.left, math.ceil(self.sheet.width(self.left) + lacking))
        for block, cell in cells.items():
            self._body(cell, row, lefts[block])

    def _headings(self, table: Columns, block: Block, row: int, column: int) -> None:
        labels = table.headings.get(block)
        if labels is None and block.columns and block.columns.labels:
            look = "cluster_header" if block.columns.coloured else "header"
            labels = echo(block.columns.labels, (None, block.columns), look=look)
        title_rows = table.heading_rows - bool(labels)
        margin = _FILTER_BUTTON_WIDTH if table.filtered else 0
        if title_rows:
            columns = block.values.shape[1]
            self._heading(self._title(block), row, column, title_rows, columns)
            self._fit_heading(self._title(block), row, column, title_rows, columns, margin=margin)
        if labels:
            self._put(labels, row + title_rows, column)
            lines = 1 if labels.look == "cluster_header" else table.variable_lines
            for offset, words in enumerate(as_text(labels.values[0])):
                self._fit_heading(words, row + title_rows, column + offset, margin=margin, lines=lines)

    def _heading(self, words: str, row: int, column: int, rows: int, columns: int) -> None:
        # Every cell under a merge gets the style, or the border would go round the first cell only.
        cells = np.full((rows, columns), "", dtype=object)
        cells[0, 0] = words
        align = "left" if columns > _MOST_COLUMNS_UNDER_CENTRED else ""
        heading = constant(None, (Axis("row", rows), Axis("column", columns)), cells, "header", align=align)
        self._put(heading, row, column, rows, columns)

    def _fit_heading(
        self, words: str, row: int, column: int, rows: int = 1, columns: int = 1, *, margin: int, lines: int = 1
    ) -> None:
        """Past so many lines to a row, wider columns come first: a taller row also stretches the panel beside it."""
        longest_word = max(map(len, words.split()), default=0)
        each = max(self.sheet.column_width, math.ceil(min(longest_word + 1 + margin, 40) / columns))
        while each < _WIDEST_FOR_HEADING and _lines_needed(words, each * columns - 1.5 - margin) > rows * lines:
            each += 1
        for offset in range(columns):
            self._widen(column + offset, each)
        needed = min(_lines_needed(words, self.sheet.width(column, columns) - 1.5 - margin), 8)
        self._grow(row, LINE_HEIGHT * (needed - rows + 1))
