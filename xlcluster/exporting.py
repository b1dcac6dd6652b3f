"""The source's rows as CSV, with their clusters."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from xlcluster.files import check_target, replacing
from xlcluster.language import Language
from xlcluster.table import SourceColumn, Table

_FORMULA_STARTS = tuple("=+-@\t\r")


def export_csv(
    path: Path,
    table: Table,
    added: Mapping[str, Sequence[object]],
    say: Language,
    *,
    force: bool,
    sources: Iterable[Path],
) -> Path:
    """Every row and column of the source, then the added columns, which have a cell for each row of `table.values`.

    The separator and the decimal mark are those that a spreadsheet in that language expects.
    """
    check_target(path, force, (".csv",), sources=sources)
    columns = table.source_columns()
    headings = [column.heading for column in columns]
    cells = [_spelled(column, say) for column in columns]
    positions = table.positions().tolist()
    for heading, values in added.items():
        headings.append(unused_heading(heading, headings))
        cells.append([""] * len(cells[0]))
        for position, value in zip(positions, values, strict=True):
            cells[-1][position] = as_plain_text(value) if isinstance(value, str) else _number(value, say)
    with replacing(path, force) as file:
        # Without the byte order mark, Excel would garble accents.
        text = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
        writer = csv.writer(text, delimiter=say("formulas.separator"))
        writer.writerow(map(as_plain_text, headings))
        writer.writerows(zip(*cells, strict=True))
        text.detach()
    return path


def cluster_columns(labels: Sequence[int], names: Sequence[str], say: Language) -> dict[str, Sequence[object]]:
    """Each row's cluster and its name, as `export_csv` takes them. A label of 0 leaves both empty."""
    return {
        say("terminal.exported_cluster"): [label or "" for label in labels],
        say("terminal.exported_name"): [names[label - 1] if label else "" for label in labels],
    }


def as_plain_text(text: str) -> str:
    """A spreadsheet would run text such as =1+1 as a formula, unless an apostrophe goes first."""
    return f"'{text}" if len(text) > 1 and text.startswith(_FORMULA_STARTS) else text


def unused_heading(heading: str, taken: Sequence[str]) -> str:
    known = {name.lower() for name in taken}
    copies = (f"{heading}_{number}" for number in range(2, len(taken) + 3))
    return next(name for name in (heading, *copies) if name.lower() not in known)


def _spelled(column: SourceColumn, say: Language) -> list[str]:
    if column.numbers is None or column.digits:
        return list(map(as_plain_text, column.texts))
    pairs = zip(column.numbers.tolist(), column.texts, strict=True)
    return [_as_written(number, text, say) if number == number else as_plain_text(text) for number, text in pairs]


def _as_written(number: float, text: str, say: Language) -> str:
    """12% was read as 12, so without its sign a spreadsheet would take it for a hundred times as much."""
    return _number(number, say) + ("%" if "%" in text else "")


def _number(value: object, say: Language) -> str:
    return str(value).removesuffix(".0").replace(".", say.template("formulas.decimal_mark"))
