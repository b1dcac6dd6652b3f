"""Chart descriptions to openpyxl charts, with the settings that Excel needs and LibreOffice forgives."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray
from openpyxl.chart import LineChart, ScatterChart
from openpyxl.chart.axis import ChartLines
from openpyxl.chart.data_source import AxDataSource, NumDataSource, NumFmt, NumRef, StrRef
from openpyxl.chart.label import DataLabel, DataLabelList
from openpyxl.chart.layout import Layout, ManualLayout
from openpyxl.chart.legend import Legend, LegendEntry
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series as LineSeries
from openpyxl.chart.series import SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.spreadsheet_drawing import AnchorMarker, TwoCellAnchor
from openpyxl.drawing.text import (
    CharacterProperties,
    Paragraph,
    ParagraphProperties,
    RegularTextRun,
    RichTextProperties,
)

from xlcluster.grid.blocks import Block, Selection
from xlcluster.grid.book import Book
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.resolving import locate
from xlcluster.notation.addresses import Area
from xlcluster.xlsx.styles import INK, NAVY, PALETTE

_POINT = 12_700  # in a drawing's units
_SYMBOLS: tuple[Any, ...] = ("circle", "square", "triangle", "diamond", "star", "plus", "dash", "diamond")
# Excel draws these as squares when they are filled.
_STROKES = ("star", "plus")
_LARGE = 100_000_000
_LARGE_TICKS = "0.0##E+0"
# For numbers that are pasted in later. After a condition, LibreOffice shows no minus sign unless it is spelled out.
_TICKS = f"[>={_LARGE}]{_LARGE_TICKS};[<0]-General;General"
_LABEL_SIDES: dict[str, Any] = {"right": "r", "above": "t", "upright": "b"}
_MOST_LEGEND_ENTRIES = 16


class Charts:
    """Builds charts, and remembers the values behind each reference for the caches."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self.plotted: dict[str, NDArray[Any]] = {}

    def build(self, chart: Chart, where: Area) -> ScatterChart | LineChart:
        drawn: Any = LineChart() if chart.kind == "categories" else ScatterChart(scatterStyle="lineMarker")
        drawn.varyColors = False
        # Asked for gaps in a line chart, LibreOffice draws an unused cluster's #N/A as 0.
        drawn.display_blanks = "span" if chart.kind == "categories" else "gap"
        drawn.roundedCorners = False
        drawn.title = _title(chart.title, 1200) if chart.title else None
        drawn.series = [self._series(chart, series, index) for index, series in enumerate(chart.series)]
        for axis, words, side in ((drawn.x_axis, chart.x_title, "b"), (drawn.y_axis, chart.y_title, "l")):
            axis.delete = False
            axis.axPos = side
            axis.title = _title(words, 1000) if words and isinstance(words, str) else None
            axis.tickLblPos = "low"
            axis.crosses = "autoZero"
            if hasattr(axis, "crossBetween"):
                axis.crossBetween = "between" if chart.kind == "categories" else "midCat"
            axis.numFmt = NumFmt(_TICKS, sourceLinked=False)
            axis.majorGridlines = ChartLines(GraphicalProperties(ln=LineProperties(solidFill="E8E8E8")))
            axis.spPr = GraphicalProperties(ln=LineProperties(solidFill="BBBBBB"))
        for axis, plotted in ((drawn.x_axis, [s.x for s in chart.series]), (drawn.y_axis, [s.y for s in chart.series])):
            if any(map(self._is_large, plotted)):
                axis.numFmt = NumFmt(_LARGE_TICKS, sourceLinked=False)
        for axis, span in ((drawn.x_axis, chart.x_range), (drawn.y_axis, chart.y_range)):
            if span:
                low, high = axis.scaling.min, axis.scaling.max = span
                axis.majorUnit = 1 + (high - low) // 15
        if chart.kind == "tree":
            _leave_room_for_leaves(drawn, chart)
        unlisted = [LegendEntry(idx=i, delete=True) for i, series in enumerate(chart.series) if not series.in_legend]
        shown = chart.legend and len(chart.series) - len(unlisted) <= _MOST_LEGEND_ENTRIES
        drawn.legend = (
            Legend(legendPos="r" if chart.kind == "categories" else "b", legendEntry=unlisted, overlay=False)
            if shown
            else None
        )
        corners = (AnchorMarker(col=where.left, row=where.top), AnchorMarker(col=where.right + 1, row=where.bottom + 1))
        drawn.anchor = TwoCellAnchor(_from=corners[0], to=corners[1])
        built: ScatterChart | LineChart = drawn
        return built

    def _cells(self, target: Block | Selection) -> str:
        block = target.block if isinstance(target, Selection) else target
        place = self._book.places[block.serial]
        cells = locate(self._book.places, target)
        from_corner = block.values[cells.area.top - place.row :, cells.area.left - place.column :]
        self.plotted[str(cells)] = from_corner[: cells.area.height, : cells.area.width].ravel()
        return str(cells)

    def _is_large(self, target: Block | Selection) -> bool:
        values = self.plotted[self._cells(target)]
        return values.dtype != object and bool((abs(values) >= _LARGE).any())

    def _series(self, chart: Chart, series: Series, index: int) -> LineSeries:
        x = self._cells(series.x)
        y = NumDataSource(NumRef(f=self._cells(series.y)))
        if chart.kind == "categories":
            drawn = LineSeries(idx=index, order=index, cat=AxDataSource(strRef=StrRef(x)), val=y)
        else:
            drawn = XYSeries(idx=index, order=index, xVal=AxDataSource(numRef=NumRef(f=x)), yVal=y)
        name = series.name
        drawn.tx = SeriesLabel(v=name) if isinstance(name, str) else SeriesLabel(StrRef(self._cells(name)))
        drawn.smooth = False
        colour = NAVY if series.cluster is None else PALETTE[series.cluster % len(PALETTE)]
        drawn.marker = _marker(series, colour, len(self.plotted[x]))
        drawn.spPr = GraphicalProperties(ln=_line(series, colour))
        if series.label:
            drawn.dLbls = _name_label(series, INK if series.cluster is None else colour)
        return drawn


