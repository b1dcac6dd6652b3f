"""The distance between two rows that the reader picks, worked out variable by variable."""

from __future__ import annotations

from xlcluster.grid.blocks import Block, as_text, calc
from xlcluster.grid.items import Columns, Facts, Footer, Item, Printed
from xlcluster.language import Message
from xlcluster.measures.distances.base import Side
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import counts_up_to
from xlcluster.workbook.pairs.cells import PairCells


def one_pair(draft: Draft, pairs: PairCells) -> list[Item]:
    """Nothing for distances that are given. No result depends on it."""
    if pairs.is_given:
        return []
    space = pairs.space
    data = space.data
    rows = [draft.given(f"input_pair_{side}", f"pair_{side}", (), at, "count") for at, side in enumerate("ab", 1)]
    formula = "*".join(counts_up_to(row, f"ROWS({data.row_numbers})") for row in rows)
    valid = calc("pair_valid", (), formula, 1, when=[draft.checks.ready], otherwise="0")
    headings: dict[Block, Block] = {}

    def values_of(row: Block, title: str, source: Block, look: str) -> Block:
        values = source.values[int(row.value) - 1]
        block = calc(title, (data.variable,), f"INDEX({source},{row})", values, look, when=[valid])
        labels = data.names or data.row_numbers
        name = as_text(labels.array)[[int(row.value) - 1]]
        headings[block] = calc("name", (), f'INDEX({labels},{row})&""', name, "header", when=[valid])
        return block

    has_words = not draft.settings.has_means
    written = [values_of(row, "as_written", data.cells, "plain") for row in rows if has_words]
    title = "code" if has_words else space.title("pair_value")
    x, y = (values_of(row, title, space.points, space.points.look) for row in rows)
    terms = pairs.distance.terms(*(Side(side, side[:], side.array) for side in (x, y)))

    columns = []
    totals = {}
    for key, term in terms.items():
        column = calc(Message(f"blocks.terms.{key}"), (data.variable,), term.formula, term.values, when=[valid])
        columns.append(column)
        if term.gathered_by:
            figure = term.values.max() if term.gathered_by == "MAX" else term.values.sum()
            totals[key] = calc(column.title, (), f"{term.gathered_by}({column})", figure, column.look, when=[valid])
    (found,) = pairs.distance.between(x.values.T, y.values.T)
    distance = calc("distance", (), pairs.distance.from_totals(totals), found, when=[valid], meaning="pair_distance")
    table = Columns(
        [data.variable_names(), *written, x, y, *columns],
        headings=headings,
        below=[
            Footer(
                draft.say(f"blocks.gathered.{list(terms.values())[-1].gathered_by}"),
                {column: totals[key] for key, column in zip(terms, columns, strict=True) if key in totals},
            )
        ],
    )
    printed = Printed(columns[-1] if len(totals) == 1 else distance)
    return [draft.section("one_pair"), Facts([*rows, valid], 2), table, printed, Facts([distance], 2)]
