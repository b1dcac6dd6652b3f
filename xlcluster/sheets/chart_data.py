"""The sheet of helper cells that feeds the charts.

A chart drops a point whose Y is #N/A. Its X must stay a number, or Excel numbers the points 1, 2, 3.
"""

from __future__ import annotations

from functools import cached_property

from xlcluster.grid.blocks import NOT_AVAILABLE, Axis, Block, as_text, calc, echo
from xlcluster.grid.book import Highlight, Sheet
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Item, Table, Text
from xlcluster.sheets.draft import Draft


def legend_names(names: Block, cluster: Axis) -> Block:
    """A series with an empty name would get one made up for it, so an unused cluster is named with a space."""
    words = [name or " " for name in as_text(names.array[: cluster.size])]
    return calc(names.title, (cluster,), f'IF({names[cluster]}=""," ",{names[cluster]}&"")', words)


class Helpers:
    """The chart data sheet, made when the first chart needs it."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft

    @cached_property
    def sheet(self) -> Sheet:
        return self.draft.sheet("chart_data")

    def add(self, title: str, *items: Item) -> None:
        self.draft.add(self.sheet, Text(title, "heading"), *items)
        for table in items:
            for block in table.blocks if isinstance(table, Table) else ():
                if block and block.blank == NOT_AVAILABLE:
                    self.sheet.highlights.append(Highlight([block], f"ISNA({block:plain})", "faint"))

    def line(self, key: str, x: Block, y: Block) -> Chart:
        """One figure against a count, wherever the figure is a number."""
        assert x.rows and x.title and y.title
        say = self.draft.say
        formula = f"IF(ISNUMBER({y}),{y},NA())"
        heights, across = calc(y.title, y.axes, formula, y.values, y.look, otherwise=NOT_AVAILABLE), echo(x)
        self.add(say(f"charts.{key}"), Table([across, heights]))
        series = [Series(say.say(y.title), across, heights, "line")]
        span = (x.array[0], max(x.array[-1], x.array[0] + 1))
        return Chart(say(f"charts.{key}"), say.say(x.title), say.say(y.title), series, columns=5, rows=14, x_range=span)
