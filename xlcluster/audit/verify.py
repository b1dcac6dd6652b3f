"""Compare a workbook with its own map, and with what NumPy makes of its present inputs."""

from __future__ import annotations

import hashlib
import json
import math
import os
from contextlib import suppress
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from xlcluster.audit import contents, structure
from xlcluster.audit.agreement import Slack
from xlcluster.audit.engines import ENGINES, libreoffice_program, recalculate
from xlcluster.audit.findings import Findings, mapped_regions, named_region, unmapped_region
from xlcluster.audit.report import ChangedInput, Report
from xlcluster.audit.source import check_source, read_source
from xlcluster.audit.values import ValueChecks
from xlcluster.format import version1
from xlcluster.format.document import Document, document_of, map_sheet, open_document
from xlcluster.format.inputs import UnusableInput
from xlcluster.format.settings import PREFIX, Settings
from xlcluster.format.stored import Stored, Value, Values
from xlcluster.language import InputError, Language, speaking
from xlcluster.limits import MAX_AUDITED_BYTES, MAX_MERGED_IN_FORMUALIZER
from xlcluster.methods.options import OneOf
from xlcluster.methods.registry import KINDS, METHODS
from xlcluster.notation.addresses import Area, Range
from xlcluster.reference.points import Expected
from xlcluster.version import __version__

# Wherever the method has one of these, the workbook must too, whatever its map says.
_CORE_RESULTS = (
    "result_cluster",
    "result_centroids",
    "result_sse",
    "result_converged",
    "result_heights",
    "result_sse_by_k",
    "result_k",
    "result_medoids",
    "result_cost",
    "result_misplaced",
)
_VERDICTS = ("checks_ok", "result_status")
_WHOLE_SHEET = Area(0, 0, 2**20 - 1, 2**14 - 1)
_BYTES_PER_SQUARED_ROW = 13_000
_FORMAT_1_BYTES_PER_CUBED_ROW = 630
_MOST_BYTES_UNASKED = 2 * 10**9


def verify(
    workbook: str | os.PathLike[str], engine: str | None = None, lang: str | None = None, *, source: object = None
) -> Report:
    """Audit a workbook. Cells are described in `lang`, or else in the workbook's own language.

    `source` is the table that it was written from: a path, an array, a list of rows or a DataFrame.
    """
    with speaking(lang or "en"):
        if engine is not None:
            OneOf(ENGINES).checked("--engine", engine)
        document = open_document(Path(workbook), MAX_AUDITED_BYTES)
        _settings(document)  # refuses impossible ones before the long work
        engine = engine or _default_engine(document)
        return _Audit(document, recalculate(document.stored, engine), lang).report(engine, source)


def compare(stored: Stored, recalculated: Values, engine: str, lang: str | None = None) -> Report:
    """The same, for a workbook that has been read and recalculated already."""
    return _Audit(document_of(stored), recalculated, lang).report(engine, None)


def _settings(document: Document) -> Settings:
    name = document.properties.get(PREFIX + "method", "")
    if name not in KINDS:
        raise InputError("audit.unknown_method" if name else "audit.not_ours", path=document.stored.path, method=name)
    return document.settings(KINDS[name].settings)


def _default_engine(document: Document) -> str:
    """formualizer's graph of a large tree's merges can take more memory than a computer has."""
    merges = document.stored.locate("result_heights")
    rows = merges.area.height + 1 if merges else 0
    if rows <= MAX_MERGED_IN_FORMUALIZER:
        return "formualizer"
    if libreoffice_program():
        return "libreoffice"
    needed = _FORMAT_1_BYTES_PER_CUBED_ROW * rows**3 if document.version == 1 else _BYTES_PER_SQUARED_ROW * rows**2
    if needed <= _MOST_BYTES_UNASKED:
        return "formualizer"
    raise InputError("audit.needs_libreoffice", rows=rows, gigabytes=math.ceil(needed / 1e9))


