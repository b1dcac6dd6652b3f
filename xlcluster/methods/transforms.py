"""The `--log` and `--weights` options."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

import numpy as np

from xlcluster.language import InputError
from xlcluster.limits import MAX_WEIGHT
from xlcluster.measures.arrays import Booleans, Floats
from xlcluster.reading import find_variables
from xlcluster.table import Table

_ALL = ("all", "todas")
# A name, which may hold commas, then = and a number, which may have a decimal comma.
_WEIGHT = re.compile(r"\s*(.+?)\s*=\s*([^,;=]*?(?:,\d+(?=\s*(?:[,;]|$)))?)\s*(?:[,;]|$)")


def logged_variables(table: Table, wanted: object) -> Booleans:
    """Which variables take ln(1 + x)."""
    logs = np.zeros(len(table.variables), dtype=bool)
    if wanted is None:
        return logs
    if isinstance(wanted, str) and wanted.strip().lower() in _ALL and wanted not in table.variables:
        logs[:] = True
    else:
        logs[find_variables(table, _listed(wanted), "--log")] = True
    for row, variable in np.argwhere((table.values <= -1) & logs)[:1].tolist():
        value = float(table.values[row, variable])
        raise InputError("errors.no_log", column=table.variables[variable], row=table.source_rows[row], value=value)
    return logs


def variable_weights(table: Table, wanted: object) -> Floats:
    """1 for each variable that is not named."""
    weights = np.ones(len(table.variables))
    for name, weight in _pairs(wanted):
        if isinstance(weight, bool) or not (isinstance(weight, Real) and 0 <= float(weight) <= MAX_WEIGHT):
            raise InputError("errors.bad_weight", name=name, value=weight, limit=MAX_WEIGHT)
        weights[find_variables(table, name if isinstance(wanted, str) else [name], "--weights")] = weight
    if not weights.any():
        raise InputError("errors.no_weight")
    return weights


def _listed(wanted: object) -> str | Sequence[object]:
    if isinstance(wanted, str):
        return wanted
    return list(wanted) if isinstance(wanted, Iterable) else [wanted]


def _pairs(wanted: object) -> list[tuple[str, object]]:
    if wanted is None:
        return []
    if isinstance(wanted, Mapping):
        return [(str(name), weight) for name, weight in wanted.items()]
    if not isinstance(wanted, str) or _WEIGHT.sub("", wanted).strip() or not wanted.strip():
        raise InputError("errors.bad_weights", value=wanted)
    return [(name, _number(text)) for name, text in _WEIGHT.findall(wanted)]


def _number(text: str) -> object:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return f"“{text}”"
