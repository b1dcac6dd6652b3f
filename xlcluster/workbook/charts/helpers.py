"""The sheet of helper cells that feeds the charts.

A chart drops a point whose Y is #N/A. Its X must stay a number, or Excel numbers the points 1, 2, 3.
"""

from __future__ import annotations

from functools import cached_property

from xlcluster.grid.blocks import NOT_AVAILABLE, Axis, Block, as_text, calc, echo
from xlcluster.grid.book import Highlight
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Columns, Item, Text, blocks_in
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.inputs.clusters import Clusters, usual_names


class Helpers:
    """The chart data page, made when the first chart needs it."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft

    @cached_property
    def page(self) -> Page:
        return self.draft.page("chart_data", "machinery")

    def add(self, title: str, *items: Item) -> None:
        self.page.add(Text(title, "heading"), *items)
        for block in blocks_in(items):
            if block.blank == NOT_AVAILABLE:
                self.page.highlights.append(Highlight([block], f"ISNA({block:plain})", "faint"))

    def series_names(self, clusters: Clusters, cluster: Axis) -> Block:
        """A cluster with no name goes by its number, since a series with none would get one made up."""
        draft = self.draft
        names = clusters.names
        usual = draft.words("cluster", number=draft.each(clusters.numbers[cluster]))
        typed = as_text(names.array[: cluster.size])
        words = [name or fallback for name, fallback in zip(typed, usual_names(draft, cluster.size), strict=True)]
        return calc(names.title, (cluster,), f'IF({names[cluster]}="",{usual.formula},{names[cluster]}&"")', words)

    def line(self, key: str, x: Block, y: Block) -> Chart:
        """One figure against a count, wherever the figure is a number."""
        assert x.title and y.title
        say = self.draft.say
        across = echo(x)
        heights = calc(y.title, y.axes, f"IF(ISNUMBER({y}),{y},NA())", y.values, y.look, otherwise=NOT_AVAILABLE)
        self.add(say(f"charts.{key}"), Columns([across, heights]))
        return Chart(
            say(f"charts.{key}"),
            [Series(say.say(y.title), across, heights, "line")],
            x_title=say.say(x.title),
            y_title=say.say(y.title),
            x_range=(x.array[0], max(x.array[-1], x.array[0] + 1)),
        )
