"""Scatter charts of clusters and centroids, in original units."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.grid.blocks import NOT_AVAILABLE, Axis, Block, Flag, as_text, calc, numbering
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Facts, Table
from xlcluster.reference.geometry import Floats
from xlcluster.sheets.chart_data import Helpers, legend_names
from xlcluster.sheets.plotted import Plotted, chosen_variables
from xlcluster.sheets.space import Space
from xlcluster.sheets.start import Clusters

_MOST_POINTS = 1000
_MOST_HELPERS = 60_000


class Scatter:
    """The plotted rows and their two variables, shared by every scatter chart of a workbook."""

    def __init__(self, helpers: Helpers, space: Space, clusters: Clusters) -> None:
        self._helpers, self._space, self._clusters = helpers, space, clusters
        self._draft = draft = helpers.draft
        plan, data = draft.plan, space.data
        self.cluster = clusters.axis.twin(plan.clusters)
        charts = plan.iterations + 1 if plan.method == "steps" else 1
        self._shown = Axis("point", min(plan.rows, _MOST_POINTS, max(_MOST_HELPERS // (charts * plan.clusters), 100)))
        self.is_sample = self._shown.size < plan.rows
        self.plotted = (
            chosen_variables(helpers, space) if plan.elastic else Plotted(space, [plan.chart_x, plan.chart_y])
        )

        counter, facts = numbering("number", self._shown), list(self.plotted.numbers)
        self.rows, self._row_indices = counter, np.arange(self._shown.size)
        if self.is_sample:
            # Evenly spaced rows, up to the last one in use.
            last = f"SUMPRODUCT(MAX({data.row_numbers}*{data.row_used}))" if data.row_used else f"{data.row_count}"
            reach = max(int((data.row_numbers.array * data.used).max()), self._shown.size)
            facts.append(calc("last_plotted", (), f"MAX({last},COUNT({counter[:]}))", reach))
            self._row_indices = self._row_indices * reach // self._shown.size
            formula = f"1+INT(({counter}-1)*{facts[-1]}/COUNT({counter[:]}))"
            self.rows = calc("row", (self._shown,), formula, self._row_indices + 1)
        self._filler = calc("filler", (), self._any_x(), self._filler_value(), when=[space.checks.ready], otherwise="0")
        self._x, self._y = (self._coordinate(side) for side in (0, 1))
        self.names = legend_names(clusters.names, self.cluster)
        helpers.add(
            draft.say("charts.points"),
            Facts([*facts, self._filler]),
            Table([self.names]),
            Table([counter, self.rows if self.is_sample else None, self._x, self._y]),
        )

    def chart(self, title: str, labels: Block, centroids: Block, scaled: bool = True, when: Flag = None) -> Chart:
        """Rows by their cluster in `labels`, with the centroids where `when` allows."""
        series = self.rows_by_cluster(title, f"INDEX({labels},{self.rows})", labels.array)
        array = (self._space.undo(centroids.values) if scaled else centroids.values)[: self.cluster.size]
        formulas = [f"{centroids[self.cluster, index]}" for index in self.plotted.indices]
        if scaled:
            formulas = [self.plotted.unscaled(formula, side) for side, formula in enumerate(formulas)]
        flags: list[Flag] = [when[self.cluster]] if isinstance(when, Block) else []
        return self.with_centroids(title, series, formulas, array[:, self.plotted.indices], flags)

    def rows_by_cluster(self, title: str, formula: str, labels: Floats) -> list[Series]:
        cluster, ids = self.cluster, self._clusters.numbers
        own = calc("cluster", (self._shown,), formula, labels[self._row_indices], "count", [self._space.checks.ready])
        # With one variable, each cluster gets a line of its own.
        height = own if self._space.data.variable.size == 1 else self._y
        heights = np.where(own.values == np.arange(1, cluster.size + 1), height.values, np.nan)
        formula = f"IF({own}={ids[cluster]},{height},NA())"
        by_cluster = calc("chart_y", (self._shown, cluster), formula, heights, otherwise=NOT_AVAILABLE)
        self._helpers.add(title, Table([own, by_cluster]))
        return [Series(self.names[j], self._x, by_cluster[:, j], "points", j) for j in range(cluster.size)]

    def with_centroids(
        self, title: str, series: list[Series], formulas: list[str], values: Floats, when: list[Flag]
    ) -> Chart:
        say, data, cluster = self._draft.say, self._space.data, self.cluster
        assert data.variable.labels
        names = (
            [say("charts.x"), say("charts.y")]
            if self.plotted.numbers
            else list(as_text(data.variable.labels.array)[self.plotted.indices])
        )
        if data.variable.size == 1:
            formulas[1], names[1] = f"{self._clusters.numbers[cluster]}", say("blocks.cluster")
            values = np.column_stack([values[:, 0], np.arange(1, cluster.size + 1)])
        flags = when or [self._space.checks.ready]
        x, y = (self.coordinates(side, (cluster,), formulas[side], values[:, side], flags) for side in (0, 1))
        self._helpers.add(say("charts.centroids"), Table([x, y]))
        if self.is_sample:
            title = say("charts.sample", title=title, count=self._shown.size)
        # Excel draws the last series on top and LibreOffice the first, so the centroids are both.
        marks = Series(say("charts.centroids"), x, y, "centroids")
        series = [replace(marks, in_legend=False), *series, marks]
        return Chart(title, names[0], names[1], series, rows=20, legend=True)

    def coordinates(
        self,
        side: int,
        axes: tuple[Axis] | tuple[Axis, Axis],
        formula: str | list[str],
        values: Floats,
        when: list[Flag],
    ) -> Block:
        if side:
            return calc("chart_y", axes, formula, values, when=when, otherwise=NOT_AVAILABLE)
        return calc("chart_x", axes, formula, values, when=when, otherwise=self._filler)

    def _coordinate(self, side: int) -> Block:
        space, index = self._space, self.plotted.indices[side]
        source = (
            f"INDEX({space.original},{self.rows},{self.plotted.numbers[side]})"
            if self.plotted.numbers
            else f"INDEX({space.original[:, index]},{self.rows})"
        )
        values = space.original_array[self._row_indices, index]
        if space.data.row_used:
            source = f"IF(INDEX({space.data.row_used},{self.rows})=1,{source},{self._filler})"
            values = np.where(space.data.used[self._row_indices], values, self._filler.value)
        return calc(
            "chart_y" if side else "chart_x",
            (self._shown,),
            source,
            values,
            when=[space.checks.ready],
            otherwise=self._filler,
        )

    def _any_x(self) -> str:
        statistics = self._space.statistics
        return (
            self.plotted.pick(statistics.mean, 0)
            if statistics
            else f"AVERAGE({self._space.original[:, self.plotted.indices[0]]})"
        )

    def _filler_value(self) -> float:
        space = self._space
        return float(
            space.scaling.mean[self.plotted.indices[0]]
            if space.scaling
            else space.array[:, self.plotted.indices[0]].mean()
        )
