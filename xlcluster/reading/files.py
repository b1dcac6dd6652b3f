"""A path to bytes."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from xlcluster.language import InputError
from xlcluster.limits import MAX_FILE_BYTES

FilePath = str | os.PathLike[str]
ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # .xls, and any encrypted Office file


def file_name(path: FilePath) -> str:
    return "stdin" if path == "-" else Path(path).name or str(path)


def read_bytes(path: FilePath) -> bytes:
    if "\0" in str(path):
        raise InputError("reading.not_found", file=str(path).replace("\0", ""))
    try:
        if path == "-":
            content = _standard_input()
        elif Path(path).is_dir():
            raise InputError("reading.folder", file=str(path))
        else:
            with Path(path).open("rb") as file:
                content = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError("reading.not_found", file=str(path)) from None
    except PermissionError:
        raise InputError("reading.no_permission", file=str(path)) from None
    except OSError as error:
        raise InputError("reading.unreadable", file=str(path)[:200], reason=error.strerror) from None
    if len(content) > MAX_FILE_BYTES:
        raise InputError("reading.file_too_large", file=file_name(path), limit=MAX_FILE_BYTES >> 20)
    if not content:
        raise InputError("reading.empty", file=file_name(path))
    return content


def _standard_input() -> bytes:
    try:
        return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    except (AttributeError, ValueError, OSError):  # Python gives None for a stream that was closed before it started
        raise InputError("reading.no_standard_input") from None


def is_spreadsheet(content: bytes) -> bool:
    """By content, since portals often serve text named .xls."""
    return content.startswith((ZIP_SIGNATURE, OLE_SIGNATURE))
