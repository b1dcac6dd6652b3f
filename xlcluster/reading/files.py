"""A path to bytes, and bytes to text."""

from __future__ import annotations

import math
import os
import re
import sys
from pathlib import Path

from xlcluster.language import InputError, Message
from xlcluster.limits import MAX_FILE_BYTES

FilePath = str | os.PathLike[str]
ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"  # .xls, and any encrypted Office file
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1251"]
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_OTHER_FORMAT = re.compile(r"\s*(?:%PDF|<[?!]|<html|<table|\{\s*\"|\[\s*[\[{]|\{\\rtf)", re.IGNORECASE)


def file_name(path: FilePath) -> str:
    return "stdin" if path == "-" else Path(path).name or str(path)


def read_bytes(path: FilePath) -> bytes:
    try:
        if path == "-":
            content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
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


def is_spreadsheet(content: bytes) -> bool:
    """By content, since portals often serve text named .xls."""
    return content.startswith((ZIP_SIGNATURE, OLE_SIGNATURE))


def decode(content: bytes, name: str, encoding: str | None) -> tuple[str, tuple[Message, ...]]:
    """The text, and a note if its encoding is a guess."""
    text, guess = _detected(content) if encoding is None else (_decoded(content, name, encoding), "")
    if text is None or "\0" in text or _BINARY.search(text, 0, 10_000) or _OTHER_FORMAT.match(text):
        raise InputError("reading.not_a_table", file=name)
    for invisible in "\ufeff\u200b\u200e\u200f\x1a":
        text = text.replace(invisible, "")
    return text, (Message("reading.encoding_guessed", value=guess),) if guess.startswith("cp") else ()


def _detected(content: bytes) -> tuple[str | None, str]:
    from charset_normalizer import from_bytes

    # The library takes digits, punctuation and signs such as € for a wrong encoding. So no match is ruled out
    # for looking odd. Valid UTF-8 hardly ever arises by chance and ranks first; lone Cyrillic letters rank last.
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = max(
        matches, key=lambda match: ("utf_8" in match.could_be_from_charset, _is_plausible(str(match))), default=None
    )
    return (None, "") if best is None else (str(best), best.encoding)


def _is_plausible(text: str) -> bool:
    return not re.search("[Ѐ-џ]", text) or bool(re.search("[Ѐ-џ]{3}", text))


def _decoded(content: bytes, name: str, encoding: str) -> str:
    try:
        return content.decode(encoding)
    except LookupError:
        raise InputError("reading.unknown_encoding", value=encoding) from None
    except UnicodeError:
        raise InputError("reading.wrong_encoding", file=name, value=encoding) from None
