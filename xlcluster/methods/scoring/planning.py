"""Planning the workbook that scores new rows by formula."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.exporting import unused_heading
from xlcluster.format.inputs import Inputs
from xlcluster.language import InputError, Language, Message
from xlcluster.limits import MAX_FORMULAS, MAX_VARIABLES
from xlcluster.measures.distances import Gower
from xlcluster.methods.scoring import ScoringSettings
from xlcluster.methods.scoring.scored import Scored
from xlcluster.plan import Plan, SourcePlace
from xlcluster.table import SourceColumn


def plan_of(scored: Scored, workbook: str, say: Language) -> Plan:
    """`workbook` is the name of the one that the clusters come from."""
    model = scored.model
    rule = model.rule
    table = scored.rows.table
    in_use = np.flatnonzero(~np.isnan(rule.centres).any(axis=1))
    columns = table.source_columns()
    formulas = len(table.values) * (len(model.variables) + len(in_use) + 5)
    if formulas > MAX_FORMULAS or len(columns) > MAX_VARIABLES:
        raise InputError("assigning.too_large", formulas=MAX_FORMULAS, columns=MAX_VARIABLES)

    settings = ScoringSettings(
        language=say.code,
        rows=len(table.values),
        variables=len(columns),
        clusters=int(in_use[-1]) + 1,
        logged=bool(rule.logs.any()),
        fills_gaps=scored.fills_gaps,
        distance=model.settings.distance,
        holds=model.settings.holds,
        worded=tuple(model.codes),
        scored_columns=tuple(scored.rows.columns),
    )
    headings = [column.heading for column in columns]
    added = [unused_heading(say(f"terminal.exported_{key}"), headings) for key in ("cluster", "name")]
    codes = [(at + 1, word, code) for at, listed in model.codes.items() for word, code in listed.items()]
    inputs = Inputs(
        {f"input_column_{index + 1}": _cells(scored, index, column) for index, column in enumerate(columns)},
        headings=np.array([*headings, *added], dtype=object),
        input_logs=rule.logs.astype(float),
        input_centre=rule.centre,
        input_spread=rule.spread,
        input_fill=model.known.mean(axis=0),
        input_cluster_numbers=in_use + 1.0,
        input_clusters=np.array(model.cluster_names, dtype=object)[in_use],
        input_centres=rule.centres[in_use],
        input_leeway=np.array(rule.ties.leeway),
        input_margin=np.array(rule.ties.margin),
        input_code_variables=np.array([variable for variable, _, _ in codes], dtype=float),
        input_code_words=np.array([word for _, word, _ in codes], dtype=object),
        input_codes=np.array([code for _, _, code in codes], dtype=float),
    )
    if isinstance(rule.distance, Gower):
        inputs["input_shares"] = rule.distance.shares
    return Plan(
        settings=settings,
        inputs=inputs,
        order=[SourcePlace(f"input_column_{at}", digits=column.digits) for at, column in enumerate(columns, 1)],
        source=Message("assigning.sources", workbook=workbook, data=table.source or Message("about.in_memory")),
        notes=tuple(scored.notes),
    )


def _cells(scored: Scored, index: int, column: SourceColumn) -> NDArray[Any]:
    """A variable holds what was read in it, such as a 0 for a dash. Any other column is as the source has it."""
    rows = scored.rows
    positions = rows.table.positions()
    texts = np.array(column.texts, dtype=object)[positions]
    if index not in rows.columns:
        return texts if column.numbers is None else _numbers_or(column.numbers[positions], texts)
    variable = rows.columns.index(index)
    if variable in rows.words:
        return np.array(["" if word is None else word for word in rows.words[variable]], dtype=object)
    return _numbers_or(rows.table.values[:, variable], np.where(rows.is_unreadable[:, variable], texts, ""))


def _numbers_or(numbers: NDArray[np.float64], texts: NDArray[Any]) -> NDArray[Any]:
    is_text = np.isnan(numbers) & (texts != "")
    return np.where(np.isnan(numbers), texts, numbers.astype(object)) if is_text.any() else numbers
