"""Scatter charts of clusters and centroids, in original units."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.grid.blocks import NOT_AVAILABLE, Axis, Block, Flag, across, as_text, calc, echo, numbering
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Facts, Table
from xlcluster.reference.geometry import Floats
from xlcluster.sheets.chart_data import Helpers, legend_names
from xlcluster.sheets.history import History
from xlcluster.sheets.space import Space
from xlcluster.sheets.start import Clusters, is_whole_number, picked

_MOST_POINTS = 1000
_MOST_HELPERS = 60_000


class Scatter:
    """The plotted rows and their two variables, shared by every scatter chart of a workbook."""

    def __init__(self, helpers: Helpers, space: Space, clusters: Clusters) -> None:
        self._helpers, self._space, self._clusters = helpers, space, clusters
        self._draft = draft = helpers.draft
        plan, data = draft.plan, space.data
        self._cluster = clusters.axis.twin(plan.clusters)
        charts = plan.iterations + 1 if plan.method == "steps" else 1
        self._shown = Axis("point", min(plan.rows, _MOST_POINTS, max(_MOST_HELPERS // (charts * plan.clusters), 100)))
        self.is_sample = self._shown.size < plan.rows
        self.menus: list[Block] = []
        self._numbers = self._chosen_variables() if plan.elastic else None
        self._indices = (
            [int(block.value) - 1 for block in self._numbers] if self._numbers else [plan.chart_x, plan.chart_y]
        )

        counter, facts = numbering("number", self._shown), list(self._numbers or [])
        self._rows, self._row_indices = counter, np.arange(self._shown.size)
        if self.is_sample:
            # Evenly spaced rows, up to the last one in use.
            last = f"SUMPRODUCT(MAX({data.row_numbers}*{data.row_used}))" if data.row_used else f"{data.row_count}"
            reach = max(int((data.row_numbers.array * data.used).max()), self._shown.size)
            facts.append(calc("last_plotted", (), f"MAX({last},COUNT({counter[:]}))", reach))
            self._row_indices = self._row_indices * reach // self._shown.size
            formula = f"1+INT(({counter}-1)*{facts[-1]}/COUNT({counter[:]}))"
            self._rows = calc("row", (self._shown,), formula, self._row_indices + 1)
        self._filler = calc("filler", (), self._any_x(), self._filler_value(), when=[space.checks.ready], otherwise="0")
        self._x, self._y = (self._coordinate(side) for side in (0, 1))
        self._names = legend_names(clusters.names, self._cluster)
        helpers.add(
            draft.say("charts.points"),
            Facts([*facts, self._filler]),
            Table([self._names]),
            Table([counter, self._rows if self.is_sample else None, self._x, self._y]),
        )

    def chart(self, title: str, labels: Block, centroids: Block, scaled: bool = True, when: Flag = None) -> Chart:
        """Rows by their cluster in `labels`, with the centroids where `when` allows."""
        series = self._rows_by_cluster(title, f"INDEX({labels},{self._rows})", labels.array)
        array = (self._space.undo(centroids.values) if scaled else centroids.values)[: self._cluster.size]
        formulas = [f"{centroids[self._cluster, index]}" for index in self._indices]
        if scaled:
            formulas = [self._unscaled(formula, side) for side, formula in enumerate(formulas)]
        flags: list[Flag] = [when[self._cluster]] if isinstance(when, Block) else []
        return self._with_centroids(title, series, formulas, array[:, self._indices], flags)

    def replay(self, history: History) -> Chart:
        """Any iteration of the dynamic layout, with the way that each centroid came."""
        draft, space, rounds, cluster, steps = (
            self._draft,
            self._space,
            history.rounds,
            self._cluster,
            history.iteration,
        )
        menu = draft.given("input_chart_iteration", "chart_iteration", (), np.nan, "count", choices=history.numbers[:])
        self.menus.append(menu)
        last = f"COUNT({history.numbers})"
        turn = picked(menu, steps.size) or steps.size
        chosen = calc(
            "iteration", (), f"IF(ISNUMBER({menu}),IF({is_whole_number(menu, last)},{menu},{last}),{last})", turn
        )
        title = draft.say("charts.replay")
        formula = f"INDEX({across(rounds[0].labels, rounds[-1].labels)},{self._rows},{chosen})"
        series = self._rows_by_cluster(title, formula, rounds[turn - 1].labels.array)

        reached = calc("reached", (steps,), f"IF({history.numbers}<={chosen},1,0)", history.numbers.array <= turn)
        assert self._clusters.named and self._numbers
        flags: list[Flag] = [space.live, self._clusters.named[cluster]]
        journey = np.stack([space.undo(done.centroids.values)[:, self._indices] for done in rounds])
        paths = []
        for side, number in enumerate(self._numbers):
            formulas = [self._unscaled(f"INDEX({done.centroids[cluster]},{number})", side) for done in rounds]
            paths.append(self._point(side, (steps, cluster), formulas, journey[:, :, side], [*flags, reached]))
        self._helpers.add(draft.say("charts.paths"), Facts([chosen]), Table([echo(history.numbers), reached, *paths]))
        series += [
            Series(self._names[j], paths[0][:, j], paths[1][:, j], "path", j, in_legend=False)
            for j in range(cluster.size)
        ]
        return self._with_centroids(
            title, series, [f"INDEX({path},{chosen})" for path in paths], journey[turn - 1], flags
        )

    def _rows_by_cluster(self, title: str, formula: str, labels: Floats) -> list[Series]:
        cluster, ids = self._cluster, self._clusters.numbers
        own = calc("cluster", (self._shown,), formula, labels[self._row_indices], "count", [self._space.checks.ready])
        # With one variable, each cluster gets a line of its own.
        height = own if self._space.data.variable.size == 1 else self._y
        heights = np.where(own.values == np.arange(1, cluster.size + 1), height.values, np.nan)
        formula = f"IF({own}={ids[cluster]},{height},NA())"
        by_cluster = calc("chart_y", (self._shown, cluster), formula, heights, otherwise=NOT_AVAILABLE)
        self._helpers.add(title, Table([own, by_cluster]))
        return [Series(self._names[j], self._x, by_cluster[:, j], "points", j) for j in range(cluster.size)]

    def _with_centroids(
        self, title: str, series: list[Series], formulas: list[str], values: Floats, when: list[Flag]
    ) -> Chart:
        say, data, cluster = self._draft.say, self._space.data, self._cluster
        assert data.variable.labels
        names = (
            [say("charts.x"), say("charts.y")]
            if self._numbers
            else list(as_text(data.variable.labels.array)[self._indices])
        )
        if data.variable.size == 1:
            formulas[1], names[1] = f"{self._clusters.numbers[cluster]}", say("blocks.cluster")
            values = np.column_stack([values[:, 0], np.arange(1, cluster.size + 1)])
        flags = when or [self._space.checks.ready]
        x, y = (self._point(side, (cluster,), formulas[side], values[:, side], flags) for side in (0, 1))
        self._helpers.add(say("charts.centroids"), Table([x, y]))
        if self.is_sample:
            title = say("charts.sample", title=title, count=self._shown.size)
        # Excel draws the last series on top and LibreOffice the first, so the centroids are both.
        marks = Series(say("charts.centroids"), x, y, "centroids")
        series = [replace(marks, in_legend=False), *series, marks]
        return Chart(title, names[0], names[1], series, rows=20, legend=True)

    def _point(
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
        space, index = self._space, self._indices[side]
        source = (
            f"INDEX({space.original},{self._rows},{self._numbers[side]})"
            if self._numbers
            else f"INDEX({space.original[:, index]},{self._rows})"
        )
        values = space.original_array[self._row_indices, index]
        if space.data.row_used:
            source = f"IF(INDEX({space.data.row_used},{self._rows})=1,{source},{self._filler})"
            values = np.where(space.data.used[self._row_indices], values, self._filler.value)
        return calc(
            "chart_y" if side else "chart_x",
            (self._shown,),
            source,
            values,
            when=[space.checks.ready],
            otherwise=self._filler,
        )

    def _pick(self, block: Block, side: int) -> str:
        return f"INDEX({block},{self._numbers[side]})" if self._numbers else f"{block[self._indices[side]]}"

    def _unscaled(self, formula: str, side: int) -> str:
        return self._space.unscaled(formula, lambda block: self._pick(block, side))

    def _any_x(self) -> str:
        statistics = self._space.statistics
        return self._pick(statistics.mean, 0) if statistics else f"AVERAGE({self._space.original[:, self._indices[0]]})"

    def _filler_value(self) -> float:
        space = self._space
        return float(space.scaling.mean[self._indices[0]] if space.scaling else space.array[:, self._indices[0]].mean())

    def _chosen_variables(self) -> list[Block]:
        """The number of each variable named in a drop-down, or else of the first two in use."""
        draft, data = self._draft, self._space.data
        labels, ids, flags = data.variable.labels, data.variable_numbers, data.variable_used
        assert labels
        listed = data.variable_names()
        known = [name.lower() for name in as_text(labels.array)]
        in_use = np.flatnonzero(data.wanted) + 1
        numbers: list[Block] = []
        for side, key in enumerate(("x", "y")):
            menu = draft.given(
                f"input_chart_{key}", f"chart_{key}_variable", (), "", "text", choices=listed[:], width=16
            )
            self.menus.append(menu)
            usual = f"MIN({side + 1},COUNT({ids}))"
            if flags:
                first = f"_xlfn.MINIFS({ids},{flags},1)"
                second = f',_xlfn.MINIFS({ids},{flags},1,{ids},">"&{first})'
                usual = f"MAX(1,{first}{second * side})"
            match = f'SUMPRODUCT(MAX(({listed}={menu}&"")*({listed}<>"")*{ids}))'
            wanted = as_text(menu.values).item().lower()
            found = max((number for number, name in enumerate(known, 1) if name and name == wanted), default=0)
            value = found or (int(in_use[: side + 1][-1]) if len(in_use) else 1)
            numbers.append(calc(f"chart_{key}_variable", (), f"IF({match}>0,{match},{usual})", value))
        self._helpers.add(draft.say("charts.variables"), Table([listed, None if flags else ids]))
        return numbers
