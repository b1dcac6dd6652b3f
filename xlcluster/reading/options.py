"""What the user may say about a table."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.reading.cells.addresses import parse_bounds
from xlcluster.reading.cells.wording import quoted
from xlcluster.table import Holds

MISSING_POLICIES = ("drop", "zero", "mean", "error")
DECIMAL_MARKS = {".": ".", "point": ".", "dot": ".", "ponto": "."}
DECIMAL_MARKS |= {",": ",", "comma": ",", "vírgula": ",", "virgula": ","}


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Every field is an option of the command line and of the Python API. A list may be one text: "A,B"."""

    columns: Sequence[str | int] | str | None = None
    exclude: Sequence[str | int] | str | None = None
    describe_by: Sequence[str | int] | str | None = None
    name_column: str | int | None = None
    class_column: str | int | None = None
    sheet: str | int | None = None
    range: str | None = None
    header_rows: int | None = None
    transpose: bool = False
    levels: Sequence[str] | str | None = None
    missing: str | None = None  # unless it is given, the file's own totals may prove that gaps are zeros
    missing_code: Sequence[str | float] | str | float | None = None
    encoding: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        """Refuses what cannot be meant, and turns NumPy's and pandas' types into Python's."""
        for fields, convert in (
            (("columns", "levels"), _ordered_list),
            (("exclude", "describe_by", "missing_code"), _list),
            (("name_column", "class_column", "sheet"), _name),
            (("range", "missing", "encoding", "decimal"), _text),
            (("header_rows",), _count),
            (("transpose",), _switch),
        ):
            for field in fields:
                if (value := getattr(self, field)) is not None:
                    object.__setattr__(self, field, convert(field, value))
        if self.missing is not None and self.missing not in MISSING_POLICIES:
            raise InputError("reading.bad_missing", value=self.missing, choices=MISSING_POLICIES)
        if self.decimal is not None and self.decimal_mark is None:
            raise InputError("reading.bad_decimal", value=self.decimal)
        parse_bounds(self.range)

    @property
    def accepts(self) -> tuple[Holds, ...]:
        """What the cells may be, for the method that they are read for."""
        return (Holds.NUMBERS,)

    @property
    def named_categories(self) -> Sequence[str | int] | str | None:
        """Columns that are categories whatever they look like, for a method that takes any."""
        return None

    @property
    def decimal_mark(self) -> str | None:
        return DECIMAL_MARKS.get(str(self.decimal).strip().lower())


@dataclass(frozen=True, kw_only=True)
class RecordedOptions(ReadOptions):
    """For reading a table as a workbook's source was read."""

    holds: str = Holds.NUMBERS
    categories: Sequence[str | int] | str | None = None

    @property
    def accepts(self) -> tuple[Holds, ...]:
        return (Holds(self.holds),)

    @property
    def named_categories(self) -> Sequence[str | int] | str | None:
        return self.categories


def listed_columns(field: str, value: object) -> str | tuple[str | int, ...] | None:
    """For a method's own option that names columns."""
    return None if value is None else _list(field, value)


def _wrong_type(field: str, value: object, wanted: str) -> InputError:
    option = "--" + field.replace("_", "-")
    return InputError("reading.bad_option", option=option, value=quoted(value), wanted=Message(wanted))


def _text(field: str, value: object) -> str:
    if not isinstance(value, str):
        raise _wrong_type(field, value, "reading.wanted.text")
    return str(value)


def _name(field: str, value: object) -> str | int:
    """A DataFrame's columns may be labelled with numbers or dates."""
    if isinstance(value, bool) or not isinstance(value, str | Real | datetime.date):
        raise _wrong_type(field, value, "reading.wanted.name")
    return int(value) if isinstance(value, Integral) else str(value)


def _list(field: str, value: object) -> str | tuple[str | int, ...]:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping | bytes):
        raise _wrong_type(field, value, "reading.wanted.list")
    if isinstance(value, np.ndarray):
        value = value.tolist()
    items = value if isinstance(value, Iterable) else [value]
    return tuple(_name(field, item) for item in items)


def _ordered_list(field: str, value: object) -> str | tuple[str | int, ...]:
    if isinstance(value, set | frozenset):
        raise _wrong_type(field, value, "reading.wanted.list")
    return _list(field, value)


def _count(field: str, value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 0:
        raise _wrong_type(field, value, "reading.wanted.count")
    return int(value)


def _switch(field: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise _wrong_type(field, value, "reading.wanted.switch")
    return bool(value)
