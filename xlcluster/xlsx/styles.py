"""What each look means in fonts and colours."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache

from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.worksheet.worksheet import Worksheet

from xlcluster.grid.blocks import Block
from xlcluster.grid.looks import number_format

# Okabe and Ito's colour-blind-safe palette; a darker yellow shows up on white.
PALETTE = ("0072B2", "E69F00", "009E73", "CC79A7", "56B4E9", "D55E00", "B8A900", "555555")
INK = "1A1A1A"
NAVY = "1F3864"
GREY = "666666"
_FONT_ORDER = b"b i sz color name family charset scheme".split()
_ELEMENT = re.compile(rb"<(\w+)[^>]*/>")
TAB_COLOURS = {"answer": "009E73", "input": "E69F00", "working": "0072B2", "reference": "999999"}


def tint(cluster: int) -> str:
    channels = bytes.fromhex(PALETTE[cluster % len(PALETTE)])
    return bytes(round(255 - (255 - channel) * 0.35) for channel in channels).hex().upper()


@dataclass(frozen=True)
class Look:
    colour: str = INK
    fill: str = ""
    bold: bool = False
    size: int = 11
    font: str = "Calibri"
    across: str = "right"
    down: str = "center"
    wrap: bool = False
    shrink: bool = True  # to fit its column, unless it wraps
    border: str = ""
    indent: int = 0


_HEADER = Look(colour="FFFFFF", fill=NAVY, bold=True, across="center", wrap=True, border="FFFFFF")
_NOTE = Look(colour="404040", across="left", down="top", wrap=True)
_NUMBER = Look(indent=1)
LOOKS = {
    "title": Look(colour=NAVY, bold=True, size=16, across="left"),
    "heading": Look(colour=NAVY, bold=True, size=12, across="left", down="bottom"),
    "status": Look(bold=True, size=12, across="left", wrap=True, indent=1),
    "verdict": Look(bold=True, across="left"),
    "step": Look(colour=NAVY, bold=True, across="left"),
    "x_title": Look(across="center"),
    "y_title": Look(across="left"),
    "row_title": Look(bold=True, indent=1),
    "note": _NOTE,
    "notice": replace(_NOTE, colour="9C4A00", bold=True),
    "formula": replace(_NOTE, colour=NAVY, font="Consolas", size=9, fill="F1F4F9", down="center"),
    "formula_line": Look(colour=NAVY, font="Consolas", size=9, fill="F1F4F9", across="left"),
    "brief": Look(across="left", indent=1),
    "label": Look(across="left", wrap=True),
    "guidance": Look(colour=NAVY, fill="F1F4F9", across="left", wrap=True, indent=1),
    "header": _HEADER,
    "cluster_header": replace(_HEADER, colour=INK),
    "text": Look(across="left", indent=1),
    "paragraph": Look(across="left", wrap=True, indent=1),
    "number": _NUMBER,
    "plain": _NUMBER,
    "percent": _NUMBER,
    "ratio": _NUMBER,
    "probability": _NUMBER,
    "whole": _NUMBER,
    "sentence": Look(size=12, across="left"),
    "helper": replace(_NUMBER, colour=GREY),
    "reach": _NUMBER,
    "name": Look(across="left", indent=1),
    "index": Look(across="left", shrink=False),
    "code": Look(colour=GREY, size=9, across="left", shrink=False),
    "signature": Look(colour="999999", size=9, down="top"),
    "count": Look(across="center"),
    "word": Look(across="center"),
    "cluster": Look(across="center", bold=True),
}
_HIGHLIGHTS = {
    "good": ("0B5D3B", "D5F0E3"),
    "bad": ("FFFFFF", "B3261E"),
    "marked": (INK, "FFFF8C"),
    "very_high": (INK, "F2B880"),
    "high": (INK, "FBE3CB"),
    "low": (INK, "D6E6F4"),
    "very_low": (INK, "94BFE3"),
    "faint": ("BBBBBB", ""),
}


def _fill(colour: str) -> PatternFill:
    return PatternFill("solid", start_color=colour, end_color=colour)


class _OneOfAKind(DifferentialStyle):
    """Each is made once. openpyxl compares every rule's style with all the others, and by value that is slow."""

    __elements__ = DifferentialStyle.__elements__  # what openpyxl writes, which a subclass does not inherit

    def __eq__(self, other: object) -> bool:
        return self is other

    __hash__ = object.__hash__


@cache
def highlight_style(look: str) -> DifferentialStyle:
    colour, fill = _HIGHLIGHTS[look]
    return _OneOfAKind(font=Font(color=colour), fill=_fill(fill) if fill else None)


def cluster_style(cluster: int) -> DifferentialStyle:
    return _filled_style(tint(cluster))


@cache
def _filled_style(colour: str) -> DifferentialStyle:
    return _OneOfAKind(fill=_fill(colour))


def with_fonts_in_order(styles: bytes) -> bytes:
    """openpyxl writes a font's elements in an order that the Open XML SDK's validator rejects."""

    def in_order(font: re.Match[bytes]) -> bytes:
        elements = sorted(_ELEMENT.finditer(font[1]), key=lambda element: _FONT_ORDER.index(element[1]))
        return b"<font>" + b"".join(element[0] for element in elements) + b"</font>"

    return re.sub(rb"<font>(.*?)</font>", in_order, styles)


class Styles:
    """Registers styles with openpyxl, and gives their numbers to the rows written around it."""

    def __init__(self, worksheet: Worksheet) -> None:
        self._worksheet = worksheet
        self._numbers: dict[tuple[Look, str], int] = {}

    def of_columns(self, block: Block) -> list[int]:
        look = LOOKS[block.look]
        numbers = number_format(block)
        columns = block.values.shape[1]
        if block.look == "cluster_header":
            return [self._number(replace(look, fill=tint(column)), numbers) for column in range(columns)]
        if block.align:
            look = replace(look, across=block.align, indent=int(block.align != "center"))
        if block.kind == "input":
            look = replace(look, colour="0000C8", fill="FFFBE6", border="D9D2B0")
            if block.align == "center":  # a heading
                look = replace(look, bold=True, fill="F7EDC0")
        elif block.kind == "task":
            look = replace(look, fill="E2F0FB", border="7FA8C9")
        return [self._number(look, numbers)] * columns

    def _number(self, look: Look, numbers: str) -> int:
        if (look, numbers) not in self._numbers:
            cell = Cell(self._worksheet, row=1, column=1)
            cell.font = Font(name=look.font, size=look.size, bold=look.bold, color=look.colour)
            cell.alignment = Alignment(
                horizontal=look.across,
                vertical=look.down,
                wrap_text=look.wrap,
                shrink_to_fit=look.shrink and not look.wrap,
                indent=look.indent,
            )
            cell.number_format = numbers
            if look.fill:
                cell.fill = _fill(look.fill)
            if look.border:
                side = Side("thin", color=look.border)
                cell.border = Border(side, side, side, side)
            self._numbers[look, numbers] = cell.style_id
        return self._numbers[look, numbers]