def _marker(series: Series, colour: str, points: int) -> Marker:
    if series.look in ("branches", "cut", "tag"):
        return Marker("none")
    if series.look == "centres":
        return Marker("x", 14, GraphicalProperties(ln=LineProperties(solidFill=INK, w=2 * _POINT), noFill=True))
    size = 4 if series.look == "path" or points > 500 else 6 if points > 40 else 8
    symbol = _SYMBOLS[(series.cluster or 0) % len(_SYMBOLS)]
    if symbol in _STROKES:
        return Marker(symbol, size + 2, GraphicalProperties(noFill=True, ln=LineProperties(solidFill=colour, w=19_000)))
    return Marker(symbol, size, GraphicalProperties(solidFill=colour, ln=LineProperties(solidFill=colour)))


def _line(series: Series, colour: str) -> LineProperties:
    if series.look in ("points", "centres", "tag"):
        return LineProperties(noFill=True)
    if series.look == "cut":
        return LineProperties(solidFill=PALETTE[5], w=19_000, prstDash="dash")
    return LineProperties(
        solidFill=INK if series.look == "path" else colour, w=22_000 if series.look == "line" else 15_000
    )


def _title(words: str, size: int) -> Title:
    font = CharacterProperties(sz=size, b=size > 1000, solidFill=INK)
    printable = "".join(character if character.isprintable() else " " for character in words[:120])
    paragraph = Paragraph(pPr=ParagraphProperties(defRPr=font), r=[RegularTextRun(font, printable)])
    return Title(tx=Text(rich=RichText(p=[paragraph])), overlay=False)


def _name_label(series: Series, colour: str) -> DataLabelList:
    """The series' name beside its first point."""
    turn = RichTextProperties(rot=-5_400_000 if series.label == "upright" else 0, vert="horz")
    font = CharacterProperties(
        sz=900 if series.label == "upright" else 1000, b=series.cluster is not None, solidFill=colour
    )
    text = RichText(turn, p=[Paragraph(pPr=ParagraphProperties(defRPr=font), endParaRPr=CharacterProperties())])
    hidden: dict[str, Any] = dict.fromkeys(
        ("showVal", "showCatName", "showLegendKey", "showPercent", "showBubbleSize"), False
    )
    shown: dict[str, Any] = {"txPr": text, "dLblPos": _LABEL_SIDES[series.label], "showSerName": True, **hidden}
    if series.look == "tag":
        return DataLabelList(**shown)
    return DataLabelList(dLbl=[DataLabel(idx=0, **shown)], showSerName=False, **hidden)


def _leave_room_for_leaves(drawn: Any, chart: Chart) -> None:
    drawn.x_axis.numFmt = NumFmt(";;;", sourceLinked=False)  # no numbers among the names
    drawn.x_axis.majorGridlines = None
    drawn.y_axis.scaling.min = 0
    margin = 0.75 / chart.columns
    height = 0.64 if any(series.label for series in chart.series) else 0.84
    box = ManualLayout(layoutTarget="inner", xMode="edge", yMode="edge", x=margin, y=0.1, w=1 - 1.3 * margin, h=height)
    drawn.layout = Layout(box)
