"""An example as a file and a filled form, so that it can be changed like any table of the user's."""

from __future__ import annotations

import csv
import io
from dataclasses import dataclass, replace
from functools import cache

from xlcluster.examples.catalogue import EXAMPLES, example
from xlcluster.language import Language
from xlcluster.page.request import Request, Values
from xlcluster.table import Table


@dataclass(frozen=True, kw_only=True)
class FilledIn:
    method: str
    values: Values
    content: bytes  # of a CSV file


@cache
def filled_in(name: str, lang: str) -> FilledIn:
    chosen = EXAMPLES[name]
    result = example(name, lang)
    values: dict[str, object] = {"scale": chosen.scale, "lesson": chosen.lesson, **chosen.options}
    if result.source_files:
        content = result.source_files[0].read_bytes()
    else:
        start_column = chosen.method.options(result.table, **chosen.options).start_column
        content, roles = _as_csv(result.table, start_column or "", Language(lang))
        values |= roles
    typed = {option: value if isinstance(value, bool) else str(value) for option, value in values.items()}
    return FilledIn(method=chosen.method.name, values=typed, content=content)


def is_untouched_example(request: Request) -> bool:
    """Then its workbook is the example's own, with the lesson's words and the credit for its data."""
    if not request.example:
        return False
    filled = filled_in(request.example, request.lang)
    return request.command() == replace(request, method=filled.method, values=filled.values).command()


def _as_csv(table: Table, start_heading: str, say: Language) -> tuple[bytes, dict[str, str]]:
    """The file, and the options that give its columns of text their roles."""
    columns: dict[str, list[str]] = {}
    roles = {}
    if table.names:
        roles["name_column"] = table.names.heading or say("blocks.name")
        columns[roles["name_column"]] = list(table.names.cells)
    for variable, cells in zip(table.variables, table.cells().T.tolist(), strict=True):
        columns[variable] = [cell if isinstance(cell, str) else say.number(cell, 15) for cell in cells]
    if table.classes:
        roles["class_column"] = table.classes.heading or say("blocks.class")
        columns[roles["class_column"]] = list(table.classes.cells)
    if table.start:
        columns[start_heading] = list(table.start.cells)
    text = io.StringIO()
    csv.writer(text, delimiter=say("formulas.separator")).writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue().encode("utf-8-sig"), roles
