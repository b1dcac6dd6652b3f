"""New rows with their clusters."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from xlcluster.format.inputs import Inputs
from xlcluster.language import InputError, Language, Message, some
from xlcluster.measures.arrays import Floats, Integers
from xlcluster.measures.units import in_other_units
from xlcluster.methods.options import flag
from xlcluster.methods.scoring import LAYOUT_OPTIONS, MEANING_OPTIONS, READING_OPTIONS
from xlcluster.methods.scoring.model import Model, coded, filled
from xlcluster.methods.starts import range_in_words
from xlcluster.reading import RecordedOptions
from xlcluster.reading.new_rows import ABSENT_COLUMNS, NewRows, Wanted, read_new_rows

_FEWEST_ROWS_FOR_UNITS = 5


class Fault(NamedTuple):
    """Why a row cannot be scored."""

    kind: str  # its key in assigning.toml
    columns: tuple[str, ...]

    @property
    def message(self) -> Message:
        return Message(f"assigning.faults.{self.kind}", columns=some(self.columns))


@dataclass(frozen=True, kw_only=True)
class Scored:
    model: Model
    rows: NewRows
    fills_gaps: bool
    labels: Integers  # 0 for a row that cannot be scored
    faults: dict[int, Fault]  # by the row's number in the source
    notes: list[Message]


def score(model: Model, data: object, given: Mapping[str, Any]) -> Scored:
    """`given` has the reading options that the user gave for this table."""
    if unknown := sorted(given.keys() - set(READING_OPTIONS)):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    rows, options, inherited = _read(model, data, {name: value for name, value in given.items() if _is_set(value)})
    notes = [*rows.table.notes]
    if inherited:
        notes.append(Message("assigning.read_alike", options=inherited))

    values = rows.table.values.copy()
    fills_gaps = options.missing == "mean" and model.settings.has_means
    if fills_gaps:
        values = filled(values, rows.is_unreadable, model.known.mean(axis=0))
        if count := int(np.isnan(rows.table.values).sum() - np.isnan(values).sum()):
            notes.append(Message("assigning.filled", count=count))
    for variable, codes in model.codes.items():
        words = Inputs(words=np.array(rows.words[variable], dtype=object)).texts("words")
        values[:, variable] = coded(words, codes, model.settings.holds)
    labels = model.rule.labels(values)

    unscored = np.flatnonzero(labels == 0).tolist()
    faults = {rows.table.source_rows[row]: _fault(model, rows, values[row], row) for row in unscored}
    if faults and options.missing == "error":
        row, fault = next(iter(faults.items()))
        raise InputError("assigning.unscored_row", row=row, fault=fault.message)
    notes += _doubts_on_units(model, values[labels > 0])
    return Scored(model=model, rows=rows, fills_gaps=fills_gaps, labels=labels, faults=faults, notes=notes)


def _is_set(value: object) -> bool:
    return value is not None and value is not False


def _read(model: Model, data: object, given: dict[str, Any]) -> tuple[NewRows, RecordedOptions, list[str]]:
    """The rows, the options that read them, and which of those came from the workbook."""
    settings = model.settings
    has_others = settings.named_rows or settings.classes or settings.others or "columns" in settings.reading
    wanted = Wanted(variables=model.variables, worded=model.codes.keys(), stood_alone=not has_others)
    errors: list[InputError] = []
    for inherited in _readings(model, data):
        options = RecordedOptions(**inherited | given, holds=settings.holds)
        try:
            rows = read_new_rows(data, wanted, options, Language(settings.language))
        except InputError as error:
            errors.append(error)
        else:
            return rows, options, [flag(name) for name in inherited if name not in given]
    # A reading that got as far as the headings has more to say than one that did not.
    raise next((error for error in reversed(errors) if error.message.key == ABSENT_COLUMNS), errors[-1])


def _readings(model: Model, data: object) -> Iterator[dict[str, Any]]:
    """The workbook's own options, and then fewer of them."""
    try:
        recorded = dict(json.loads(model.settings.reading))
    except (TypeError, ValueError):
        recorded = {}
    # Format 1 recorded only this.
    meaning = {"missing": "mean"} if model.settings.fills_gaps else {}
    meaning |= {name: recorded[name] for name in MEANING_OPTIONS if name in recorded}
    layout = {name: recorded[name] for name in LAYOUT_OPTIONS if name in recorded}
    if layout and isinstance(data, str | os.PathLike):
        if data == "-":  # standard input cannot be read twice
            yield meaning | layout
            return
        if "encoding" in layout:  # an older encoding would garble UTF-8 without complaint
            yield meaning | layout | {"encoding": "utf-8-sig"}
        yield meaning | layout
    yield meaning


def _fault(model: Model, rows: NewRows, values: Floats, row: int) -> Fault:
    is_gap = np.isnan(values)
    is_unknown = np.array([at in rows.words and rows.words[at][row] is not None for at in range(len(values))]) & is_gap
    kinds = {
        "unreadable": rows.is_unreadable[row],
        "unknown_answer": is_unknown,
        "gap": is_gap,
        "no_log": np.isnan(model.rule.scaled(values)),
    }
    for kind, is_at_fault in kinds.items():
        if is_at_fault.any():
            return Fault(kind, tuple(compress(rows.table.variables, is_at_fault)))
    return Fault("no_distance", ())


def _doubts_on_units(model: Model, values: Floats) -> list[Message]:
    """Their quartiles stand for the new rows, so that a few outliers neither raise this nor hide it."""
    amounts = [at for at in range(len(model.variables)) if at not in model.codes]
    if len(values) < _FEWEST_ROWS_FOR_UNITS or not amounts:
        return []
    quartiles = np.quantile(values[:, amounts], [0.25, 0.75], axis=0)
    return [
        Message(
            "assigning.other_units",
            column=model.variables[at],
            given=range_in_words(values[:, at]),
            data=range_in_words(model.known[:, at]),
        )
        for at in compress(amounts, in_other_units(quartiles, model.known[:, amounts]))
    ][:1]
