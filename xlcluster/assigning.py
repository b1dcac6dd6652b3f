"""`assign`: new rows get the clusters of a stored workbook, as it now stands."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from xlcluster.audit import structure
from xlcluster.audit.findings import Findings
from xlcluster.exporting import cluster_columns, export_csv
from xlcluster.files import check_target
from xlcluster.format.block_map import NAME_PREFIX
from xlcluster.format.document import Document, open_document
from xlcluster.format.inputs import Inputs, UnusableInput
from xlcluster.format.settings import Settings
from xlcluster.language import InputError, Language, Message, some, speaking
from xlcluster.limits import MAX_AUDITED_BYTES
from xlcluster.measures.arrays import Integers, sizes
from xlcluster.methods.registry import METHODS
from xlcluster.methods.scoring.model import Model, model_of
from xlcluster.methods.scoring.scored import Fault, Scored, score
from xlcluster.notation.addresses import address
from xlcluster.reference.points import Expected

SUFFIXES = (".csv", ".xlsx")

_RESULTS = ("result_cluster", "result_centroids")


@dataclass(frozen=True, kw_only=True)
class Assignment:
    """The cluster of each new row. Rows of totals are not among them."""

    scored: Scored = field(repr=False)
    lang: str
    source_files: Sequence[Path] = field(repr=False)  # the workbook comes first

    @property
    def labels(self) -> Integers:
        """Counted from 1, with 0 for a row that cannot be scored."""
        return self.scored.labels

    @property
    def names(self) -> list[str]:
        """The name of each row's cluster; empty where it has none."""
        known = ["", *self.scored.model.cluster_names]
        return [known[label] for label in self.labels.tolist()]

    @property
    def source_rows(self) -> tuple[int, ...]:
        return self.scored.rows.table.source_rows

    @property
    def unscored(self) -> dict[int, str]:
        """Why each such row has no cluster, by its number in the source."""
        say = Language(self.lang)
        return {row: say.say(fault.message) for row, fault in self.scored.faults.items()}

    def summary(self) -> list[str]:
        """What the terminal says."""
        names = self.scored.model.cluster_names
        counts = sizes(self.labels, len(names)).tolist()
        used = [Message("assigning.size", name=names[at], count=count) for at, count in enumerate(counts) if count]
        lines = [
            *self.scored.notes,
            Message("assigning.scored", count=sum(counts), total=len(self.labels), sizes=some(used, 20)),
        ]
        faults = self.scored.faults
        if faults:
            lines.append(Message("assigning.unscored", count=len(faults)))
        for kind in dict.fromkeys(fault.kind for fault in faults.values()):
            rows = [row for row, fault in faults.items() if fault.kind == kind]
            columns = tuple(dict.fromkeys(column for row in rows for column in faults[row].columns))
            lines.append(Message("assigning.rows", rows=some(rows), fault=Fault(kind, columns).message))
        return list(map(Language(self.lang).say, lines))

    def save(
        self, path: str | os.PathLike[str], force: bool = False, progress: Callable[[float], None] | None = None
    ) -> Path:
        """Every original column, then the cluster and its name: as .csv, or as .xlsx with live formulas."""
        path = Path(path)
        with speaking(self.lang) as say:
            check_target(path, force, SUFFIXES, sources=self.source_files)
            if path.suffix.lower() == ".csv":
                added = cluster_columns(self.labels.tolist(), self.scored.model.cluster_names, say)
                return export_csv(path, self.scored.rows.table, added, say, force=force, sources=self.source_files)
            from xlcluster.building import save_plan
            from xlcluster.methods.scoring.planning import plan_of

            plan = plan_of(self.scored, self.source_files[0].name, say)
            return save_plan(plan, path, force=force, progress=progress, sources=self.source_files)


def assign(
    workbook: str | os.PathLike[str],
    data: object,
    output: str | os.PathLike[str] | None = None,
    *,
    force: bool = False,
    lang: str | None = None,
    **reading: Any,
) -> Assignment:
    """Give each row of `data` the nearest cluster of a workbook, and write them to `output` if it is given.

    `data` is a path, an array, a list of rows or a DataFrame. `reading` takes columns, sheet, range, header_rows,
    transpose, levels, missing, missing_code, encoding and decimal. With no `lang`, the workbook's language is used.
    """
    sources = [Path(path).absolute() for path in (workbook, data) if isinstance(path, str | os.PathLike)]
    with speaking(lang or "en"):
        if output is not None:
            check_target(Path(output), force, SUFFIXES, sources=sources)
        model = stored_model(Path(workbook))
        scored = score(model, data, reading)
        if not scored.labels.any():
            row, fault = next(iter(scored.faults.items()))
            raise InputError("assigning.none_scored", row=row, fault=fault.message)
    assignment = Assignment(scored=scored, lang=Language(lang or model.settings.language).code, source_files=sources)
    if output is not None:
        assignment.save(output, force)
    return assignment


def stored_model(path: Path) -> Model:
    """Refuses a workbook that has no final result, or that shows another than its inputs give."""
    document = open_document(
        path, MAX_AUDITED_BYTES, only=(NAME_PREFIX, "input_", "checks_ok", "result_status", *_RESULTS)
    )
    method = METHODS.get(document.settings(Settings).method)
    if method is None:
        raise InputError("assigning.not_a_clustering", path=path)
    settings = document.settings(method.settings)
    if settings.role or "result_status" not in document.stored.names:
        raise InputError("assigning.not_a_clustering", path=path)
    _check_status(document, settings)

    inputs = document.inputs()
    try:
        with np.errstate(all="ignore"):
            expected = method.reference.expected(settings, inputs)
    except UnusableInput as fault:
        raise InputError("assigning.unusable_input", path=path, cell=_first_cell(document, fault)) from None
    except (LookupError, ValueError):
        raise InputError("assigning.changed", path=path) from None
    model = model_of(settings, inputs, expected)
    _check_results(document, expected)
    return model


def _check_status(document: Document, settings: Settings) -> None:
    """The workbook's own checks, as last saved, also see what its inputs do not show."""
    stored = document.stored
    verdict, status = (stored.locate(name) for name in ("checks_ok", "result_status"))
    if verdict and status and stored.cells(verdict)[0] == 0:
        raise InputError("assigning.no_result", path=stored.path, status=stored.cells(status)[0])
    findings = Findings(Language(settings.language))
    structure.check_structure(document, settings, findings)
    if findings:
        raise InputError("assigning.changed", path=stored.path)


def _check_results(document: Document, expected: Expected) -> None:
    """They must still be formulas. Some programs save a formula with no value, and that is no fault."""
    stored = document.stored
    for name in _RESULTS:
        where = stored.locate(name)
        if where and not all(cell in stored.formulas[where.sheet] for cell in where.area.cells()):
            raise InputError("assigning.changed", path=stored.path)
    where = stored.locate("result_cluster")
    saved = Inputs(saved=np.array(stored.cells(where) if where else [], dtype=object)).numbers("saved").ravel()
    labels = expected["result_cluster"]
    if saved.shape != labels.shape or (~np.isnan(saved) & (saved != labels)).any():
        raise InputError("assigning.changed", path=stored.path)


def _first_cell(document: Document, fault: UnusableInput) -> str:
    where = document.stored.locate(fault.name)
    assert where
    row, column = np.argwhere(fault.cells)[0].tolist()
    return f"{where.sheet}!{address(where.area.top + row, where.area.left + column)}"
