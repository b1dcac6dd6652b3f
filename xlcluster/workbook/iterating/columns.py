"""K-means with one column of clusters for each iteration. Once it has converged, a column repeats the one before."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.grid.blocks import EMPTY, Block, calc, define, numbering
from xlcluster.grid.items import Columns, Facts, Item, Panel, Text
from xlcluster.language import Message
from xlcluster.limits import FAR
from xlcluster.measures import arrays
from xlcluster.measures.distances import SQUARED
from xlcluster.reference.lloyd import Iteration
from xlcluster.workbook.checks import traffic_light
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.iterating.history import Round
from xlcluster.workbook.iterating.measuring import Measurer, Measures


@dataclass(kw_only=True)
class ColumnRound(Round):
    running: Block  # 0 once an earlier iteration has converged
    measuring: Block | None  # the same for each cluster, where some may be spare
    measures: Measures
    verdict: Block


class IterationColumns:
    """Declares the rounds one after another, and then places them."""

    def __init__(
        self, draft: Draft, space: Space, clusters: Clusters, *, distance_columns: bool, run: tuple[int, ...] = ()
    ) -> None:
        """`run` tells this run's meanings from those of the workbook's other runs."""
        self._draft = draft
        self._space = space
        self._clusters = clusters
        self._distance_columns = distance_columns
        self._run = run
        self._ids = numbering("cluster", clusters.axis, "cluster")
        self.rounds: list[ColumnRound] = []

    def declare(self, opening: str, iterations: Iterable[Iteration]) -> list[ColumnRound]:
        """`opening` is the formula of the first centroids, scaled."""
        for iteration in iterations:
            self.rounds.append(self._round(opening, iteration))
        return self.rounds

    def _round(self, opening: str, iteration: Iteration) -> ColumnRound:
        data, points, cluster = self._space.data, self._space.reference, self._clusters.axis
        last = self.rounds[-1] if self.rounds else None
        running = self._running(last)
        in_use = self._clusters.in_use
        measuring = in_use and calc(
            "measured", (cluster,), f"{in_use}*{running}", in_use.array * running.value, "count"
        )
        centroids = self._centroids(opening, iteration, last, measuring or running)

        measures = self._measures(iteration, centroids, running, measuring)
        limit = measures.limit
        limit.meaning = self._meaning("limit")
        labels = calc(
            self._numbered("iteration_number"),
            (data.point,),
            f"IF({limit}={EMPTY},{last.labels if last else EMPTY},{measures.choice})",
            points.by_row(iteration.after),
            "cluster",
            meaning=self._meaning("cluster"),
        )

        counts = arrays.sizes(iteration.after, cluster.size)
        sizes = calc("size_after", (cluster,), f"COUNTIF({labels},{self._ids})", counts)
        if last:
            define(sizes, sizes.formula, when=[running], otherwise=last.sizes)
        define(sizes, sizes.formula, when=[in_use])
        ties = self._space.ties
        formula = f"MAX(SUM({limit})-COUNT({limit})*{ties.margin},0)/{ties.leeway}"
        sse = calc(
            "sse",
            (),
            formula,
            iteration.sse,
            when=[running],
            otherwise=last.sse if last else EMPTY,
            meaning=self._meaning("sse"),
        )
        formula = f"SUMPRODUCT(({labels}<>{last.labels})*1)" if last else f"COUNT({labels})"
        moved = calc(
            "moved", (), formula, int((iteration.after != iteration.before).sum()), when=[running], otherwise="0"
        )
        converged = calc("converged", (), f"IF({moved}=0,1,0)", moved.value == 0, meaning=self._meaning("converged"))
        return ColumnRound(
            centroids=centroids,
            labels=labels,
            sizes=sizes,
            sse=sse,
            moved=moved,
            converged=converged,
            ties=measures.distances and self._ties(iteration, measures.distances, limit, running),
            running=running,
            measuring=measuring,
            measures=measures,
            verdict=self._verdict(converged, self.rounds[0].running if last else running),
        )

    def _measures(self, iteration: Iteration, centroids: Block, running: Block, measuring: Block | None) -> Measures:
        measurer = Measurer(
            space=self._space, iteration=iteration, number=len(self.rounds) + 1, centroids=centroids, running=running
        )
        if self._distance_columns:
            return measurer.with_distances(measuring, self._meaning("distance"))
        in_use = self._clusters.in_use
        if in_use and measuring:
            return measurer.with_spare_clusters(measuring, int(in_use.values.sum()))
        return measurer.in_one_column()

    def _numbered(self, key: str) -> Message:
        return Message(f"blocks.{key}", number=len(self.rounds) + 1)

    def _meaning(self, word: str) -> str:
        return meaning(word, *self._run, len(self.rounds) + 1)

    def _running(self, last: ColumnRound | None) -> Block:
        if last:
            return calc("running", (), f"1-{last.converged}", 1 - int(last.converged.value))
        rows, clusters = self._space.data.row_count, self._clusters.in_use or self._ids
        return calc("running", (), f"IF({rows}*SUM({clusters})>0,1,0)", rows.value * clusters.values.sum() > 0)

    def _centroids(self, opening: str, iteration: Iteration, last: ColumnRound | None, is_measured: Block) -> Block:
        """A spare cluster's centroid is out of every row's reach."""
        if last:
            average = f"AVERAGEIF({last.labels},{self._ids},{self._space.points})"
            formula = f"IF(OR({is_measured}=0,{last.sizes}=0),{last.centroids},{average})"
        elif self._clusters.in_use:
            formula = f"IF({is_measured}=1,{opening},{FAR:.0E})"
        else:
            formula = opening
        axes = (self._clusters.axis, self._space.data.variable)
        values = np.nan_to_num(iteration.centroids, nan=FAR)
        return calc(self._space.title("centroid"), axes, formula, values, "reach", meaning=self._meaning("centroid"))

    def _ties(self, iteration: Iteration, distances: Block, limit: Block, running: Block) -> Block:
        rivals = self._space.reference.ties(SQUARED).rivals(iteration.distances)
        formula = f'SUMPRODUCT(({distances}<={limit})*({limit}<>""))-COUNT({limit})'
        return calc("ties", (), formula, int(rivals.sum()), when=[running], otherwise="0")

    def _verdict(self, converged: Block, has_begun: Block) -> Block:
        yes, no = self._draft.words("ok"), self._draft.words("nok")
        formula = f"IF({converged}=1,{yes.formula},{no.formula})"
        return calc("verdict", (), formula, (yes if converged.value else no).value, "word", when=[has_begun])

    def place(self, page: Page, more: Sequence[Item] = (), beside: Sequence[Panel] = ()) -> None:
        """The clusters; then the explanation with `more` and the centroids; then the distances and `beside`."""
        draft, rounds = self._draft, self.rounds
        above = [
            {done.labels: done.sse for done in rounds},
            {done.labels: done.moved for done in rounds},
            {done.labels: done.verdict for done in rounds},
        ]
        headings = self._space.data.row_headings()
        clusters = Columns([*headings, *(done.labels for done in rounds)], freeze=len(headings), above=above)
        shown = rounds[min(1, len(rounds) - 1)]
        explanation: list[Item] = [
            draft.section("column_centroids", shown.centroids, number=1),
            draft.section(
                "column_distances", *filter(None, (shown.measures.distances, shown.measures.limit)), number=2
            ),
            draft.section("column_assign", shown.labels, number=3),
            draft.section("column_converge", shown.moved, number=4),
            Columns([self._ids]),
            list(more),
        ]
        for number, done in enumerate(rounds, 1):
            explanation += [
                Text(draft.say("blocks.iteration_number", number=number), "heading"),
                Columns([*self._clusters.headings(), done.centroids, done.sizes, done.measuring]),
                Facts([done.running, done.measures.spare_is_measured, done.converged, done.ties]),
            ]
        # The rows above make its headings as deep as those of the clusters, so that the two tables line up.
        row_used = None if self._space.scaled else self._space.data.row_used
        measures = Columns([row_used, *(block for done in rounds for block in done.measures.columns)])
        lined_up: list[Item] = [Text(draft.say("sheets.iterations.distances"), lines=len(above)), measures]
        page.add_band(Panel([clusters]), Panel(explanation, 7), Panel(lined_up, 4), *beside)
        first = rounds[0].verdict
        verdicts = [done.verdict for done in rounds]
        page.highlights += traffic_light(
            verdicts, f"{first:plain}={draft.text('ok')}", f"{first:plain}={draft.text('nok')}"
        )
