"""Collecting the files handed in, from folders and zips, as .xlsx files that can be read."""

from __future__ import annotations

import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from xlcluster.audit.engines import libreoffice_program, resave
from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_HAND_IN_BYTES, MAX_ZIPPED_BYTES, MAX_ZIPPED_FILES
from xlcluster.reading import check_archive

_CONVERTED = (".ods", ".xls")
_SPREADSHEETS = (".xlsx", ".xlsm", *_CONVERTED)
_SECONDS_TO_START = 60  # that LibreOffice is allowed, and so many more for each file
_SECONDS_A_FILE = 10
_CODE_IN_ODS = re.compile(rb'"xlcluster\.variant"[^>]*>(\w+)<')


@dataclass(kw_only=True, eq=False)
class HandIn:
    name: str  # within the folder or zip that was given
    folders: Sequence[str]  # around it, which may say whose it is
    path: Path  # where it can be read
    problem: Message | None = None  # why it cannot
    code: str = ""  # its variant's, where nothing else of it can be read

    @property
    def file_name(self) -> str:
        return PurePosixPath(self.name).name

    @property
    def is_spreadsheet(self) -> bool:
        return self.name.lower().endswith(_SPREADSHEETS)


def files_of(sources: Iterable[Path]) -> Iterator[HandIn]:
    """Every file among the sources and within their folders, with zips unopened."""
    for source in sources:
        around = source.absolute()
        if not source.is_dir():
            yield HandIn(name=source.name, folders=[around.parent.name], path=source)
            continue
        for path in sorted(source.rglob("*")):
            within = path.relative_to(source)
            if path.is_file() and not _is_litter(within.parts):
                yield HandIn(name=within.as_posix(), folders=[around.name, *within.parts[:-1]], path=path)


def collect(sources: Sequence[Path], scratch: Path) -> list[HandIn]:
    """`scratch` takes what is unzipped or converted, under names of our own."""
    names = (scratch / str(number) for number in count())
    hand_ins = []
    for found in {found.path.resolve(): found for found in files_of(sources)}.values():
        if found.path.suffix.lower() != ".zip":
            hand_ins.append(found)
            continue
        try:
            hand_ins += _unzipped(found, names)
        except InputError as error:
            if found.path in sources:
                raise
            found.problem = error.message
            hand_ins.append(found)
    _convert([each for each in hand_ins if each.name.lower().endswith(_CONVERTED) and not each.problem], names, scratch)
    return hand_ins


def _is_litter(parts: Sequence[str]) -> bool:
    """A spreadsheet's lock files, and what macOS adds to a zip."""
    return any(part.startswith(("~$", ".", "__MACOSX")) and part not in (".", "..") for part in parts)


def _unzipped(found: HandIn, names: Iterator[Path]) -> list[HandIn]:
    try:
        with ZipFile(found.path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            size = sum(member.file_size for member in members if member.file_size <= MAX_HAND_IN_BYTES)
            if len(members) > MAX_ZIPPED_FILES or size > MAX_ZIPPED_BYTES:
                limits = {"files": MAX_ZIPPED_FILES, "size": MAX_ZIPPED_BYTES >> 20}
                raise InputError("classroom.zip_too_large", file=found.name, **limits)
            extracted = (_extracted(archive, member, found, next(names)) for member in members)
            return list(filter(None, extracted))
    except FileNotFoundError:
        raise InputError("reading.not_found", file=str(found.path)) from None
    except (BadZipFile, OSError, NotImplementedError, UnicodeDecodeError):
        raise InputError("reading.damaged", file=found.name) from None


def _extracted(archive: ZipFile, member: ZipInfo, around: HandIn, target: Path) -> HandIn | None:
    parts = PurePosixPath(member.filename.replace("\\", "/")).parts
    if not parts or _is_litter(parts):
        return None
    hand_in = HandIn(name="/".join(parts), folders=[*around.folders, around.file_name, *parts[:-1]], path=target)
    if not hand_in.is_spreadsheet:
        hand_in.problem = Message("classroom.not_a_spreadsheet")
    elif member.file_size > MAX_HAND_IN_BYTES:
        hand_in.problem = Message("classroom.too_large", limit=MAX_HAND_IN_BYTES >> 20)
    else:
        try:
            content = archive.read(member)
        except Exception:  # a password, or any of the decompressors' own errors
            hand_in.problem = Message("reading.damaged", file=hand_in.file_name)
        else:
            target.write_bytes(content)
    return hand_in


def _convert(hand_ins: list[HandIn], names: Iterator[Path], scratch: Path) -> None:
    for hand_in in hand_ins:
        _prepare(hand_in, next(names).with_suffix(Path(hand_in.name).suffix.lower()))
    ready = [hand_in for hand_in in hand_ins if not hand_in.problem]
    has_libreoffice = libreoffice_program() is not None
    folder = scratch / "converted"
    if ready and has_libreoffice:
        # The files that it finished before failing are still good.
        with suppress(subprocess.SubprocessError):
            seconds = _SECONDS_TO_START + _SECONDS_A_FILE * len(ready)
            resave([hand_in.path for hand_in in ready], folder, seconds=seconds)
    for hand_in in ready:
        hand_in.path = folder / f"{hand_in.path.stem}.xlsx"
        if not hand_in.path.exists():
            hand_in.problem = Message("classroom.not_converted" if has_libreoffice else "classroom.needs_libreoffice")


def _prepare(hand_in: HandIn, copy: Path) -> None:
    """LibreOffice names what it saves after what it opened, and many students' files have one name."""
    try:
        if hand_in.path.stat().st_size > MAX_HAND_IN_BYTES:
            raise InputError("classroom.too_large", limit=MAX_HAND_IN_BYTES >> 20)
        if copy.suffix == ".ods":
            check_archive(hand_in.path, MAX_HAND_IN_BYTES)
            hand_in.code = _code_in_ods(hand_in.path)
        hand_in.path = shutil.copyfile(hand_in.path, copy)
    except InputError as error:
        hand_in.problem = error.message
    except OSError as error:
        hand_in.problem = Message("reading.unreadable", file=hand_in.name, reason=error.strerror)


def _code_in_ods(path: Path) -> str:
    with ZipFile(path) as archive:
        found = _CODE_IN_ODS.search(archive.read("meta.xml")) if "meta.xml" in archive.namelist() else None
    return found[1].decode() if found else ""
