"""The results sheet: one table with every original column and each row's cluster.

Each of its rows looks its cells up by the row number in its first column. So it can be filtered and sorted.
"""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, Selection, as_text, calc, numbering
from xlcluster.grid.items import Columns, Gap
from xlcluster.limits import MAX_CARRIED_CELLS
from xlcluster.plan import SourcePlace
from xlcluster.table import Holds
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.data import Data


def add_handover(
    draft: Draft, data: Data, members: Membership, *, to_centre: Block, far_limit: Block, silhouettes: Block | None
) -> Block:
    """The columns given are in the order of the data. Returns the flags of the far rows, in this sheet's order."""
    keys = numbering("row", data.point)
    keys.kind = "keys"
    rows = data.row_numbers
    same_sums = ",".join(f"{function}({keys})={function}({rows})" for function in ("COUNT", "SUM", "SUMSQ"))
    draft.checks.require("results", "results_in_order", f"AND({same_sums})")

    places = draft.plan.order or _as_on_data(draft, data)
    is_whole = data.point.size * len(places) <= MAX_CARRIED_CELLS
    headings = {}
    for place in places:
        if (is_whole or place.name == "input_names") and (found := _original_column(data, place, keys)):
            headings[found[0]] = found[1]

    def looked_up(source: Block) -> Block:
        return calc(source.title, source.axes, f"INDEX({source[:]},{keys})", source.values, source.look)

    labels = looked_up(members.labels)
    distances = looked_up(to_centre)
    formula = f'IF({distances}="","",IF({distances}>{far_limit},1,0))'
    values = np.where(np.isnan(distances.values), np.nan, distances.values > far_limit.value)
    is_far = calc("is_far", distances.axes, formula, values, "count")
    scores = silhouettes and looked_up(silhouettes)
    columns = [keys, *headings, labels, cluster_names(members, labels), distances, is_far, scores]
    page = draft.page(
        "results", "answer", note=draft.say("sheets.results.sortable" if is_whole else "sheets.results.short")
    )
    page.add(Gap(), Columns(columns, heading_rows=1, freeze=1, filtered=True, headings=headings))
    return is_far


def cluster_names(members: Membership, labels: Block) -> Block:
    known = members.clusters.names
    names = np.where(labels.integers > 0, as_text(known.array)[labels.integers - 1], "")
    return calc("cluster_name", labels.axes, f'IF({labels}="","",INDEX({known},{labels})&"")', names, width=16)


def _as_on_data(draft: Draft, data: Data) -> list[SourcePlace]:
    count = 0 if draft.settings.holds == Holds.DISTANCES else data.variable.size
    variables = [SourcePlace("input_data", index) for index in range(count)]
    return [SourcePlace("input_names"), SourcePlace("input_classes"), *variables]


def _original_column(data: Data, place: SourcePlace, keys: Block) -> tuple[Block, Block] | None:
    """The column and its heading, if the data sheet has them."""
    source = next((block for block in data.table.blocks if block and block.name == place.name), None)
    if source is None:
        return None
    heading = data.table.headings[source]
    cells: Selection = source[:, place.column]
    values = source.values[:, place.column]
    formula = f"INDEX({cells},{keys})"
    is_data = source is data.cells
    is_text = values.dtype == object and not (is_data and all(isinstance(cell, float) for cell in values))
    values = values if is_text else values.astype(float)
    if is_text or data.row_used or np.isnan(values).any():
        # A bare reference to an empty cell would show 0.
        formula = f'IF({formula}="","",{formula})'
    column = calc(
        "original_column",
        (data.point,),
        formula,
        as_text(values) if is_text and not is_data else values,
        "text" if is_text else "plain",
        digits=source.digits,
    )
    title = heading[place.column] if heading.columns else heading
    words = as_text(heading.values)[0, place.column]
    return column, calc("original_column", (), f'{title}&""', words, "header")
