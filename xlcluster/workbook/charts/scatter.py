"""Scatter charts of clusters and their centres."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlcluster.grid.blocks import NOT_AVAILABLE, Axes, Axis, Block, Flag, as_text, calc, numbering
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Columns, Facts
from xlcluster.measures.arrays import Floats
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.charts.plotted import SIDES, Plotted, plotted_axes
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.space import Space

_MOST_POINTS = 1000
_SAMPLED_POINTS = 500  # of a larger table, since every edit draws them again
_FEWEST_POINTS = 200
_MOST_HELPERS = 8000  # cells for one chart
_MOST_SHARED_HELPERS = 4000  # and for a chart on each iteration's sheet, in all
_MOST_NAMED_POINTS = 15
_CLEARANCE = "\N{NO-BREAK SPACE}" * 2  # between a marker and its name


def _plotted_rows(rows: int, clusters: int, charts: int) -> int:
    helpers = _MOST_HELPERS if charts == 1 else _MOST_SHARED_HELPERS // charts
    affordable = max(helpers // clusters, _FEWEST_POINTS)
    return min(rows if rows <= _MOST_POINTS else _SAMPLED_POINTS, affordable)


class Scatter:
    """The plotted rows and their two variables, shared by every scatter chart of a workbook."""

    def __init__(
        self, helpers: Helpers, space: Space, clusters: Clusters, *, charts: int = 1, like: Scatter | None = None
    ) -> None:
        """The more `charts`, the fewer rows each shows. They have the axes of `like`, if it is given."""
        self._helpers = helpers
        self._draft = helpers.draft
        self._space = space
        self._clusters = clusters
        settings = self._draft.settings
        self.cluster = clusters.axis.twin(settings.clusters)
        self._shown = Axis("point", _plotted_rows(settings.rows, settings.clusters, charts))
        self._is_sample = self._shown.size < settings.rows
        self.plotted: list[Plotted]
        self.plotted, self.menus = (like.plotted, []) if like else plotted_axes(helpers, space)

        counter = numbering("number", self._shown)
        reach = self._reach(counter) if self._is_sample else None
        self.rows = self._sample(counter, reach) if reach else counter
        self._indices = self.rows.integers - 1
        self._filler = self._any_x()
        self._x = self._coordinate(0)
        self._y = self._coordinate(1)
        self.names = helpers.series_names(clusters, self.cluster)
        self._tags = self._row_names() if settings.rows <= _MOST_NAMED_POINTS and settings.variables > 1 else None
        helpers.add(
            self._draft.say("charts.points"),
            Facts([reach, self._filler]),
            Columns([self.names]),
            Columns([counter, reach and self.rows, self._tags, self._x, self._y]),
        )

    def chart(self, title: str, labels: Block, centres: Block, *, when: Block | None = None) -> Chart:
        """Rows by their cluster in `labels`, with the scaled centres of the clusters that `when` allows."""
        series = self.rows_by_cluster(title, f"INDEX({labels},{self.rows})", labels.array)
        formulas = [axis.of_centre(centres[self.cluster]) for axis in self.plotted]
        values = np.column_stack([axis.of_centres(centres.values[: self.cluster.size]) for axis in self.plotted])
        return self.with_centres(
            title, series, formulas, values, [when[self.cluster] if when else self._draft.checks.ready]
        )

    def rows_by_cluster(self, title: str, formula: str, labels: Floats) -> list[Series]:
        """`formula` gives the cluster of the row that `self.rows` names."""
        cluster = self.cluster
        own = calc("cluster", (self._shown,), formula, labels[self._indices], "count", when=[self._draft.checks.ready])
        # With one variable, each cluster gets a line of its own.
        height = own if self._space.data.variable.size == 1 else self._y
        heights = np.where(own.values == np.arange(1, cluster.size + 1), height.values, np.nan)
        formula = f"IF({own}={self._clusters.numbers[cluster]},{height},NA())"
        by_cluster = calc("chart_y", (self._shown, cluster), formula, heights, otherwise=NOT_AVAILABLE)
        self._helpers.add(title, Columns([own, by_cluster]))
        return [Series(self.names[j], self._x, by_cluster[:, j], "points", cluster=j) for j in range(cluster.size)]

    def with_centres(
        self, title: str, series: list[Series], formulas: list[str], values: Floats, when: Sequence[Flag]
    ) -> Chart:
        """`formulas` and `values`, (k, 2), give each centre's X and Y."""
        draft = self._draft
        cluster = self.cluster
        y_title = self._title(1)
        if self._space.data.variable.size == 1:
            formulas = [formulas[0], f"{self._clusters.numbers[cluster]}"]
            values = np.column_stack([values[:, 0], np.arange(1, cluster.size + 1)])
            y_title = draft.say("blocks.cluster")
        x, y = (self.coordinates(side, (cluster,), formulas[side], values[:, side], when) for side in (0, 1))
        self._helpers.add(draft.say("charts.centroids"), Columns([x, y]))

        # Excel draws the last series on top and LibreOffice the first, so the centres are both.
        marks = Series(draft.say("charts.centroids"), x, y, "centres")
        series = [replace(marks, in_legend=False), *series, marks, *self._name_tags()]
        # A legend would list the spare clusters too, so there each centre carries its cluster's name.
        in_use = self._clusters.in_use
        has_spare = in_use is not None and not in_use.values.all()
        for j in range(cluster.size) if has_spare else ():
            series.append(Series(self.names[j], x[j], y[j], "tag", cluster=j, label="above"))
        return Chart(
            draft.say("charts.sample", title=title, count=self._shown.size) if self._is_sample else title,
            series,
            x_title=self._title(0),
            y_title=y_title,
            rows=Chart.rows - 2 * isinstance(y_title, Block),
            legend=not has_spare,
        )

    def coordinates(
        self, side: int, axes: Axes, formula: str | list[str], values: Floats, when: Sequence[Flag]
    ) -> Block:
        if side:
            return calc("chart_y", axes, formula, values, when=when, otherwise=NOT_AVAILABLE)
        return calc("chart_x", axes, formula, values, when=when, otherwise=self._filler)

    def _title(self, side: int) -> str | Block:
        name = self.plotted[side].name(self._draft)
        if isinstance(name, str):
            return name
        words = self._draft.words(f"{SIDES[side]}_axis", name=name)
        return calc(f"chart_{SIDES[side]}", (), words.formula, words.value, when=[self._draft.checks.ready])

    def _reach(self, counter: Block) -> Block:
        """The last row in use."""
        data = self._space.data
        last = f"SUMPRODUCT(MAX({data.row_numbers}*{data.row_used}))" if data.row_used else f"{data.row_count}"
        value = max(int(self._space.reference.rows.max(initial=0)) + 1, self._shown.size)
        return calc("last_plotted", (), f"MAX({last},COUNT({counter[:]}))", value)

    def _sample(self, counter: Block, reach: Block) -> Block:
        """Evenly spaced rows."""
        rows = 1 + np.arange(self._shown.size) * int(reach.value) // self._shown.size
        return calc("row", (self._shown,), f"1+INT(({counter}-1)*{reach}/ROWS({counter[:]}))", rows)

    def _any_x(self) -> Block:
        """A place within the chart for the points that are not drawn, so that they stretch no axis."""
        formula, mean = self.plotted[0].middle()
        return calc("filler", (), formula, mean, when=[self._draft.checks.ready], otherwise="0")

    def _coordinate(self, side: int) -> Block:
        space = self._space
        formula = self.plotted[side].of_row(self.rows)
        values = self.plotted[side].of_rows()[self._indices]
        if used := space.data.row_used:
            formula = f"IF(INDEX({used},{self.rows})=1,{formula},{self._filler})"
            values = np.where(used.array[self._indices] == 1, values, self._filler.value)
        title = "chart_y" if side else "chart_x"
        return calc(title, (self._shown,), formula, values, when=[self._draft.checks.ready], otherwise=self._filler)

    def _row_names(self) -> Block:
        names = self._space.data.names or self._space.data.row_numbers
        return calc(
            names.title,
            (self._shown,),
            f'"{_CLEARANCE}"&{names[self._shown]}',
            [_CLEARANCE + name for name in as_text(names.array)],
        )

    def _name_tags(self) -> list[Series]:
        if not self._tags or self._space.data.row_used:
            return []
        return [
            Series(self._tags[row], self._x[row], self._y[row], "tag", in_legend=False, label="right")
            for row in range(self._shown.size)
        ]
