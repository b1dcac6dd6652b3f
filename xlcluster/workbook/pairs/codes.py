"""The codes sheet. The data keeps the user's words, and formulas turn them into numbers that a distance can read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlcluster.grid.blocks import Axis, Block, ByColumn, as_text, calc, constant
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Item, Panel
from xlcluster.limits import MAX_WEIGHT
from xlcluster.measures.distances.categories import Gower, GowerCells
from xlcluster.reference.pairs import Pairs, comparable_cells
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.inputs.data import Data

_SHORT_TABLE = 15  # rows
_UNKNOWN = -1


def add_answer_codes(draft: Draft, data: Data, pairs: Pairs) -> Block:
    """1 for yes and 0 for no."""
    cells = data.cells
    yes, no = (
        draft.given(
            f"input_{key}", f"words_for_{key}", (None, Axis("word", len(draft.inputs[f"input_{key}"]))), "", "name"
        )
        for key in ("yes", "no")
    )
    is_yes, is_no = (f"SUMPRODUCT(({words}={_comparable(cells)})*1)>0" for words in (yes, no))
    formula = f"IF({is_yes},1,IF({is_no},0,{_UNKNOWN}))"
    codes = calc("code", cells.axes, formula, pairs.points.array, "count", meaning="code")
    draft.checks.require("inputs", "no_gaps", f"COUNTA({cells})=ROWS({cells})*COLUMNS({cells})")
    draft.checks.require("inputs", "yes_or_no", f"MIN({codes})>=0")

    explanation: list[Item] = [draft.section("answer_codes"), Columns([yes]), Columns([no])]
    page = _place(draft, data, explanation, Columns([codes]))
    page.highlights.append(Highlight([codes], f"{codes}<0", "bad"))
    data.page.highlights.append(Highlight([cells], f'{cells}=""', "bad"))
    return codes


def add_mixed_codes(draft: Draft, data: Data, pairs: Pairs, gower: Gower) -> tuple[Block, Gower, list[Item]]:
    """Returns the codes, the distance with the cells that its formula reads, and its part of the settings sheet."""
    cells = data.cells
    variable = data.variable
    worded = draft.settings.worded
    is_category = constant("is_category", (variable,), gower.is_category, "count")
    numbers = draft.inputs.numbers("input_data")

    def for_numbers(title: str, formula: str, figures: np.ndarray) -> Block:
        values = np.where(gower.is_category, np.nan, figures)
        return calc(title, (variable,), f'IF({is_category}=1,"",{formula})', values, "plain")

    low = for_numbers("lowest", f"MIN({cells})", numbers.min(axis=0))
    ranges = np.ptp(numbers, axis=0)
    spread = for_numbers("spread", f"IF(MAX({cells})>{low},MAX({cells})-{low},1)", np.where(ranges > 0, ranges, 1))
    weights = draft.given("input_weights", "variable_weight", (variable,), 1.0)
    shares = calc("weight_share", (variable,), f"{weights}/SUM({weights[:]})", gower.shares, "ratio")

    words = _comparable_words(draft, data)
    formulas = [f"({cells}-{low})/{spread}"] * variable.size
    for place, index in enumerate(worded):
        assert words
        formulas[index] = f"SUMPRODUCT(MATCH(1,({words[:, place]}={words[..., place]})*1,0))"
    codes = calc("code", cells.axes, ByColumn(formulas), pairs.points.array, "ratio", meaning="code")
    _check_mixed(draft, data, is_category, words, weights)

    across = (None, variable)
    rows = [
        calc("number_share", across, f"{shares}*(1-{is_category})", gower.shares * (1 - gower.is_category), "ratio"),
        calc("category_share", across, f"{shares}*{is_category}", gower.shares * gower.is_category, "ratio"),
    ]
    explanation: list[Item] = [
        draft.section("mixed_codes"),
        Columns([data.variable_names(), is_category, low, spread, shares]),
    ]
    headings = variable_headings(data, worded, *filter(None, [words]))
    _place(draft, data, explanation, Columns([codes, words], headings=headings, above=[{codes: row} for row in rows]))
    read = GowerCells(
        is_category=is_category,
        shares=shares,
        each_share=[shares[index] for index in range(variable.size)],
        number_shares=rows[0],
        category_shares=rows[1],
    )
    settings: list[Item] = [draft.section("gower_weights"), Columns([data.variable_names(), weights])]
    return codes, replace(gower, cells=read), settings


def variable_headings(data: Data, indices: Sequence[int], *blocks: Block) -> dict[Block, Block]:
    """For blocks that have a column for only those variables."""
    formulas = ByColumn([f'{data.labels[index]}&""' for index in indices])
    names = as_text(data.labels.array)[list(indices)]
    return {
        block: calc("variable", (None, block.columns), formulas, names, "header") for block in blocks if block.columns
    }


def _comparable(cell: object) -> str:
    return f"LOWER(TRIM({cell}))"


def _comparable_words(draft: Draft, data: Data) -> Block | None:
    """The categories alone, without capitals or stray spaces."""
    worded = list(draft.settings.worded)
    if not worded:
        return None
    category = Axis("category", len(worded))
    formulas = ByColumn([_comparable(data.cells[..., index]) for index in worded])
    return calc("comparable_word", (data.point, category), formulas, comparable_cells(draft.inputs)[:, worded])


def _check_mixed(draft: Draft, data: Data, is_category: Block, words: Block | None, weights: Block) -> None:
    cells = data.cells
    checks = draft.checks
    formula = f"IF({is_category}=1,0,COUNTA({cells})-COUNT({cells}))"
    texts = calc("texts_among_numbers", (data.variable,), formula, 0)
    checks.extra += [*draft.section("texts_among_numbers"), Columns([data.variable_names(), texts])]
    checks.require("inputs", "no_text", f"SUM({texts})=0")
    has_no_blank_word = f',SUMPRODUCT(({words}="")*1)=0' if words else ""
    checks.require("inputs", "no_gaps", f"AND(COUNTA({cells})=ROWS({cells})*COLUMNS({cells}){has_no_blank_word})")
    are_numbers = f"COUNT({weights})=ROWS({weights})"
    are_within = f"MIN({weights})>=0,MAX({weights})>0,MAX({weights})<={MAX_WEIGHT:.0E}"
    checks.require("inputs", "shares", f"AND({are_numbers},{are_within})")
    is_text_among_numbers = f"AND(NOT(ISNUMBER({cells})),2*COUNT({cells[:, ...]})>ROWS({cells[:, ...]}))"
    data.page.highlights.append(Highlight([cells], f'OR(TRIM({cells})="",{is_text_among_numbers})', "bad"))


def _place(draft: Draft, data: Data, explanation: list[Item], table: Columns) -> Page:
    headings = data.row_headings()
    table.blocks = [*headings, *table.blocks]
    page = draft.page("codes", "preparing")
    if data.point.size <= _SHORT_TABLE or draft.settings.lesson:
        page.add(explanation, table)
    else:
        table.freeze = len(headings)
        page.add_band(Panel([table]), Panel(explanation, 7))
    return page
