"""Grading a class: from the files handed in to a grade for each, and to the files that report them."""

from __future__ import annotations

import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from xlcluster.classroom.grades import Grade
from xlcluster.classroom.hand_ins import HandIn, collect
from xlcluster.classroom.keys import Key, key_files, read_key
from xlcluster.classroom.marking.judging import judge
from xlcluster.classroom.marking.scoring import score
from xlcluster.classroom.marking.work import Work
from xlcluster.classroom.model import spelled
from xlcluster.classroom.outputs import Outputs
from xlcluster.classroom.owners import Match, Owners, withhold
from xlcluster.format.stored import Stored, read_stored
from xlcluster.language import InputError, Language, Message, some, speaking
from xlcluster.limits import MAX_HAND_IN_BYTES
from xlcluster.reading.files import FilePath


@dataclass(eq=False)
class _Entry:
    hand_in: HandIn
    match: Match


def grade(
    folder: FilePath,
    workbooks: FilePath | Iterable[FilePath],
    lang: str | None = None,
    progress: Callable[[float], None] | None = None,
    *,
    report: FilePath | None = None,
    worksheet: FilePath | None = None,
    feedback: FilePath | None = None,
    out_of: float = 100,
    force: bool = False,
) -> list[Grade]:
    """A grade for each hand-in, in the order of the keys; then the files that are nobody's.

    `workbooks` are files, folders or zips. `report` (.xlsx or .csv) and `feedback` (.zip) are written if given.
    With Moodle's `worksheet`, the .csv report is that worksheet filled in.
    """
    sources = [Path(path) for path in ([workbooks] if isinstance(workbooks, str | os.PathLike) else workbooks)]
    with speaking(lang or exercise_language(folder)) as say, tempfile.TemporaryDirectory() as scratch:
        outputs = Outputs.checked(
            Path(folder), sources, report=report, worksheet=worksheet, feedback=feedback, out_of=out_of, force=force
        )
        keys = [read_key(path) for path in _key_files(Path(folder))]
        entries = _matched(collect(sources, Path(scratch)), keys)
        graded = {}
        for done, entry in enumerate(entries, 1):
            graded[entry] = _graded(entry, say)
            if progress:
                progress(done / len(entries))
        grades = _by_student(graded, keys, say)
        outputs.write(grades, [(graded[entry], entry.hand_in.path) for entry in entries], say)
        return grades


def exercise_language(folder: FilePath) -> str:
    return read_key(_key_files(Path(folder))[0]).settings.language


def _key_files(folder: Path) -> list[Path]:
    files = key_files(folder)
    if not files:
        raise InputError("classroom.no_keys", folder=folder / "keys")
    return files


def _read(hand_in: HandIn) -> Stored | None:
    if not hand_in.problem:
        try:
            return read_stored(hand_in.path, MAX_HAND_IN_BYTES)
        except InputError as error:
            # What was unzipped stands under a name of our own.
            shown = {name: hand_in.file_name for name in ("path", "file") if name in error.message.fields}
            hand_in.problem = Message(error.message.key, **error.message.fields | shown)
    return None


def _matched(hand_ins: Sequence[HandIn], keys: Sequence[Key]) -> list[_Entry]:
    owners = Owners(keys)
    entries = [_Entry(hand_in, owners.match(hand_in, _read(hand_in))) for hand_in in hand_ins]
    senders = defaultdict(set)
    for entry in entries:
        senders[entry.match.variant].add(entry.match.sender)
    for match in (entry.match for entry in entries):
        if match.is_stranger and match.variant and len(senders[match.variant]) > 1:
            withhold(match, match.variant)
    # A covering note or a picture beside a workbook needs no row.
    with_workbook = {entry.match.owner for entry in entries if not entry.hand_in.problem} - {None}
    return [entry for entry in entries if entry.hand_in.is_spreadsheet or not _is_extra(entry, with_workbook)]


def _is_extra(entry: _Entry, with_workbook: set[Key | None]) -> bool:
    return entry.hand_in.problem is not None and entry.match.owner in with_workbook


def _graded(entry: _Entry, say: Language) -> Grade:
    match = entry.match
    student = match.owner.student if match.owner else match.sender
    # A Moodle folder's name only repeats the student's.
    file = entry.hand_in.file_name if match.sender else entry.hand_in.name
    result = Grade(student.name if student else "", file, notes=[*map(say.say, match.notes)])
    if student:
        result.participant = (match.sender or student).participant
        result.email = student.email
    if entry.hand_in.problem:
        result.notes.append(say("classroom.notes.unreadable", reason=entry.hand_in.problem))
    elif match.variant:
        try:
            _mark(result, Work(match.variant, read_stored(entry.hand_in.path, MAX_HAND_IN_BYTES)), say)
        except (InputError, KeyboardInterrupt, SystemExit):  # an InputError here is about the key
            raise
        except BaseException:  # no one's file may stop the batch, and the engine's panics are no Exception
            result.notes.append(say("classroom.notes.not_calculated"))
    return result


def _mark(result: Grade, work: Work, say: Language) -> None:
    verdicts = judge(work)
    result.record(score(verdicts, work.key.rubric), say)
    if unchecked := [spelled(verdict.where) for verdict in verdicts if verdict.is_unchecked]:
        result.notes.append(say("classroom.notes.unchecked", cells=some(unchecked, 3)))
    if result.mistakes and (upset := work.alignment.lost + work.alignment.disturbed):
        result.notes.append(say("classroom.notes.layout", sheets=upset))


def _by_student(graded: dict[_Entry, Grade], keys: Sequence[Key], say: Language) -> list[Grade]:
    rows = defaultdict[Key | None, list[Grade]](list)
    for entry, result in graded.items():
        rows[entry.match.owner].append(result)
    for key in keys:
        marked = [result for result in rows[key] if result.total is not None]
        for result in marked if len(marked) > 1 else ():
            others = Counter(other.file for other in marked) - Counter([result.file])
            result.notes.append(say("classroom.notes.duplicate", files=some(others)))
        if not rows[key]:
            student = key.student
            notes = [say("classroom.notes.missing")]
            rows[key].append(Grade(student.name, "", notes=notes, participant=student.participant, email=student.email))
    for entry, result in graded.items():
        for lender in rows[entry.match.source] if entry.match.source else ():
            lender.notes.append(say("classroom.notes.lent", other=result.student or result.file))
    return [result for key in (*keys, None) for result in rows[key]]
