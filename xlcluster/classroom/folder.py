"""An exercise's folder: keys/, students/, and the zip for Moodle. No key in it is ever lost."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from xlcluster.classroom.keys import Key, key_files, read_key
from xlcluster.classroom.moodle import zipped_name
from xlcluster.classroom.roster import Student
from xlcluster.classroom.sheets.exercise import Paper, exercise_book
from xlcluster.files import check_target, make_folder, replacing
from xlcluster.language import InputError, Message
from xlcluster.xlsx.package import write_book


class Folder:
    def __init__(self, path: Path, *, force: bool, sources: Sequence[Path]) -> None:
        self._path = path
        self._force = force
        self._sources = sources
        self._replaced = 0
        self.keys = {file.name: read_key(file) for file in key_files(path)}

    @property
    def notes(self) -> list[Message]:
        kept = Message("classroom.keys_set_aside", count=self._replaced, folder=self._path / "replaced" / "keys")
        return [kept] if self._replaced else []

    def kept(self, method: str, setup: str) -> dict[str, Key]:
        """The keys of this same exercise. One in format 1 records only its method."""
        alike = {file: key for file, key in self.keys.items() if key.settings.method == method}
        return {file: key for file, key in alike.items() if key.setup in (setup, None)}

    def files_to_write(self, files: Collection[str], method: str, setup: str) -> list[str]:
        """The new students' files, or all of them with `force`."""
        if len(self.kept(method, setup)) < len(self.keys) and not self._force:
            raise InputError("classroom.other_exercise", folder=self._path)
        pending = [file for file in files if self._force or file not in self.keys]
        if not pending:
            raise InputError("classroom.nobody_new", folder=self._path)
        return pending

    def write(self, file: str, paper: Paper) -> None:
        handed_out = self._path / "students" / file
        key = self._path / "keys" / file
        make_folder(handed_out.parent)
        make_folder(key.parent)
        check_target(handed_out, self._force, sources=self._sources)
        solved = _content(paper, is_key=True)
        if key.exists() and key.read_bytes() != solved:
            self._set_aside(key)
        # The key comes last: a student who has one is taken to have a file.
        for path, content in ((handed_out, _content(paper, is_key=False)), (key, solved)):
            with replacing(path, self._force) as target:
                target.write(content)

    def zip_for_moodle(self, files: Mapping[str, Student]) -> Path | None:
        """Every participant's file that is still in students/, named so that Moodle hands it to them."""
        paths = {self._path / "students" / file: student for file, student in files.items() if student.participant}
        if not paths:
            return None
        path = self._path / "moodle.zip"
        check_target(path, True, (".zip",), sources=self._sources)
        with replacing(path, True) as target, ZipFile(target, "w") as archive:
            for source, student in paths.items():
                if source.is_file():
                    archive.writestr(ZipInfo(zipped_name(student, source.name)), source.read_bytes())
        return path

    def _set_aside(self, key: Path) -> None:
        """Its student may already hold the file that it marks."""
        content = key.read_bytes()
        folder = self._path / "replaced" / "keys"
        make_folder(folder)
        with replacing(folder / f"{key.stem}-{hashlib.sha256(content).hexdigest()[:6]}.xlsx", True) as target:
            target.write(content)
        self._replaced += 1


def _content(paper: Paper, *, is_key: bool) -> bytes:
    content = io.BytesIO()
    write_book(exercise_book(paper, is_key=is_key), content)
    return content.getvalue()
