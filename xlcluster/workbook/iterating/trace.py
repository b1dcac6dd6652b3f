"""The trace sheet: why one row went where it did in one round."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc, echo
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts, Text
from xlcluster.measures.distances import SQUARED
from xlcluster.notation.formulas import choose
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters, counts_up_to
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.iterating.history import History


def add_trace(draft: Draft, space: Space, clusters: Clusters, log: History) -> None:
    """As written, it shows the first row in the first round."""
    data, rounds, cluster, variable = space.data, log.rounds, clusters.axis, space.data.variable
    row = draft.given("input_trace_row", "row", (), 1, "count", choices=data.row_numbers[:])
    turn = draft.given("input_trace_iteration", log.numbers.title, (), 1, "count", choices=log.numbers[:])
    valid = _is_valid(draft, space, log, row, turn)
    of_cluster = [valid, clusters.in_use]
    of_variable = [*of_cluster, data.variable_used]

    own = space.points.values[0]
    met = rounds[0].centroids_met(0)
    point = calc(
        space.points.title,
        (None, variable),
        f"INDEX({space.points},{row})",
        own,
        space.points.look,
        when=[valid, data.variable_used],
    )
    choices = [choose(turn, [done.centroid_met(j, row) for done in rounds]) for j in range(cluster.size)]
    centroids = calc(space.title("centroid"), (cluster, variable), choices, met, when=of_variable)
    squares = calc(
        "squared_difference", (cluster, variable), f"({point}-{centroids})^2", (own - met) ** 2, when=of_variable
    )
    totals = calc("squared_distance", (cluster,), f"SUM({squares})", np.nansum(squares.values, axis=1), when=of_cluster)
    lengths = calc("distance", (cluster,), f"SQRT({totals})", np.sqrt(totals.values), when=of_cluster)

    visited = [done.labels.array[0] for done in rounds]
    path = calc(
        "cluster", (log.axis,), [f"INDEX({done.labels},{row})" for done in rounds], visited, "cluster", when=[valid]
    )
    went = calc("went_to", (), f"INDEX({path},{turn})", visited[0], "cluster", when=[valid])
    index = int(went.integers) - 1
    name = calc(
        "cluster_name", (), f'INDEX({clusters.names},{went})&""', as_text(clusters.names.array)[index], when=[valid]
    )
    limit = space.ties.squared_limit(f"MIN({totals})")
    is_near = totals.array <= space.reference.ties(SQUARED).limit(float(np.fmin.reduce(totals.array)))
    as_near = calc("as_near", (), f"SUMPRODUCT(({totals}<={limit})*1)", int(is_near.sum()), when=[valid])
    by_distance = calc("went_to_nearest", (), f"IF(INDEX({totals},{went})<={limit},1,0)", is_near[index], when=[valid])
    row_name = data.names and calc(
        data.names.title, (), f'INDEX({data.names},{row})&""', as_text(data.names.array[:1]), when=[valid]
    )

    ids = clusters.headings()
    page = draft.page("trace", "tool")
    page.add(
        Facts([row, turn, row_name]),
        Text(_reason(draft, log, valid=valid, by_distance=by_distance, as_near=as_near, name=name), "status", 1),
        draft.section("trace_squares", squares),
        Columns([*ids, squares, totals, lengths]),
        draft.section("trace_inputs"),
        Columns([echo(row, when=[valid]), echo(turn, when=[valid]), point]),
        Columns([*clusters.headings(), centroids]),
        Facts([valid, went, name, by_distance, as_near]),
        draft.section("trace_path"),
        Columns([echo(log.numbers), path]),
    )
    page.highlights.append(Highlight([squares, lengths], f'AND({ids[0]}={went},{went}<>"")', "marked"))


def _is_valid(draft: Draft, space: Space, log: History, row: Block, turn: Block) -> Block:
    data = space.data
    both = f"{counts_up_to(row, f'ROWS({data.cells})')}*{counts_up_to(turn, f'COUNT({log.numbers})')}"
    formula = f"IF({both}=1,INDEX({data.row_used},{row}),0)" if data.row_used else both
    return calc("valid", (), formula, 0 in space.reference.rows, when=[draft.checks.ready], otherwise="0")


def _reason(draft: Draft, log: History, *, valid: Block, by_distance: Block, as_near: Block, name: Block) -> Block:
    invalid = draft.words("trace_invalid")
    start = draft.words("trace_start", name=name)
    tied = draft.words(f"trace_tie_{log.unit}", name=name)
    alone = draft.words("trace_nearest", name=name)
    reason = f"IF({by_distance}=0,{start.formula},IF({as_near}>1,{tied.formula},{alone.formula}))"
    shown = invalid if not valid.value else start if not by_distance.value else tied if as_near.value > 1 else alone
    return calc("status", (), f"IF({valid}<>1,{invalid.formula},{reason})", shown.value)
