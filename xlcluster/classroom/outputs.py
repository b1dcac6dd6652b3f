"""The files that `grade` writes."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

from xlcluster.classroom.feedback import comment, write_feedback
from xlcluster.classroom.grades import Grade
from xlcluster.classroom.hand_ins import files_of
from xlcluster.classroom.moodle import Worksheet, read_worksheet
from xlcluster.classroom.roster import Student, folded
from xlcluster.files import check_target, replacing
from xlcluster.language import InputError, Language
from xlcluster.reading.files import FilePath

_TRAITS: tuple[Callable[[Student], str], ...] = (
    lambda student: student.participant,
    lambda student: student.email.lower(),
    lambda student: folded(student.name),
)


@dataclass(frozen=True, kw_only=True)
class Outputs:
    report: Path | None
    worksheet: Worksheet | None
    feedback: Path | None
    out_of: float
    force: bool

    @classmethod
    def checked(
        cls,
        folder: Path,
        hand_ins: Sequence[Path],
        *,
        report: FilePath | None,
        worksheet: FilePath | None,
        feedback: FilePath | None,
        out_of: float,
        force: bool,
    ) -> Outputs:
        """Refuses before any marking what would fail after it."""
        if isinstance(out_of, bool) or not isinstance(out_of, Real) or not 0 < float(out_of) < math.inf:
            raise InputError("classroom.bad_out_of", value=out_of)
        if worksheet and not report:
            raise InputError("classroom.worksheet_needs_report")
        outputs = cls(
            report=Path(report) if report else None,
            worksheet=_fillable(Path(worksheet)) if worksheet else None,
            feedback=Path(feedback) if feedback else None,
            out_of=float(out_of),
            force=force,
        )
        sources = [found.path for found in files_of([*hand_ins, folder / "students"])]
        sources += [Path(worksheet)] if worksheet else []
        targets = {outputs.filled_worksheet: (".csv",), outputs.report: (".xlsx", ".csv"), outputs.feedback: (".zip",)}
        for path, suffixes in targets.items():
            if path:
                check_target(path, force, suffixes, sources=sources)
                if path.resolve().parent == (folder / "keys").resolve():
                    raise InputError("classroom.among_keys", path=path)
        return outputs

    @property
    def filled_worksheet(self) -> Path | None:
        return worksheet_path(self.report) if self.report and self.worksheet else None

    def write(self, grades: Sequence[Grade], hand_ins: Sequence[tuple[Grade, Path]], say: Language) -> None:
        if self.worksheet and self.filled_worksheet:
            content = _filled(self.worksheet, grades, say)
            with replacing(self.filled_worksheet, self.force) as file:
                file.write(content)
        if self.feedback:
            with replacing(self.feedback, self.force) as file:
                write_feedback(hand_ins, file, self.out_of, say)
        if self.report and self.report != self.filled_worksheet:
            # Only a report needs the workbook writer.
            from xlcluster.classroom.report import write_csv, write_workbook

            with replacing(self.report, self.force) as file:
                write = write_csv if self.report.suffix.lower() == ".csv" else write_workbook
                write(grades, file, self.out_of, say)


def worksheet_path(report: Path) -> Path:
    """The report itself if that is a .csv file, and otherwise a file beside it."""
    return report if report.suffix.lower() == ".csv" else report.with_suffix(".csv")


def _fillable(path: Path) -> Worksheet:
    worksheet = read_worksheet(path)
    if worksheet is None:
        raise InputError("classroom.not_a_worksheet", file=path)
    worksheet.check_fillable()
    return worksheet


def _filled(worksheet: Worksheet, grades: Sequence[Grade], say: Language) -> bytes:
    """Adds a note to each mark that has no row to go in."""
    students = worksheet.students()
    locked = worksheet.locked()
    best: dict[Student, Grade] = {}
    for grade in sorted(grades, key=lambda grade: -1 if grade.total is None else grade.total):
        student = _row_of(grade, students)
        if student and grade.file:
            best[student] = grade
        if grade.total is not None and (student is None or student in locked):
            grade.notes.append(say("classroom.notes.not_in_worksheet"))
    return worksheet.filled(
        mark=lambda student, most: best[student].out_of(most) if student in best else None,
        comment=lambda student: comment(best[student], say) if student in best else "",
    )


def _row_of(grade: Grade, students: Sequence[Student]) -> Student | None:
    """By the surest thing that picks out one row."""
    wanted = Student(grade.student, grade.participant, grade.email)
    for trait in _TRAITS:
        alike = [student for student in students if trait(student) == trait(wanted)] if trait(wanted) else []
        if len(alike) == 1:
            return alike[0]
    return None
