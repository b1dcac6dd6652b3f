"""A column of categories against the clusters. The list of categories follows the data."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, as_text, calc, define
from xlcluster.measures import agreement
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class CrossTable:
    first_rows: Block
    listed: Block  # the categories, in the order of their first rows
    counts: Block  # clusters by categories
    with_category: str  # the formula that counts the rows that have one


def cross_table(space: Space, members: Membership, column: Block, cluster: Axis, room: int) -> CrossTable:
    """For the clusters along `cluster`, and so many categories. A spare one has no name, and counts of 0."""
    kind = Axis("class", room)
    own = as_text(column.array)[space.reference.rows].tolist()
    first_rows, listed = _category_list(space, column, kind, own)
    kind.labels = listed
    values = agreement.cross_table(members.array, own, cluster.size, room)
    # COUNTIFS would read * ? < > in a category's name as a pattern.
    count = f'SUMPRODUCT(({members.final}={members.clusters.numbers[cluster]})*({column}&""={listed}))'
    counts = calc(
        "rows_of_class",
        (cluster, kind),
        f'IF({listed}="",0,{count})',
        values,
        "count",
        when=[members.shown[cluster]],
        otherwise="0",
    )
    with_category = f"SUMPRODUCT({_has_category(space, column)}*1)"
    return CrossTable(first_rows=first_rows, listed=listed, counts=counts, with_category=with_category)


def _has_category(space: Space, column: Block) -> str:
    is_filled = f'({column[:]}&""<>"")'
    return f"{is_filled}*{space.data.row_used[:]}" if space.data.row_used else is_filled


def _category_list(space: Space, column: Block, kind: Axis, own: list[str]) -> tuple[Block, Block]:
    """Each is that of the first row whose category is not listed yet. A spare place has row 0."""
    names = agreement.class_list(own)[: kind.size]
    spare = kind.size - len(names)
    rows = [space.reference.rows[own.index(name)] + 1 for name in names]
    first_rows = calc("first_of_class", (kind,), "", rows + [0] * spare)
    formula = f'IF({first_rows}=0,"",INDEX({column},{first_rows})&"")'
    listed = calc(column.title, (kind,), formula, np.array(names + [""] * spare, dtype=object))

    formulas = []
    for place in range(kind.size):
        is_new = "*".join([_has_category(space, column), *(f'({column}&""<>{listed[at]})' for at in range(place))])
        first = f"IFERROR(SUMPRODUCT(MATCH(1,{is_new}*1,0)),0)"
        formulas.append(f"IF({first_rows[place - 1]}=0,0,{first})" if place else first)
    define(first_rows, formulas)
    return first_rows, listed
