"""Grading a class: from the files handed in to a grade for each, and to the files that report them."""

from __future__ import annotations

import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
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
        graded = _graded_all(collect(sources, Path(scratch)), keys, say, progress)
        grades = _by_student(graded, keys, say)
        outputs.write(grades, [(result, entry.hand_in.path) for entry, result in graded.items()], say)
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


def _graded_all(
    hand_ins: Sequence[HandIn], keys: Sequence[Key], say: Language, progress: Callable[[float], None] | None
) -> dict[_Entry, Grade]:
    """Each file is marked as soon as it is read, so that it need be neither kept nor read again."""
    owners = Owners(keys)
    graded = {}
    for done, hand_in in enumerate(hand_ins, 1):
        stored = _read(hand_in)
        entry = _Entry(hand_in, owners.match(hand_in, stored))
        graded[entry] = _graded(entry, stored, say)
        if progress:
            progress(done / len(hand_ins))
    for entry in _copies(graded):
        assert entry.match.variant
        withhold(entry.match, entry.match.variant)
        graded[entry] = _graded(entry, None, say)
    # A covering note or a picture beside a workbook needs no row.
    with_workbook = {entry.match.owner for entry in graded if not entry.hand_in.problem} - {None}
    return {entry: result for entry, result in graded.items() if not _is_extra(entry, with_workbook)}


def _copies(entries: Collection[_Entry]) -> list[_Entry]:
    """Those from strangers that hold a variant which someone else handed in too."""
    senders = defaultdict(set)
    for entry in entries:
        senders[entry.match.variant].add(entry.match.sender)
    from_strangers = [entry for entry in entries if entry.match.is_stranger and entry.match.variant]
    return [entry for entry in from_strangers if len(senders[entry.match.variant]) > 1]


def _is_extra(entry: _Entry, with_workbook: set[Key | None]) -> bool:
    is_other_file = not entry.hand_in.is_spreadsheet and entry.hand_in.problem is not None
    return is_other_file and entry.match.owner in with_workbook


def _graded(entry: _Entry, stored: Stored | None, say: Language) -> Grade:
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
    elif match.variant and stored:
        try:
            _mark(result, Work(match.variant, stored), say)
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
