"""The trace sheet: why one row went where it did in one iteration."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc, echo
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Facts, Table, Text
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.history import History
from xlcluster.sheets.space import Space
from xlcluster.sheets.start import Clusters, is_whole_number, picked


def trace_sheet(draft: Draft, space: Space, clusters: Clusters, history: History) -> None:
    data, rounds, cluster, variable = space.data, history.rounds, clusters.axis, space.data.variable
    row = draft.given("input_trace_row", "row", (), 1, "count", choices=data.row_numbers[:])
    turn = draft.given("input_trace_iteration", None, (), 1, "count", choices=history.numbers[:])
    turn.title = history.numbers.title
    row_index, turn_index = picked(row, data.point.size) - 1, picked(turn, len(rounds)) - 1
    both = f"AND({is_whole_number(row, f'ROWS({data.cells})')},{is_whole_number(turn, f'COUNT({history.numbers})')})"
    has_data = f"INDEX({data.row_used},{row})" if data.row_used else "1"
    is_valid = min(row_index, turn_index) >= 0 and data.used[row_index]
    formula = f"IF(COUNT({row},{turn})=2,IF({both},{has_data},0),0)"
    valid = calc("valid", (), formula, bool(is_valid), when=[space.checks.ready], otherwise="0")

    flags = [valid, clusters.named, data.variable_used]
    own, seen = space.array[row_index], rounds[turn_index].seen(row_index)
    point = calc(
        space.points.title, (None, variable), f"INDEX({space.points},{row})", own, when=[valid, data.variable_used]
    )
    choices = [
        f"CHOOSE({turn}," + ",".join(done.seen_by(index, row) for done in rounds) + ")" for index in range(cluster.size)
    ]
    centroids = calc("centroid", (cluster, variable), choices, seen, when=flags)
    squares = calc("squared_difference", (cluster, variable), f"({point}-{centroids})^2", (own - seen) ** 2, when=flags)
    totals = calc("squared_distance", (cluster,), f"SUM({squares})", np.nansum(squares.values, axis=1), when=flags[:2])
    lengths = calc("distance", (cluster,), f"SQRT({totals})", np.sqrt(totals.values), when=flags[:2])

    visited = np.array([done.labels.array[row_index] for done in rounds])
    path = calc(
        "cluster", (history.iteration,), [f"INDEX({done.labels},{row})" for done in rounds], visited, "cluster", [valid]
    )
    went = calc("went_to", (), f"INDEX({path},{turn})", path.array[turn_index], "cluster", [valid])
    reach = space.rules.tolerance.limit(np.fmin.reduce(totals.array), own)
    formula = f"SUMPRODUCT(({totals}<={space.rules.limit(f'MIN({totals})', point)})*1)"
    nearest = calc("as_near", (), formula, int((totals.array <= reach).sum()), when=[valid])
    went_index = int(np.nan_to_num(went.value)) - 1
    name = calc(
        "cluster_name",
        (),
        f'INDEX({clusters.names},{went})&""',
        as_text(clusters.names.array)[went_index],
        when=[valid],
    )
    formula = f"IF(INDEX({totals},{went})<={space.rules.limit(f'MIN({totals})', point)},1,0)"
    by_distance = calc("went_to_nearest", (), formula, bool(totals.array[went_index] <= reach), when=[valid])
    row_name = None
    if data.names:
        row_name = calc(
            "name", (), f'INDEX({data.names},{row})&""', as_text(data.names.array[[row_index]]), when=[valid]
        )

    sheet, ids = draft.sheet("trace"), clusters.headings()
    draft.add(
        sheet,
        Facts([block for block in (row, turn, row_name) if block]),
        Text(_reason(draft, valid, by_distance, nearest, name), "status"),
        *draft.section("trace_squares", squares),
        Table([*ids, squares, totals, lengths]),
        *draft.section("trace_inputs"),
        Table([echo(row, when=[valid]), echo(turn, when=[valid]), point]),
        Table([*clusters.headings(), centroids]),
        Facts([valid, went, name, by_distance, nearest]),
        *draft.section("trace_path"),
        Table([echo(history.numbers), path]),
    )
    sheet.highlights.append(Highlight([squares, lengths], f'AND({ids[0]}={went},{went}<>"")', "marked"))


def _reason(draft: Draft, valid: Block, by_distance: Block, nearest: Block, name: Block) -> Block:
    tie = "trace_tie_stays" if draft.plan.method == "sequential" else "trace_tie"
    start, tied, alone = (draft.sentence(key, name=name) for key in ("trace_start", tie, "trace_nearest"))
    reason = f"IF({by_distance}=0,{start[0]},IF({nearest}>1,{tied[0]},{alone[0]}))"
    formula = f"IF({valid}<>1,{draft.text('trace_invalid')},{reason})"
    value = (start if by_distance.value == 0 else tied if nearest.value > 1 else alone)[1]
    return calc("status", (), formula, value if valid.value else draft.say("live.trace_invalid"))
