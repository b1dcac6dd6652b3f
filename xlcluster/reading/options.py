"""What the user may say about a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xlcluster.language import InputError

MISSING_POLICIES = ("drop", "mean", "error")
DECIMAL_MARKS = {".": ".", "point": ".", "dot": ".", "ponto": "."}
DECIMAL_MARKS |= {",": ",", "comma": ",", "vírgula": ",", "virgula": ","}


@dataclass(frozen=True)
class ReadOptions:
    columns: Sequence[str] | str | None = None  # a str is the command line's "A,B"
    name_column: str | None = None
    class_column: str | None = None
    start_column: str | None = None
    sheet: str | None = None
    range: str | None = None
    missing: str = "drop"
    encoding: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        if self.missing not in MISSING_POLICIES:
            raise InputError("reading.bad_missing", value=self.missing, choices=MISSING_POLICIES)
        if self.decimal is not None and self.decimal_mark is None:
            raise InputError("reading.bad_decimal", value=self.decimal)

    @property
    def decimal_mark(self) -> str | None:
        return DECIMAL_MARKS.get(str(self.decimal).strip().lower())