class _Audit:
    def __init__(self, document: Document, calculated: Values, lang: str | None) -> None:
        self._document = document
        self._stored = document.stored
        self._calculated = calculated
        self._settings = _settings(document)
        self._inputs = document.inputs(calculated)
        self._findings = Findings(Language(lang or self._settings.language))
        # Only a workbook with no summary can be an exercise, so one edited property does not make it one.
        self._is_exercise = bool(self._settings.role) and "result_status" not in self._stored.names
        has_tasks = any(entry.kind == "task" for entry in document.map.entries)
        self._is_students = has_tasks or (self._is_exercise and self._settings.role != "key")
        self._is_green = self._named_value("checks_ok") == 1

    def report(self, engine: str, source: object) -> Report:
        document, findings = self._document, self._findings
        cells_checked = 0
        expected = changed_inputs = source_order = None
        structure.check_structure(document, self._settings, findings)
        if not findings:
            structure.check_map(document, findings)
            expected = self._expected()
            changed_inputs = self._changed_inputs()
            source_order = None if source is None else self._check_source(source)
            cells_checked = self._check_contents()
        if expected is not None:
            self._check_values(expected)
        with self._stored.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return Report(
            workbook=str(self._stored.path),
            sha256=digest,
            version=__version__,
            format=document.version,
            settings=self._reported_settings(),
            engine=engine,
            cells_checked=cells_checked,
            differences=findings.in_order(),
            status=str(self._named_value("result_status") or ""),
            status_ok=self._is_green or self._is_exercise or self._is_empty_template(),
            values_compared=expected is not None,
            changed_inputs=changed_inputs,
            source_order=source_order,
        )

    def _expected(self) -> Expected | None:
        """None for unusable inputs, and for a student's work, whose answers are not this audit's to give."""
        try:
            with np.errstate(all="ignore"):
                expected = KINDS[self._settings.method].reference.expected(self._settings, self._inputs)
        except UnusableInput as fault:
            self._add_unusable(fault)
            return None
        except (LookupError, ValueError) as error:
            name = str(error.args[0]) if error.args else ""
            if not (isinstance(error, KeyError) and name.startswith("input_")):  # settings that no version wrote
                raise InputError("audit.not_ours", path=self._stored.path) from error
            self._findings.add_whole(structure.missing_name(name, self._document, self._findings))
            return None
        for name in version1.results_by_other_rules(self._stored) if self._document.version == 1 else ():
            expected.pop(name, None)
        return None if self._is_students else expected

    def _add_unusable(self, fault: UnusableInput) -> None:
        region = named_region(self._document, fault.name)
        assert region
        for row, column in np.argwhere(fault.cells).tolist():
            cell = region.area.top + row, region.area.left + column
            (found,) = self._stored.cells(Range(region.sheet, Area(*cell, *cell)), self._calculated)
            self._findings.add("input", region, cell, self._findings.say("audit.usable"), found)

    def _changed_inputs(self) -> list[ChangedInput] | None:
        regions = mapped_regions(self._document, "input")
        changed = [
            ChangedInput(
                name=region.entry.name,
                sheet=region.sheet,
                address=region.area.a1(),
                meaning=self._findings.title(region.entry),
            )
            for region in regions
            if region.entry.name in self._inputs
            and self._inputs.fingerprint(region.entry.name) != region.entry.fingerprint
        ]
        return changed if regions else None

    def _check_source(self, source: object) -> str:
        if self._settings.method not in METHODS:
            raise InputError("assigning.not_a_clustering", path=self._stored.path)
        table = read_source(source, self._document, self._settings, self._inputs)
        is_reordered = check_source(table, self._document, self._settings, self._inputs, self._findings)
        return "other" if is_reordered else "same"

    def _check_contents(self) -> int:
        count = contents.check_mapped(self._document, self._findings)
        for cells in self._unmapped():
            count += contents.check_unmapped(self._stored, cells, self._findings)
        return count

    def _check_values(self, expected: Expected) -> None:
        document = self._document
        checks = ValueChecks(
            stored=self._stored,
            calculated=self._calculated,
            slack=Slack(self._inputs.numbers("input_data"), self._settings.scaled),
            findings=self._findings,
            is_green=self._is_green,
        )
        formulas = mapped_regions(document, "formula")
        for name in (*(name for name in expected if name.startswith("result_")), *_VERDICTS):
            if region := named_region(document, name):
                contents.check_calculated(self._stored, region, self._findings)
                if name in expected:
                    checks.check_result(region, expected[name])
            elif name in (*_CORE_RESULTS, *_VERDICTS) and not self._is_exercise:
                self._findings.add_whole(structure.missing_name(name, document, self._findings))
        for region in formulas:
            if region.entry.meaning in expected:
                checks.check_working(region, expected[region.entry.meaning])
        for _, block in groupby(formulas, lambda region: region.entry.number):
            checks.check_saved(list(block))
        for cells in self._unmapped():
            checks.check_saved_by_column(unmapped_region(self._findings.say("audit.some_formula"), cells))

    def _unmapped(self) -> list[Range]:
        """Where the workbook's formulas stand, when it has no map to say so. A student's own work is left alone."""
        if self._document.map.entries or self._is_students:
            return []
        if self._document.version == 1:
            return list(filter(None, version1.sheets(self._stored).values()))
        return [Range(sheet, _WHOLE_SHEET) for sheet in self._stored.formulas if sheet != map_sheet(self._stored)]

    def _named_value(self, name: str) -> Value:
        cells = self._stored.locate(name)
        if cells is None:
            return None
        first = cells.area.top, cells.area.left
        return self._stored.cells(Range(cells.sheet, Area(*first, *first)), self._calculated)[0]

    def _is_empty_template(self) -> bool:
        return self._settings.template and "input_data" in self._inputs and not self._inputs.filled("input_data").any()

    def _reported_settings(self) -> dict[str, Any]:
        settings = asdict(self._settings)
        with suppress(ValueError):
            settings["reading"] = json.loads(self._settings.reading)
        # A drop-down with the name of a setting may have changed it.
        for name in settings:
            if self._document.choices.get(f"input_{name}") and f"input_{name}" in self._inputs:
                settings[name] = self._inputs.texts(f"input_{name}")[0]
        return settings
