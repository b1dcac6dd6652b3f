"""Formulas as the reader's own spreadsheet shows them. Files always store the English form."""

from __future__ import annotations

import re

from xlcluster.grid.addresses import address, formulas, runs
from xlcluster.grid.book import Book
from xlcluster.language import Language, phrases

LONGEST_PRINTED = 260
_TOKEN = re.compile(r"""("[^"]*"|'[^']*')|(?:_xlfn\.)?([A-Z][A-Z0-9]*)(?=\()|(,)|(?<=\d)\.(?=\d)""")


def function_names(language: Language) -> dict[str, str]:
    known = phrases(language.code, "formulas")
    return {key.removeprefix("functions."): name for key, name in known.items() if key.startswith("functions.")}


def translate(formula: str, language: Language) -> str:
    def spell(token: re.Match[str]) -> str:
        quoted, function, comma = token.groups()
        if function:
            return language(f"formulas.functions.{function}")
        return quoted or language("formulas.separator" if comma else "formulas.decimal_mark")

    return _TOKEN.sub(spell, formula)


def print_formulas(book: Book) -> None:
    """Fill in the printed formulas, once every block that they name has its place."""
    for cell, block in book.printed:
        place = book.places[block.serial]
        # Where the template changes on the way down, the first rows only copy a starting state.
        top = runs(block)[-1].start
        row, column, formula = next(found for found in formulas(book.places, block) if found[0] >= top)
        words = f"{address(place.row + row, place.column + column)}:  ={translate(formula, book.language)}"
        cell.values[0, 0] = words if len(words) <= LONGEST_PRINTED else words[: LONGEST_PRINTED - 1] + "…"
