"""Grading a class: matching each file to its student, and summing up its marks."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from xlcluster.audit.rebuilding import current_inputs, follow_sheets
from xlcluster.audit.stored import Stored, read_workbook
from xlcluster.audit.verify import meaning
from xlcluster.classroom.marking import Mark, mark
from xlcluster.grid.addresses import address
from xlcluster.grid.blocks import as_text
from xlcluster.language import InputError, Language, speaking
from xlcluster.limits import MAX_HAND_IN_BYTES
from xlcluster.sheets.exercise import exercise_draft
from xlcluster.sheets.plan import Inputs, Plan
from xlcluster.xlsx.package import Progress

# Both kinds of pass ask for the same step.
_SAME_STEP = {"first_join": "pass_join"}


@dataclass
class Grade:
    student: str  # empty for a file that matches nobody
    file: str  # empty for a missing hand-in
    total: int | None = None
    steps: dict[str, int] = field(default_factory=dict)  # each step's name and its score from 0 to 100
    first_wrong: str = ""
    meaning: str = ""
    expected: float | None = None
    found: float | str | None = None
    problem: str = ""
    typed_cells: int | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class _Key:
    student: str
    plan: Plan
    inputs: Inputs


def grade(
    folder: str | os.PathLike[str],
    workbooks: Iterable[str | os.PathLike[str]],
    lang: str | None = None,
    progress: Progress | None = None,
) -> list[Grade]:
    """A grade for each hand-in, in the order of the keys; then the files that match no key."""
    with speaking(lang or "en"):
        keys = _read_keys(Path(folder))
    say = Language(lang or keys[0].plan.language)
    by_data, by_code = ({_fingerprint(key.inputs): key for key in keys}, {key.plan.variant: key for key in keys})
    paths = list(dict.fromkeys(_files(workbooks)))
    graded: dict[_Key | None, list[Grade]] = defaultdict(list)
    for count, path in enumerate(paths, 1):
        key = None
        try:
            hand_in = read_workbook(path, MAX_HAND_IN_BYTES)
            same_data = by_data.get(_fingerprint(current_inputs(hand_in)))
            key = same_data or by_code.get(hand_in.properties.get("xlcluster.variant", ""))
            result = (
                _grade_one(key, hand_in, say) if key else Grade("", path.name, notes=[say("classroom.notes.no_match")])
            )
            result.notes += [say("classroom.notes.changed_data")] * bool(key and not same_data)
        except InputError as error:
            result = Grade("", path.name, notes=[say("classroom.notes.unreadable", reason=error.message)])
        except BaseException as error:  # no one's file may stop the batch, and the engine's panics are no Exception
            if isinstance(error, KeyboardInterrupt | SystemExit):
                raise
            result = Grade(key.student if key else "", path.name, notes=[say("classroom.notes.not_calculated")])
        graded[key].append(result)
        if progress:
            progress(count / len(paths))

    for key in keys:
        for result in graded[key] if len(graded[key]) > 1 else ():
            others = [other.file for other in graded[key] if other is not result]
            result.notes.append(say("classroom.notes.duplicate", files=others))
        graded[key] = graded[key] or [Grade(key.student, "", notes=[say("classroom.notes.missing")])]
    return [result for key in (*keys, None) for result in graded[key]]


def exercise_language(folder: str | os.PathLike[str]) -> str:
    return read_workbook(_key_files(Path(folder))[0], MAX_HAND_IN_BYTES).plan().language


def _files(workbooks: Iterable[str | os.PathLike[str]]) -> Iterable[Path]:
    for path in map(Path, workbooks):
        yield from _workbooks_in(path, "**/*") if path.is_dir() else [path]


def _workbooks_in(folder: Path, pattern: str) -> list[Path]:
    """Without the lock files that a spreadsheet keeps beside an open workbook."""
    return sorted(path for path in folder.glob(pattern) if path.is_file() and not path.name.startswith(("~$", ".")))


def _key_files(folder: Path) -> list[Path]:
    files = _workbooks_in(folder / "keys", "*.xlsx")
    if not files:
        raise InputError("classroom.no_keys", folder=folder / "keys")
    return files


def _read_keys(folder: Path) -> list[_Key]:
    keys = []
    for path in _key_files(folder):
        stored = read_workbook(path, MAX_HAND_IN_BYTES)
        plan, inputs = stored.plan(), current_inputs(stored)
        if plan.role != "key" or "input_student" not in inputs:
            raise InputError("classroom.not_a_key", path=path)
        keys.append(_Key(as_text(inputs["input_student"]).item(), plan, inputs))
    return keys


def _fingerprint(inputs: Inputs) -> Hashable:
    """At the 12 digits that survive any program's saving."""
    names = ("input_data", "input_start", "input_scale")
    cells = [cell for name in names for cell in inputs.get(name, np.zeros(0)).ravel().tolist()]
    return tuple(f"{cell:.12g}" if isinstance(cell, float) else cell for cell in cells)


def _grade_one(key: _Key, hand_in: Stored, say: Language) -> Grade:
    draft, result = (exercise_draft(replace(key.plan, role="key"), key.inputs), Grade(key.student, hand_in.path.name))
    lost = [sheet.name for sheet, _, _ in follow_sheets(draft.book, hand_in) if sheet.group in ("working", "input")]
    if lost:
        # Cells would be compared with their neighbours' answers, and a wrong mark is worse than none.
        result.notes.append(say("classroom.notes.layout", sheets=lost))
        return result
    marks = mark(draft, hand_in)
    earned, asked = Counter[str](), Counter[str]()
    for cell in marks:
        step = say(f"steps.{_SAME_STEP.get(cell.step, cell.step)}.heading")
        asked[step] += 1
        earned[step] += cell.earns
    result.steps = {step: _percent(earned[step] / asked[step]) for step in asked}
    result.total = _percent(sum(earned[step] / asked[step] for step in asked) / len(asked))
    result.typed_cells = sum(cell.verdict == "typed" for cell in marks)
    if first := next((cell for cell in marks if not cell.earns), None):
        _describe(result, first, say)
    return result


def _percent(share: float) -> int:
    """Only a perfect score rounds to 100, and only nothing to 0."""
    return round(100 * share) if share in (0, 1) else min(max(round(100 * share), 1), 99)


def _describe(result: Grade, cell: Mark, say: Language) -> None:
    sheet, row, column = cell.where
    result.first_wrong, result.meaning = (
        f"{sheet}!{address(row, column)}",
        meaning(cell.block, cell.row, cell.column, say),
    )
    result.expected, result.problem = cell.expected, say(f"classroom.problems.{cell.verdict}")
    result.found = cell.found if cell.found is None or isinstance(cell.found, float) else str(cell.found)[:200]
