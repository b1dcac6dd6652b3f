"""Chart descriptions to openpyxl charts, with the settings that Excel needs and LibreOffice forgives."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray
from openpyxl.chart import LineChart, ScatterChart
from openpyxl.chart.axis import ChartLines
from openpyxl.chart.data_source import AxDataSource, NumDataSource, NumFmt, NumRef, StrRef
from openpyxl.chart.label import DataLabelList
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

from xlcluster.grid.addresses import Area, area, reference
from xlcluster.grid.blocks import Block, Selection
from xlcluster.grid.book import Book
from xlcluster.grid.charts import Chart, Series
from xlcluster.xlsx.styles import INK, NAVY, PALETTE

_POINT = 12_700  # in a drawing's units
_SYMBOLS: tuple[Any, ...] = ("circle", "square", "triangle", "diamond", "star", "plus", "dash")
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
        drawn.title = _title(chart.title, 1200)
        drawn.series = [self._series(chart, series, index) for index, series in enumerate(chart.series)]
        for axis, words, side in ((drawn.x_axis, chart.x_title, "b"), (drawn.y_axis, chart.y_title, "l")):
            axis.delete = False
            axis.axPos = side
            axis.title = _title(words, 1000) if words else None
            axis.tickLblPos, axis.crosses = "low", "autoZero"
            if hasattr(axis, "crossBetween"):
                axis.crossBetween = "between" if chart.kind == "categories" else "midCat"
            axis.numFmt = NumFmt("General", sourceLinked=False)
            axis.majorGridlines = ChartLines(GraphicalProperties(ln=LineProperties(solidFill="E8E8E8")))
            axis.spPr = GraphicalProperties(ln=LineProperties(solidFill="BBBBBB"))
        if chart.x_range:
            low, high = drawn.x_axis.scaling.min, drawn.x_axis.scaling.max = chart.x_range
            drawn.x_axis.majorUnit = 1 + (high - low) // 15
        if chart.kind == "tree":
            _leave_room_for_leaves(drawn, chart)
        unlisted = [LegendEntry(idx=i, delete=True) for i, series in enumerate(chart.series) if not series.in_legend]
        shown = chart.legend and len(chart.series) - len(unlisted) <= _MOST_LEGEND_ENTRIES
        drawn.legend = Legend(legendPos="r", legendEntry=unlisted, overlay=False) if shown else None
        corners = (AnchorMarker(col=where.left, row=where.top), AnchorMarker(col=where.right + 1, row=where.bottom + 1))
        drawn.anchor = TwoCellAnchor(_from=corners[0], to=corners[1])
        built: ScatterChart | LineChart = drawn
        return built

    def _cells(self, target: Block | Selection) -> str:
        block = target.block if isinstance(target, Selection) else target
        _, _, row, column = self._book.places[block.serial]
        top, left, bottom, right = area(self._book.places, target)
        text = reference(self._book.places, target)
        self.plotted[text] = block.values[top - row : bottom - row + 1, left - column : right - column + 1].ravel()
        return text

    def _series(self, chart: Chart, series: Series, index: int) -> LineSeries:
        x, y = self._cells(series.x), NumDataSource(NumRef(f=self._cells(series.y)))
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
        if series.look == "label":
            drawn.dLbls = _name_below()
        return drawn


def _marker(series: Series, colour: str, points: int) -> Marker:
    if series.look in ("branches", "cut", "label"):
        return Marker("none")
    if series.look == "centroids":
        return Marker("x", 14, GraphicalProperties(ln=LineProperties(solidFill=INK, w=2 * _POINT), noFill=True))
    size = 4 if series.look == "path" or points > 500 else 6 if points > 40 else 8
    symbol = _SYMBOLS[(series.cluster or 0) % len(_SYMBOLS)]
    return Marker(symbol, size, GraphicalProperties(solidFill=colour, ln=LineProperties(solidFill=colour)))


def _line(series: Series, colour: str) -> LineProperties:
    if series.look in ("points", "centroids", "label"):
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


def _name_below() -> DataLabelList:
    upright = RichText(
        RichTextProperties(rot=-5_400_000, vert="horz"),
        p=[Paragraph(pPr=ParagraphProperties(defRPr=CharacterProperties(sz=900)), endParaRPr=CharacterProperties())],
    )
    hidden: dict[str, Any] = dict.fromkeys(("showVal", "showCatName", "showLegendKey", "showPercent"), False)
    return DataLabelList(txPr=upright, dLblPos="b", showSerName=True, showBubbleSize=False, **hidden)


def _leave_room_for_leaves(drawn: Any, chart: Chart) -> None:
    drawn.x_axis.numFmt = NumFmt(";;;", sourceLinked=False)  # no numbers among the names
    drawn.x_axis.majorGridlines = None
    drawn.y_axis.scaling.min = 0
    margin = 0.75 / chart.columns
    box = ManualLayout(layoutTarget="inner", xMode="edge", yMode="edge", x=margin, y=0.1, w=1 - 1.3 * margin, h=0.64)
    drawn.layout = Layout(box)
