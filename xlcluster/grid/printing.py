"""Formulas as the reader's own spreadsheet shows them. Files always store the English form."""

from __future__ import annotations

import re

from xlcluster.grid.book import Book
from xlcluster.grid.resolving import resolve
from xlcluster.language import Language, phrases
from xlcluster.notation.addresses import address, sheet_prefix
from xlcluster.notation.formulas import TOKEN, function_name

LONGEST_PRINTED = 260


def function_names(language: Language) -> dict[str, str]:
    known = phrases(language.code, "formulas")
    return {key.removeprefix("functions."): name for key, name in known.items() if key.startswith("functions.")}


def translate(formula: str, language: Language) -> str:
    def respell(token: re.Match[str]) -> str:
        if token["function"]:
            return language(f"formulas.functions.{function_name(token)}")
        if token["number"]:
            return token["number"].replace(".", language("formulas.decimal_mark"))
        return language("formulas.separator") if token["comma"] else token[0]

    return TOKEN.sub(respell, formula)


def print_formulas(book: Book) -> None:
    """Fill in the printed formulas, once every block that they name has its place."""
    for cell, block in book.printed:
        place = book.places[block.serial]
        # Where the template changes on the way down, the first rows only copy a starting state.
        rows, columns, template = max(block.stretches(), key=lambda stretch: stretch.rows.start)
        # A matrix of pairs starts with a row against itself, which teaches nothing and may be an empty cell.
        is_of_pairs = block.rows and block.columns and block.rows.name == block.columns.name
        row = rows[1] if is_of_pairs and len(rows) > 1 and rows.start == columns.start else rows.start
        formula = translate(resolve(book.places, template, block).at(row, columns.start), book.language)
        elsewhere = "" if place.sheet == book.places[cell.serial].sheet else sheet_prefix(place.sheet)
        words = f"{elsewhere}{address(place.row + row, place.column + columns.start)}: ={formula}"
        cell.values[0, 0] = words if len(words) <= LONGEST_PRINTED else words[: LONGEST_PRINTED - 1] + "…"
