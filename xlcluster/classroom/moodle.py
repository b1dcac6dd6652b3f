"""Moodle's assignment: its offline grading worksheet, and the names of the files in its zips."""

from __future__ import annotations

import csv
import html
import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from xlcluster.classroom.roster import Student, folded, plain_words
from xlcluster.language import InputError
from xlcluster.reading.files import is_spreadsheet, read_bytes
from xlcluster.reading.text.decoding import decode

# A folder since Moodle 3.1, with a trailing _ until 4.1. Before that, or by choice, the start of a file's name.
_SUBMISSION = re.compile(r"(?P<name>[^_]*)_(?P<participant>\d+)_assign(submission|feedback)_")
_PARTICIPANT = re.compile(r"participante? ?(\d+)", re.IGNORECASE)
# Headings in English and both kinds of Portuguese, folded.
_IDENTIFIER = "identifier|identificador"
_NAME = "full name|nome completo|nome"
_EMAIL = "email address|endereco de e ?mail|e ?mail"
_MAXIMUM = "maximum grade|nota maxima"
_CHANGEABLE = "grade can be changed|.*pode ser (alterada|modificada)"
_COMMENT = "feedback comments|comentarios? (de|do) feedback|feedback .*comentarios?"


def sender_of(folder_or_file: str) -> Student | None:
    found = _SUBMISSION.match(folder_or_file)
    return Student(found["name"], found["participant"]) if found else None


def zipped_name(student: Student, file: str) -> str:
    """Moodle splits the name at its underscores, and hands the file to the participant with that number."""
    name = " ".join(plain_words(student.name))[:60] or "-"
    return f"{name}_{student.participant}_assignsubmission_file_{file}"


@dataclass(frozen=True, kw_only=True)
class Worksheet:
    path: Path
    headings: list[str]
    rows: list[list[str]]
    delimiter: str

    def students(self) -> list[Student]:
        """With anonymous submissions there are no names, and the identifiers stand in."""
        columns = zip(self._cells(_IDENTIFIER), self._cells(_NAME), self._cells(_EMAIL), strict=True)
        return [Student(name or number, _participant(number), email) for number, name, email in columns]

    def locked(self) -> list[Student]:
        """Those whose grade Moodle will not let change."""
        rows = zip(self.students(), self._cells(_CHANGEABLE), strict=True)
        return [student for student, changeable in rows if folded(changeable) in ("no", "nao")]

    def check_fillable(self) -> None:
        maximums = self._cells(_MAXIMUM)
        if not self._column(_MAXIMUM) or not all(re.fullmatch(r"\d+([.,]\d+)?", text) for text in maximums):
            raise InputError("classroom.worksheet_needs_points", file=self.path)

    def filled(self, mark: Callable[[Student, float], float | None], comment: Callable[[Student], str]) -> bytes:
        """The same worksheet with each student's mark, out of its maximum. Locked rows stay as they are."""
        rows = [list(row) for row in self.rows]
        # The grade's own heading differs between language packs, but it always stands before the maximum.
        grade = (self._column(_MAXIMUM) or 0) - 1
        comments = self._column(_COMMENT)
        locked = self.locked()
        for row, student, maximum in zip(rows, self.students(), self._cells(_MAXIMUM), strict=True):
            if student in locked:
                continue
            points = mark(student, float(maximum.replace(",", ".")))
            if points is not None:
                row[grade] = f"{points:.2f}".replace(".", "," if "," in maximum else ".")
            if comments is not None and (words := comment(student)):
                # Moodle shows a comment as HTML.
                row[comments] = html.escape(words, quote=False)
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerows([self.headings, *rows])
        return text.getvalue().encode("utf-8-sig", errors="replace")

    def _column(self, pattern: str) -> int | None:
        return _find(self.headings, pattern)

    def _cells(self, pattern: str) -> list[str]:
        column = self._column(pattern)
        return ["" if column is None else row[column].strip() for row in self.rows]


def read_worksheet(path: Path) -> Worksheet | None:
    """None for any other kind of file."""
    content = read_bytes(path)
    if is_spreadsheet(content):
        return None
    text = decode(content, path.name, None)[0].removeprefix("\ufeff")
    for delimiter in ",;\t":
        try:
            lines = [row for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) if any(row)]
        except csv.Error:
            continue
        column = _find(lines[0], _IDENTIFIER) if len(lines) > 1 else None
        if column is None:
            continue
        rows = [row + [""] * (len(lines[0]) - len(row)) for row in lines[1:]]
        if all(_participant(row[column]) for row in rows):
            return Worksheet(path=path, headings=lines[0], rows=rows, delimiter=delimiter)
    return None


def _find(headings: Sequence[str], pattern: str) -> int | None:
    return next((at for at, heading in enumerate(headings) if re.fullmatch(pattern, folded(heading))), None)


def _participant(identifier: str) -> str:
    found = _PARTICIPANT.fullmatch(identifier.strip())
    return found[1] if found else ""
