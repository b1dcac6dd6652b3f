"""Setting an exercise: a workbook and a key for each student."""

from __future__ import annotations

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from xlcluster.api import job_for
from xlcluster.audit.stored import read_workbook
from xlcluster.classroom.variants import Variant, Variants
from xlcluster.files import check_target, make_folder, replacing
from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_EXERCISE_ROWS, MAX_EXERCISE_VARIABLES, MAX_HAND_IN_BYTES, MAX_STUDENTS
from xlcluster.planning.job import Job, check_choice, check_count
from xlcluster.reading import ReadOptions, read_names
from xlcluster.reference.hierarchical import LINKAGES
from xlcluster.sheets.exercise import exercise_draft
from xlcluster.xlsx.package import Progress, write_book

METHODS = ("kmeans", "sequential", "hierarchical")
_USUAL_ROWS = {"kmeans": 10, "sequential": 8, "hierarchical": 6}


@dataclass(frozen=True)
class Exercise:
    files: dict[str, str]  # each file's name, the same in students/ and keys/, and its student
    written: int  # fewer than the files, when a folder's earlier students were left as they were
    rows: int
    steps: int
    variables: tuple[str, ...]
    notes: tuple[Message, ...]


def exercise(
    method: str,
    data: object,
    students: str | os.PathLike[str] | Sequence[str],
    folder: str | os.PathLike[str],
    *,
    k: int = 2,
    rows: int | None = None,
    linkage: str = "centroid",
    practice: bool = False,
    scale: str | None = None,
    seed: int = 0,
    lang: str = "en",
    force: bool = False,
    progress: Progress | None = None,
    **reading: Any,
) -> Exercise:
    """Write `folder`/students, to hand out, and `folder`/keys, to keep. `students` is a file or a list of names."""
    scale = scale or ("zscore" if method == "hierarchical" else "none")
    with job_for(data, ReadOptions(**reading), scale, seed, lang) as job:
        check_choice("METHOD", method, METHODS)
        check_choice("--linkage", linkage, LINKAGES)
        names = read_names(students) if isinstance(students, str | os.PathLike) else list(students)
        if not 1 <= len(names) <= MAX_STUDENTS:
            raise InputError("classroom.class_size", count=len(names), limit=MAX_STUDENTS)
        size = _rows(job, method, k, rows)
        variants = Variants(job, method, k, size, linkage)
        roster, keys, handed_out = _roster(names), Path(folder, "keys"), Path(folder, "students")
        earlier = {file: _recorded_variant(keys / file) for file in roster}
        chosen = _choose(variants, roster, earlier)

        pending = [file for file in roster if force or earlier[file] != chosen[file].plan.variant] or list(roster)
        for subfolder in (keys, handed_out):
            make_folder(subfolder)
            for file in pending:
                check_target(subfolder / file, force)
        for count, file in enumerate(pending, 1):
            inputs = {**chosen[file].inputs, "input_student": np.array(roster[file], dtype=object)}
            for subfolder, role in ((handed_out, "practice" if practice else "student"), (keys, "key")):
                with replacing(subfolder / file, force) as target:
                    write_book(exercise_draft(replace(chosen[file].plan, role=role), inputs).book, target)
            if progress:
                progress(count / len(pending))
        return Exercise(roster, len(pending), size, variants.steps, job.table.variables, job.table.notes)


def _rows(job: Job, method: str, clusters: int, rows: int | None) -> int:
    if len(job.table.variables) > MAX_EXERCISE_VARIABLES:
        raise InputError("classroom.too_wide", count=len(job.table.variables), limit=MAX_EXERCISE_VARIABLES)
    check_count("-k", clusters, 2, 5)
    fewest = 3 if method == "hierarchical" else clusters + 2
    if job.distinct < fewest:
        raise InputError("classroom.no_variants", rows=fewest)
    if rows is None:
        # Leaving a few rows out is what lets a small table give many samples.
        return max(fewest, min(_USUAL_ROWS[method], job.distinct - 2))
    check_count("--rows", rows, fewest, min(job.distinct, MAX_EXERCISE_ROWS))
    return rows


def _roster(names: Sequence[str]) -> dict[str, str]:
    """A safe file name for each student, which no other student's presence changes."""
    roster, seen = {}, Counter[str]()
    for name in (unicodedata.normalize("NFC", name.strip()) for name in names):
        seen[name] += 1
        bare = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
        stem = "-".join(re.findall(r"[^\W_]+", bare))[:50]
        tag = hashlib.sha256(f"{seen[name]} {name}".encode()).hexdigest()[:6]
        roster[f"{stem}-{tag}.xlsx".lstrip("-")] = name
    return roster


def _recorded_variant(key: Path) -> str | None:
    try:
        return read_workbook(key, MAX_HAND_IN_BYTES).plan().variant
    except InputError:
        return None


def _choose(variants: Variants, roster: dict[str, str], earlier: dict[str, str | None]) -> dict[str, Variant]:
    """Students with a key in the folder keep their variant. The rest take their first that nobody has."""
    chosen: dict[str, Variant] = {}
    for file, code in earlier.items():
        if code and (
            kept := next((variant for variant in variants.of_student(file) if variant.plan.variant == code), None)
        ):
            chosen[file] = kept
    taken: set[Hashable] = {variant.identity for variant in chosen.values()}
    for file in (file for file in roster if file not in chosen):
        free = next((variant for variant in variants.of_student(file) if variant.identity not in taken), None)
        if free is None:
            raise InputError("classroom.too_few_variants", found=len(chosen), wanted=len(roster))
        chosen[file] = free
        taken.add(free.identity)
    return chosen
