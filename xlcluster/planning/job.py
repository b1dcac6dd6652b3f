"""What every method does with a table before its own planning."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlcluster.language import InputError, Language, Message
from xlcluster.limits import MAX_CLASSES, MAX_CLUSTERS, MAX_MAGNITUDE
from xlcluster.reference import geometry
from xlcluster.reference.geometry import Floats, Integers
from xlcluster.reference.scaling import SCALES, Scaling, one_dominates, scaling
from xlcluster.sheets.plan import Inputs, Plan, Provenance
from xlcluster.table import Table


@dataclass(frozen=True)
class Recipe:
    """All that a workbook is built from, and the reference's answer."""

    plan: Plan
    inputs: Inputs
    provenance: Provenance
    labels: Integers
    converged_at: int | None = None
    notes: tuple[Message, ...] = ()  # for the terminal


@dataclass
class Job:
    table: Table
    say: Language
    scale: str
    seed: int

    def __post_init__(self) -> None:
        check_choice("--scale", self.scale, SCALES)
        check_count("--seed", self.seed, 0, 2**63 - 1)
        if len(self.table.values) < 2:
            raise InputError("errors.too_few_rows")
        spans = np.fmax.reduce(self.table.values) - np.fmin.reduce(self.table.values)
        if (tiny := np.flatnonzero((spans > 0) & (spans < 1 / MAX_MAGNITUDE))).size:
            raise InputError("errors.too_small", column=self.table.variables[tiny[0]], limit=1 / MAX_MAGNITUDE)
        if len(self.class_list) > MAX_CLASSES:
            raise InputError("errors.too_many_classes", count=len(self.class_list), limit=MAX_CLASSES)

    @cached_property
    def scaling(self) -> Scaling:
        return scaling(self.table.values, self.scale)

    @cached_property
    def points(self) -> Floats:
        return self.scaling.apply(self.scaling.filled)

    @cached_property
    def distinct(self) -> int:
        return len(geometry.distinct_rows(self.points))

    @cached_property
    def class_list(self) -> list[str]:
        """Spreadsheets compare text without regard to case, so classes do too."""
        first: dict[str, str] = {}
        for name in self.table.classes.cells if self.table.classes else ():
            first.setdefault(name.lower(), name)
        return list(first.values())

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def check_clusters(self, clusters: int, most: int = MAX_CLUSTERS) -> None:
        check_count("-k", clusters, 1, most)
        if clusters > self.distinct:
            raise InputError("errors.k_above_distinct", k=clusters, count=self.distinct)

    def plan(self, method: str, clusters: int, **more: Any) -> Plan:
        table, (rows, variables) = self.table, self.table.values.shape
        fills = bool(np.isnan(table.values).any())
        # The scaled sheet also sets a constant variable to 0, whose size would otherwise widen the tie rule.
        scaled = self.scale != "none" or fills or bool((self.scaling.low == self.scaling.high).any())
        shared = Plan(method, self.say.code, rows, variables, clusters, scaled=scaled, fills_gaps=fills)
        shared = replace(
            shared, named_rows=bool(table.names), source_rows=bool(table.dropped), classes=len(self.class_list)
        )
        repeats = method == "hierarchical" and table.names is not None and len(set(table.names.cells)) < rows
        return replace(shared, repeated_names=repeats, **more)

    def inputs(self, plan: Plan) -> dict[str, NDArray[Any]]:
        table = self.table

        def texts(cells: Collection[str], size: int) -> NDArray[Any]:
            return np.array([*cells, *[None] * (size - len(cells))], dtype=object)

        return {
            "input_data": padded(table.values, plan.rows),
            "input_variables": texts(table.variables, plan.variables),
            "input_names": texts(table.names.cells if table.names else (), plan.rows),
            "input_classes": texts(table.classes.cells if table.classes else (), plan.rows),
            "input_class_list": texts(self.class_list, plan.classes),
            "input_source_rows": padded(np.array(table.source_rows, dtype=float)[:, None], plan.rows),
            "input_scale": np.array(self.say(f"live.scales.{self.scale}"), dtype=object),
            "input_gaps": np.array(float(np.isnan(table.values).sum())),
        }

    def provenance(self, *settings: tuple[str, str | Message], notes: tuple[Message, ...] = ()) -> Provenance:
        table = self.table
        shared = (("variables", ", ".join(table.variables)[:2000]), ("scale", Message(f"live.scales.{self.scale}")))
        return Provenance(table.source, (*shared, *settings), (*table.notes, *notes), table.dropped)

    def warnings(self) -> tuple[Message, ...]:
        variances = self.points.var(axis=0)
        if not one_dominates(variances, self.scale):
            return ()
        share = int(100 * variances.max() / variances.sum())
        return (Message("terminal.dominant", name=self.table.variables[variances.argmax()], share=share),)

    def chart_variables(self, labels: Integers) -> dict[str, Any]:
        """The two variables that separate the clusters most, in the table's order."""
        centred = self.points - self.points.mean(axis=0)
        counts = geometry.sizes(labels, labels.max())
        between = counts @ geometry.means(centred, labels, np.zeros((len(counts), centred.shape[1]))) ** 2
        share = np.round(between / np.maximum((centred**2).sum(axis=0), np.finfo(float).tiny), 9)
        chosen = sorted(np.argsort(-share, kind="stable")[:2].tolist())
        return {"chart_x": chosen[0], "chart_y": chosen[-1]}


def padded(values: Floats, rows: int) -> Floats:
    return np.vstack([values, np.full((rows - len(values), values.shape[1]), np.nan)])


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError("errors.bad_choice", option=option, value=value, choices=tuple(choices))


def check_count(option: str, value: object, lowest: int, highest: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not lowest <= int(value) <= highest:
        raise InputError(
            "errors.bad_count",
            option=option,
            value=f"“{value}”" if isinstance(value, str) else value,
            lowest=lowest,
            highest=highest,
        )
