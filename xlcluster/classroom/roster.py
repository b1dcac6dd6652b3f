"""The class: who is in it, and what each student's file is called."""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_LONGEST_STEM = 50


@dataclass(frozen=True)
class Student:
    name: str
    participant: str = ""  # the number that a Moodle assignment gives them
    email: str = ""

    def __str__(self) -> str:
        """With what tells namesakes apart."""
        detail = self.email or self.participant
        return f"{self.name} ({detail})" if detail else self.name


def roster(students: Sequence[Student], earlier: Mapping[str, Student]) -> dict[str, Student]:
    """A safe file name for each student, which no other student's presence changes.

    `earlier` are the files that the folder already has keys for.
    """
    by_participant = {student.participant: file for file, student in earlier.items() if student.participant}
    files = {}
    namesakes = Counter[str]()
    for student in students:
        name = unicodedata.normalize("NFC", student.name.strip())
        namesakes[name] += 1
        file = _file_name(name, f"{namesakes[name]} {name}")
        was_set_by_name = file in earlier and not earlier[file].participant
        if student.participant and not was_set_by_name:
            file = by_participant.get(student.participant) or _file_name(name, f"participant {student.participant}")
        files[file] = Student(name, student.participant, student.email)
    return files


def plain_words(name: str) -> list[str]:
    """Without accents or punctuation."""
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", bare)


def folded(name: str) -> str:
    """A name as it is compared with a folder's."""
    return " ".join(plain_words(name)).casefold()


def _file_name(name: str, identity: str) -> str:
    stem = "-".join(plain_words(name))[:_LONGEST_STEM]
    tag = hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:6]
    return f"{stem}-{tag}.xlsx".lstrip("-")
