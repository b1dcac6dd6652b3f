"""Setting an exercise: a workbook and a key for each student."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from xlcluster.classroom.folder import Folder
from xlcluster.classroom.moodle import read_worksheet
from xlcluster.classroom.parts import exercise_part, with_exercise
from xlcluster.classroom.roster import Student, roster
from xlcluster.classroom.sheets.exercise import Paper
from xlcluster.classroom.sheets.shifting import Shifts
from xlcluster.classroom.variants import Variant, Variants, identity, whole_table
from xlcluster.language import InputError, Language, Message, some, speaking
from xlcluster.limits import MAX_EXERCISE_ROWS, MAX_EXERCISE_VARIABLES, MAX_STUDENTS
from xlcluster.methods.exercises import ExercisePart
from xlcluster.methods.options import Count, OneOf, flag
from xlcluster.methods.problem import Problem, problem_of
from xlcluster.methods.registry import METHODS
from xlcluster.methods.starts import chosen_start
from xlcluster.reading import ReadOptions, read_names
from xlcluster.reading.cells.wording import quoted
from xlcluster.reading.columns.roles import DISTINCT_SHARE
from xlcluster.reading.files import FilePath

_CLUSTERS = Count(2, 5)


@dataclass(frozen=True, kw_only=True)
class Exercise:
    files: dict[str, str]  # each file's name, the same in students/ and keys/, and its student
    written: int  # fewer than the files, when a folder's earlier students were left as they were
    rows: int
    steps: int
    variables: tuple[str, ...]
    notes: tuple[Message, ...]
    moodle_zip: Path | None  # where the class list was Moodle's worksheet

    def summary(self, say: Language) -> list[str]:
        used = say("classroom.terminal.used", rows=self.rows, steps=self.steps, variables=some(self.variables))
        return [used, *map(say.say, self.notes)]


def exercise(
    method: str,
    data: object,
    students: FilePath | Sequence[str],
    folder: FilePath,
    *,
    k: int = 2,
    rows: int | None = None,
    linkage: str | None = None,
    distance: str | None = None,
    practice: bool = False,
    same_data: bool = False,
    start: str | None = None,
    scale: str | None = None,
    seed: int = 0,
    lang: str = "en",
    force: bool = False,
    progress: Callable[[float], None] | None = None,
    **reading: Any,
) -> Exercise:
    """Write `folder`/students, to hand out, and `folder`/keys, to keep. `students` is a file or a list of names."""
    with speaking(lang) as say:
        part = exercise_part(OneOf(with_exercise()).checked("METHOD", method))
        if start is not None and not same_data:
            raise InputError("classroom.start_needs_same_data")
        given = {"k": _CLUSTERS.checked("-k", k), "linkage": linkage, "start": start, "scale": scale}
        given |= {"distance": distance}
        problem = _problem(method, data, given, say, seed=seed, lang=lang, **vars(ReadOptions(**reading)))
        if not reading.get("name_column"):
            problem = _without_telling_names(problem)
        size = _rows(problem, part, k, rows, same_data)
        setup = _setup(method, problem, size, practice, same_data)

        sources = [*problem.options.files, *([Path(students)] if isinstance(students, str | os.PathLike) else [])]
        target = Folder(Path(folder), force=force, sources=sources)
        files = roster(_class(students), {file: key.student for file, key in target.keys.items()})
        pending = target.files_to_write(files, method, setup)

        notes = list(problem.table.notes)
        if same_data:
            variant, warnings = whole_table(part, problem, chosen_start(problem, start, k) if start else None)
            notes += warnings + [Message("classroom.practice_is_the_example")] * practice
            chosen = dict.fromkeys(pending, variant)
        else:
            taken = {file: identity(part, key.document.inputs()) for file, key in target.kept(method, setup).items()}
            chosen = _draw(Variants(part, problem, size, for_practice=practice), pending, taken, practice)

        shifts = Shifts({file: key.shift for file, key in target.kept(method, setup).items()})
        for done, (file, variant) in enumerate(chosen.items(), 1):
            code = hashlib.sha256(f"{file} {variant.identity} {practice}".encode()).hexdigest()[:10].upper()
            paper = Paper(
                plan=variant.plan, student=files[file], code=code, shift=shifts.of(file), practice=practice, setup=setup
            )
            target.write(file, paper)
            if progress:
                progress(done / len(chosen))
        return Exercise(
            files={file: student.name for file, student in files.items()},
            written=len(chosen),
            rows=size,
            steps=variant.rehearsal.rounds,
            variables=problem.table.variables,
            notes=(*notes, *target.notes),
            moodle_zip=target.zip_for_moodle(files),
        )


def _problem(method: str, data: object, given: dict[str, Any], say: Language, **shared: Any) -> Problem:
    """An option that the method does not have is refused if it would change what the students get."""
    make_options = METHODS[method].options
    known = {field.name for field in fields(make_options)}  # type: ignore[arg-type]
    for name, is_taken in (("start", "start" in known), ("distance", "distance" in exercise_part(method).DEFAULTS)):
        if given[name] is not None and not is_taken:
            raise InputError("classroom.no_such_option", option=flag(name), method=method)
    own = {name: value for name, value in given.items() if value is not None and name in known}
    problem = problem_of(
        make_options(data, **{"scale": "none", **exercise_part(method).DEFAULTS, **own, **shared}), say
    )
    if not problem.has_means:
        raise InputError("classroom.needs_numbers")
    if len(problem.table.variables) > MAX_EXERCISE_VARIABLES:
        raise InputError("classroom.too_wide", count=len(problem.table.variables), limit=MAX_EXERCISE_VARIABLES)
    # `auto` is settled on the whole table, so that every variant is scaled alike.
    return replace(problem, options=replace(problem.options, scale=problem.scale[0]))


def _without_telling_names(problem: Problem) -> Problem:
    """Names that repeat, such as species, are classes: they tell no rows apart, and hint at the answer."""
    table = problem.table
    if table.names is None or len(set(table.names.cells)) >= DISTINCT_SHARE * len(table.names.cells):
        return problem
    notes = [note for note in table.notes if not note.key.startswith("reading.names_from")]
    notes.append(Message("classroom.names_withheld", column=quoted(table.names.heading)))
    return replace(problem, table=replace(table, names=None, notes=tuple(notes)))


def _rows(problem: Problem, part: ExercisePart, clusters: int, rows: int | None, same_data: bool) -> int:
    fewest = clusters + part.FEWEST_SPARE_ROWS
    if problem.distinct < fewest:
        raise InputError("classroom.no_variants", rows=fewest)
    if same_data:
        if problem.rows > MAX_EXERCISE_ROWS or rows not in (None, problem.rows):
            raise InputError("classroom.same_data_rows", count=problem.rows, limit=MAX_EXERCISE_ROWS)
        return problem.rows
    if rows is None:
        # Leaving a few rows out is what lets a small table give many samples.
        return max(fewest, min(part.USUAL_ROWS, problem.distinct - 2))
    return Count(fewest, min(problem.distinct, MAX_EXERCISE_ROWS)).checked("--rows", rows)


def _setup(method: str, problem: Problem, *choices: object) -> str:
    """Equal for two runs that set the same exercise, whoever is in the class."""
    names = ("k", "linkage", "distance", "start", "scale", "seed")
    options = [getattr(problem.options, name, None) for name in names]
    facts = json.dumps([method, problem.table.values.tolist(), problem.say.code, options, choices])
    return hashlib.sha256(facts.encode()).hexdigest()[:16]


def _class(students: FilePath | Sequence[str]) -> list[Student]:
    if isinstance(students, str | os.PathLike):
        worksheet = read_worksheet(Path(students))
        listed = worksheet.students() if worksheet else [Student(name) for name in read_names(students)]
    else:
        listed = [Student(str(name)) for name in students if str(name).strip()]
    if not 1 <= len(listed) <= MAX_STUDENTS:
        raise InputError("classroom.class_size", count=len(listed), limit=MAX_STUDENTS)
    return listed


def _draw(variants: Variants, files: Sequence[str], taken: dict[str, str], practice: bool) -> dict[str, Variant]:
    """Each student takes their first variant that nobody else has. `taken` are the identities of the folder's keys."""
    holders = {held: file for file, held in taken.items()}
    chosen = {}
    for file in files:
        candidates = variants.of_student(file)
        if file in taken:
            found = next((each for each in candidates if each.identity == taken[file]), None)
            candidates = iter([found]) if found else variants.of_student(file)
        if practice:
            # Nothing is at stake, so two students may share one.
            chosen[file] = next(candidates, variants.spare)
            continue
        free = next((each for each in candidates if holders.get(each.identity, file) == file), None)
        if free is None:
            raise InputError("classroom.too_few_variants", found=len(holders), wanted=len({*taken, *files}))
        chosen[file] = free
        holders[free.identity] = file
    return chosen
