"""Bytes to text."""

from __future__ import annotations

import re

from xlcluster.language import InputError, Message

# Windows-1251 is absent because short Portuguese files would be taken for it.
_SINGLE_BYTE = ("cp1252", "mac-roman")
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", *_SINGLE_BYTE)
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
_OTHER_FORMAT = re.compile(r"\s*(?:%PDF|<[?!]|<html|<table|\{\s*\"|\[\s*[\[{]|\{\\rtf)", re.IGNORECASE)


def decode(content: bytes, name: str, encoding: str | None) -> tuple[str, tuple[Message, ...]]:
    """The text, and a note if its encoding is a guess."""
    used = encoding or _detect(content, name)
    try:
        text = content.decode(used)
    except UnicodeError:
        raise InputError("reading.wrong_encoding", file=name, value=used) from None
    except (LookupError, ValueError):
        raise InputError("reading.unknown_encoding", value=used) from None
    if "\0" in text or _BINARY.search(text, 0, 10_000) or _OTHER_FORMAT.match(text):
        raise InputError("reading.not_a_table", file=name)
    for invisible in "\ufeff\u200b\u200e\u200f\x1a":
        text = text.replace(invisible, "")
    if not encoding and used in _SINGLE_BYTE:
        return text, (Message("reading.encoding_guessed", value=used),)
    return text, ()


def _detect(content: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(content, max_bytes=len(content), include_encodings=_ENCODINGS, compat_names=False)
    if found["encoding"] is None:
        raise InputError("reading.not_a_table", file=name)
    return found["encoding"]
