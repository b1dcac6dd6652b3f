"""A table that is ready to cluster, and what every method plans from it."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from xlcluster.format.inputs import Inputs
from xlcluster.format.settings import Settings
from xlcluster.language import InputError, Language, Message
from xlcluster.limits import MAX_CLASSES, MAX_COMPONENT_VARIABLES, MAX_MAGNITUDE
from xlcluster.measures import arrays, components
from xlcluster.measures.agreement import MOST_MATCHED_EXACTLY, class_list
from xlcluster.measures.arrays import Booleans, Floats
from xlcluster.measures.distances import DISTANCES, EUCLIDEAN, GIVEN, Distance
from xlcluster.measures.scaling import WIDELY_DIFFERENT, applied_scale, scaling, weight_factors
from xlcluster.methods.carrying import Carried, carried_columns
from xlcluster.methods.options import Options
from xlcluster.methods.transforms import logged_variables, variable_weights
from xlcluster.plan import Plan
from xlcluster.reading import ReadOptions, read_table
from xlcluster.reference.points import Points, points_of
from xlcluster.table import Holds, Table, TextColumn

AnySettings = TypeVar("AnySettings", bound=Settings)

_WITHOUT_MEANS: dict[str, Any] = {
    "centres": "medoids",
    "scaled": False,
    "logged": False,
    "weighted": False,
    "components": False,
}
_SPARE_CLASSES = 3


def problem_of(options: Options, say: Language) -> Problem:
    data = options.data
    table = data if isinstance(data, Table) else read_table(data, options, say, options.start_column)
    return Problem(table, options, say)


@dataclass
class Problem:
    table: Table
    options: Options
    say: Language

    def __post_init__(self) -> None:
        values = self.table.values
        if len(values) < 2:
            raise InputError("errors.too_few_rows")
        spans = np.fmax.reduce(values) - np.fmin.reduce(values)
        if (tiny := np.flatnonzero((spans > 0) & (spans < 1 / MAX_MAGNITUDE))).size:
            raise InputError("errors.too_small", column=self.table.variables[tiny[0]], limit=1 / MAX_MAGNITUDE)
        if len(self.classes) > MAX_CLASSES:
            raise InputError("errors.too_many_classes", count=len(self.classes), limit=MAX_CLASSES)

    @property
    def rows(self) -> int:
        return len(self.table.values)

    @property
    def has_means(self) -> bool:
        return self.table.holds is Holds.NUMBERS

    @property
    def distance(self) -> str:
        """As in Settings."""
        return GIVEN if self.table.holds is Holds.DISTANCES else self.options.distance_name

    @property
    def measure(self) -> Distance | None:
        """None where the distances are given."""
        return DISTANCES.get(self.distance)

    @property
    def weight_power(self) -> float:
        return (self.measure and self.measure.weight_power) or 1.0

    @property
    def keeps_origin(self) -> bool:
        return bool(self.measure and self.measure.needs_origin)

    @cached_property
    def classes(self) -> list[str]:
        return class_list(self.table.classes.cells) if self.table.classes else []

    @cached_property
    def scale(self) -> tuple[str, Message | None]:
        """The scaling, and the reason when it was chosen here."""
        if not (self.has_means and self.measure):
            return "none", None
        if self.options.scale != "auto":
            return self.options.scale, None
        if not self.measure.needs_scaling:
            return "none", Message("about.scale_reasons.no_units")
        deviations = scaling(self.table.values, None, logs=self.logs).statistics.deviation * (self.weights > 0)
        if np.count_nonzero(deviations) < 2:
            return "none", Message("about.scale_reasons.one_variable")
        widest = int(deviations.argmax())
        narrowest = int(np.where(deviations > 0, deviations, np.inf).argmin())
        times = deviations[widest] / deviations[narrowest]
        if times <= WIDELY_DIFFERENT:
            return "none", Message("about.scale_reasons.alike", limit=WIDELY_DIFFERENT)
        names = [self.table.variables[at][:40] for at in (widest, narrowest)]
        rounded = float(f"{times:.2g}")
        return "zscore", Message("about.scale_reasons.unlike", wide=names[0], narrow=names[1], times=rounded)

    @cached_property
    def points(self) -> Points:
        is_weighted = self.options.weights is not None
        factors = weight_factors(self.weights, self.weight_power) if is_weighted else None
        scale = applied_scale(self.scale[0], self.keeps_origin)
        return points_of(self.table.values, scale, logs=self.logs, factors=factors)

    @cached_property
    def logs(self) -> Booleans | None:
        return None if self.options.log is None else logged_variables(self.table, self.options.log)

    @cached_property
    def weights(self) -> Floats:
        return variable_weights(self.table, self.options.weights)

    @cached_property
    def carried(self) -> Carried:
        """A lesson carries only what describes its clusters."""
        if self.options.lesson and not self.options.describe_by:
            return Carried()
        return carried_columns(self.table, describes_unasked=self.options.describe_by is None)

    @cached_property
    def distinct(self) -> int:
        """Rows that differ only in a variable of weight 0 are alike."""
        points = self.points.array
        return len(arrays.distinct_rows(points if self.weights.all() else points[:, self.weights > 0]))

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.options.seed)

    def check_clusters(self, clusters: int) -> None:
        if clusters > self.distinct:
            raise InputError("errors.k_above_distinct", k=clusters, count=self.distinct)

    def first_rows(self, count: int) -> Problem:
        return Problem(self.table.take_rows(np.arange(min(count, self.rows))), self.options, self.say)

    def settings(self, kind: type[AnySettings], **own: Any) -> AnySettings:
        """The settings that follow from the table, with the method's own."""
        table = self.table
        fills_gaps = bool(np.isnan(table.values).any())
        # Even with no scaling, the scaled sheet moves a constant or far-off variable to 0, so that it blurs nothing.
        is_moved = bool(self.points.scaling.centre.any())
        is_logged = self.logs is not None
        is_weighted = self.options.weights is not None
        classes = len(self.classes) and len(self.classes) + _SPARE_CLASSES
        if len(self.classes) <= MOST_MATCHED_EXACTLY:
            classes = min(classes, MOST_MATCHED_EXACTLY)
        shared: dict[str, Any] = {
            "language": self.say.code,
            "rows": self.rows,
            "variables": len(table.variables),
            "classes": classes,
            "scale": self.scale[0],
            "scaled": self.scale[0] != "none" or fills_gaps or is_moved or is_logged or is_weighted,
            "logged": is_logged,
            "weighted": is_weighted,
            "weight_power": self.weight_power,
            "distance": self.distance,
            "keeps_origin": self.keeps_origin,
            "holds": table.holds.value,
            "worded": tuple(table.words),
            "others": self.carried.count,
            "described": tuple(self.carried.described),
            "described_room": tuple(self.carried.categories),
            "components": components.FEWEST_VARIABLES <= len(table.variables) <= MAX_COMPONENT_VARIABLES
            and not self.options.lesson,
            "fills_gaps": fills_gaps,
            "named_rows": bool(table.names),
            "source_rows": bool(table.dropped),
            "lesson": bool(self.options.lesson),
            "reading": self._reading(),
        }
        return kind(**shared | own | ({} if self.has_means else _WITHOUT_MEANS))

    def inputs(self, settings: Settings) -> Inputs:
        table = self.table
        names = table.names or TextColumn("", ())
        classes = table.classes or TextColumn("", ())
        inputs = Inputs(
            input_data=padded(table.cells(), settings.rows),
            input_variables=padded_texts(table.variables, settings.variables),
            input_names=padded_texts(names.cells, settings.rows),
            input_name_heading=padded_texts([names.heading or self.say("blocks.name")], 1),
            input_classes=padded_texts(classes.cells, settings.rows),
            input_class_heading=padded_texts([classes.heading or self.say("blocks.class")], 1),
            input_source_rows=padded(np.array(table.source_rows, dtype=float)[:, None], settings.rows),
            input_gaps=np.array(float(np.isnan(table.values).sum())),
            input_logs=self.points.scaling.logs.astype(float),
            input_weights=self.weights,
        )
        for name, is_yes in (("input_yes", True), ("input_no", False)) if table.holds is Holds.YES_NO else ():
            usual = [str(int(is_yes)), self.say("blocks.usual_yes" if is_yes else "blocks.usual_no")]
            answers = dict.fromkeys(usual, is_yes) | dict(table.answers)
            inputs[name] = np.array([word for word in answers if answers[word] is is_yes], dtype=object)
        for name, cells in self.carried.inputs.items():
            if not cells.ndim:
                inputs[name] = cells
            elif cells.dtype == object:
                inputs[name] = padded_texts(cells, settings.rows)
            else:
                inputs[name] = padded(cells[:, None], settings.rows)
        return inputs

    def plan(
        self,
        settings: Settings,
        inputs: Mapping[str, NDArray[Any]],
        choices: Mapping[str, object],
        notes: Collection[Message] = (),
    ) -> Plan:
        """`inputs` and `choices` are the method's own."""
        return Plan(
            settings=settings,
            inputs=Inputs({**self.inputs(settings), **inputs}),
            order=self.carried.order,
            source=self.table.source,
            choices={**self._stated_distance(), **choices},
            scale_reason=self.scale[1],
            notes=(*self.table.notes, *self.carried.notes, *notes),
            dropped=self.table.dropped,
        )

    def _stated_distance(self) -> dict[str, object]:
        is_usual = self.measure is EUCLIDEAN
        return {} if is_usual else {"distance": Message(f"about.distances.{self.distance}")}

    def _reading(self) -> str:
        """The reading options that were given, so that `verify --source` reads the file the same way."""
        given = {option.name: getattr(self.options, option.name) for option in fields(ReadOptions)}
        usual = ReadOptions()
        changed = {name: value for name, value in given.items() if str(value) != str(getattr(usual, name))}
        changed |= {"start_column": self.options.start_column} if self.options.start_column else {}
        changed |= {"categories": self.options.named_categories} if self.options.named_categories else {}
        return json.dumps(changed, default=lambda value: value.tolist() if hasattr(value, "tolist") else list(value))


def padded(values: Floats, rows: int) -> Floats:
    return np.vstack([values, np.full((rows - len(values), values.shape[1]), np.nan)])


def padded_texts(cells: Collection[str], size: int) -> NDArray[Any]:
    return np.array([*cells, *[None] * (size - len(cells))], dtype=object)
