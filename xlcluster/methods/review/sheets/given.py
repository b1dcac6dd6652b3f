"""The clusters as they were given: their centroids, and the rows that lie nearer another."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, as_text, calc, define, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts, Item, Panel, Text
from xlcluster.measures import arrays
from xlcluster.measures.distances import SQUARED
from xlcluster.methods.review import ReviewSettings, reference
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.rules import each_column, first_by_ifs
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class Given:
    clusters: Clusters
    listed: Block  # each cluster's label
    labels: Block  # each row's cluster, by its number
    distances: Block
    own: Block
    nearest: Block
    misplaced: Block  # flags
    earlier: Block  # how many rows above are misplaced
    reference: reference.Placement


def add_given(draft: Draft, space: Space, clusters: Clusters) -> Given:
    point = space.data.point
    cluster = clusters.axis
    found = reference.placement(space.reference, reference.stored_labels(draft.inputs))
    listed, labels, sizes = _labels(draft, space, clusters, found)

    formula = f"IF({sizes}=0,0,AVERAGEIF({labels},{clusters.numbers},{space.points}))"
    axes = (cluster, space.data.variable)
    centroids = calc(space.title("centroid"), axes, formula, found.centroids, meaning="given_centroid")
    formula = SQUARED.formula(space.points, centroids)
    distances = calc("distance_to_given", (point, cluster), formula, found.distances, meaning="given_distance")
    own = calc("to_own", (point,), f"INDEX({distances},MAX({labels},1))", found.own)
    limit = calc("limit", (point,), space.ties.limit(f"MIN({distances})"), found.limit, "helper")
    misplaced = calc("is_misplaced", (point,), f"IF({own}>{limit},1,0)", found.misplaced, meaning="misplaced")
    formula = f"IF({misplaced}=0,{labels},{first_by_ifs(each_column(distances), limit)})"
    nearest = calc(
        "nearest_cluster", (point,), formula, np.where(found.misplaced, found.nearest, found.labels), "cluster"
    )
    earlier = calc("misplaced_above", (point,), "", found.misplaced.cumsum() - found.misplaced)
    define(earlier, {0: "0", 1: f"{earlier[point - 1]}+{misplaced[point - 1]}"})

    headings = space.data.row_headings()
    table = Columns([*headings, labels, distances, own, limit, misplaced, nearest, earlier], freeze=len(headings))
    explanation: list[Item] = [
        draft.section("given_cluster", labels, number=1),
        draft.section("given_centroids", centroids, number=2),
        Columns([*clusters.headings(), sizes, centroids]),
        draft.section("given_distances", distances, own, number=3),
        draft.section("given_misplaced", limit, misplaced, number=4),
    ]
    page = draft.page("given", "working")
    page.add_band(Panel([table]), Panel(explanation, 7))
    page.highlights.append(Highlight([distances, misplaced], f"{misplaced}=1", "marked"))
    return Given(
        clusters=clusters,
        listed=listed,
        labels=labels,
        distances=distances,
        own=own,
        nearest=nearest,
        misplaced=misplaced,
        earlier=earlier,
        reference=found,
    )


def _labels(draft: Draft, space: Space, clusters: Clusters, found: reference.Placement) -> tuple[Block, Block, Block]:
    """The list of labels, each row's place in it, and how many rows have each."""
    typed = space.data.row_input
    assert typed
    heading = draft.given("input_label_heading", "label", (), "", "name", align="center")
    space.data.table.headings = {**space.data.table.headings, typed: heading}
    listed = draft.given("input_label_list", "label", (clusters.axis,), "", "word")
    # MATCH alone would read * and ? as a pattern, and tell the number 1 from the text 1.
    formula = f'IFERROR(SUMPRODUCT(MATCH(1,({listed}&""={typed}&"")*1,0)),0)'
    labels = calc("given_cluster", typed.axes, formula, found.labels, "cluster", meaning="given_cluster")
    counts = arrays.sizes(found.labels, clusters.axis.size)
    sizes = calc("size", (clusters.axis,), f"COUNTIF({labels},{clusters.numbers})", counts)
    draft.checks.require("inputs", "labels_listed", f"COUNTIF({labels},0)=0")
    draft.checks.require("inputs", "labels_used", f"COUNTIF({sizes},0)=0")
    return listed, labels, sizes


def add_misplaced(draft: Draft, settings: ReviewSettings, space: Space, given: Given) -> Block:
    """Adds their list, and returns their count."""
    ok = draft.checks.ok
    found = given.reference
    total = int(found.misplaced.sum())
    count = calc("misplaced", (), f"SUM({given.misplaced})", total, when=[ok], name="result_misplaced")
    line = Axis("row", settings.listed_rows)
    numbers = numbering("number", line)
    shown = calc("in_list", (line,), f"IF({numbers}<={count},1,0)", numbers.array <= total, when=[ok], otherwise="0")
    # The last row with so many misplaced rows above it is itself misplaced.
    formula = f"MATCH({numbers}-1,{given.earlier},1)"
    values = reference.misplaced_rows(found, line.size)
    rows = calc("row", (line,), formula, values, "count", when=[shown], name="result_misplaced_rows")

    def of_row(source: Block, title: str | None = None, look: str = "") -> Block:
        is_text = source.values.dtype == object
        cells = (as_text(source.array) if is_text else source.array)[rows.integers - 1]
        formula = f"INDEX({source},{rows})" + '&""' * is_text
        block = calc(title or source.title, (line,), formula, cells, look or source.look, when=[shown])
        block.digits = source.digits
        return block

    def name_of(cluster: Block) -> Block:
        names = given.clusters.names
        cells = as_text(names.array)[cluster.integers - 1]
        return calc("cluster_name", (line,), f'INDEX({names},{cluster})&""', cells, when=[shown], width=16)

    names = space.data.names
    own_cluster = of_row(given.labels)
    nearest = of_row(given.nearest)
    smallest = found.distances.min(axis=1)[rows.integers - 1]
    formula = f"INDEX({given.distances.whole},{rows},{nearest})"
    columns = [
        numbers,
        rows,
        names and of_row(names, look="text" if names.values.dtype == object else ""),
        own_cluster,
        name_of(own_cluster),
        nearest,
        name_of(nearest),
        of_row(given.own),
        calc("to_nearest", (line,), formula, smallest, when=[shown]),
        shown,
    ]
    cut_short = draft.words("list_cut_short", count=line.size)
    formula = f'IF({count}>ROWS({numbers}),{cut_short.formula},"")'
    notice = calc("notices", (), formula, cut_short.value if total > line.size else "", when=[ok])
    page = draft.page("misplaced", "front")
    page.add(Facts([count], 4), Text(notice, "notice", 1), Columns(columns, freeze=0))
    page.highlights += [Highlight([block], f"{shown}=0", "faint") for block in (numbers, shown)]
    return count
