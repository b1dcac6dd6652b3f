"""What a cell's text looks like, before its column is known."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from xlcluster.reading.cells.vocabulary import DASHES, MISSING


class Form(IntEnum):
    """The order matters: see the masks below."""

    BLANK = 0
    MISSING = 1
    TEXT = 2
    DATE = 3
    MISTYPED = 4  # 12a
    BROKEN = 5  # infinity, or a spreadsheet's error value
    UNSAVED = 6  # a formula with no saved value
    FLAGGED = 7  # 125 b or 125*, as statistics offices mark a value
    STORED = 8  # a number that never was text
    WHOLE = 9  # no point and no comma
    POINT = 10  # proves a decimal point: 1.5 or 1,200,000
    COMMA = 11  # proves a decimal comma: 1,5 or 1.200.000
    EITHER = 12  # 1.200 or 1,200


Forms = NDArray[np.uint8]
Mask = NDArray[np.bool_]


# NumPy compares bytes with a plain int many times faster than with a member of an enum.
def is_number(forms: Forms) -> Mask:
    return forms >= Form.STORED.value


def is_meant_as_number(forms: Forms) -> Mask:
    return forms >= Form.BROKEN.value


def is_word(forms: Forms) -> Mask:
    return (forms >= Form.TEXT.value) & (forms <= Form.DATE.value)


def any_by_row(marks: Forms | Mask) -> Mask:
    return np.asarray(marks.any(axis=1))


def any_by_column(marks: Forms | Mask) -> Mask:
    return np.asarray(marks.any(axis=0))


def is_present(forms: Forms) -> Mask:
    return forms > Form.MISSING.value


CURRENCY = r"(?:R|US|A|C)?\$|[€£¥₽₹]|USD|EUR|BRL|GBP"
MINUS = "−–‐‑‒"
_SIGN = rf"[-+{MINUS}]"
_GAP = r"[ '’]"
_DECORATED = re.compile(
    rf"'?(?:{_SIGN} ?(?:(?:{CURRENCY}) ?)?|(?:{CURRENCY}) *{_SIGN}? ?)?"
    rf"(?P<digits>[9.,](?:[9., '’]*9)?\.?)(?P<power>[eE]{_SIGN}?9+)? ?(?:%|{CURRENCY})?"
)
# Accountants bracket negatives, but a lone (1) numbers a column or a footnote.
_BRACKETED = re.compile(rf"((?:{CURRENCY}) *)?\((?!9\))([^-+{MINUS}]+)\)")
_DIGITS = (
    (Form.WHOLE, re.compile(rf"9+|9{{1,3}}(?:{_GAP}999)+")),
    (Form.EITHER, re.compile(r"9{1,3}[.,]999")),
    (Form.POINT, re.compile(rf"9*\.9+|9+\.|9{{1,3}}(?:(?:,99)*(?:,999)+|(?:{_GAP}999)+)(?:\.9+)?")),
    (Form.COMMA, re.compile(rf"9*,9+|9{{1,3}}(?:(?:\.999)+|(?:{_GAP}999)+)(?:,9+)?")),
)
_MONTH = r"(?:jan|fe[bv]|mar|a[pb]r|ma[yi]|ju[nl]|aug|ago|se[pt]|oct|out|nov|de[cz])[a-zç]{0,6}\.?"
_TIME = r"9?9:99(?::99(?:[.,]9+)?)? ?(?:[ap]m|z|[-+]99:?99)?"
_DATE = re.compile(
    rf"(?:9{{1,4}}([-/.])9?9\1(?:9999|9?9)|9999[-/]99|9?9/9999|9{{1,4}}[-/ ]{_MONTH}(?:[-/ ]9{{2,4}})?"
    rf"|{_MONTH}[-/ ](?:9?9,? )?9{{2,4}})(?:,?[ t]{_TIME})?|{_TIME}",
    re.IGNORECASE,
)
_BROKEN = re.compile(rf"{_SIGN}?(?:inf|infinity|∞)|#[A-ZÀ-Я/9]+[!?]|#{{3,}}|Err:999", re.IGNORECASE)
_MISTYPED = re.compile(r"[^\w]{0,3}[OolI]?[.,]?9[9\W]*(?:[^\W9]{1,2}[9\W]*)?")
_ACCOUNTING_DASH = re.compile(rf"(?:{CURRENCY}) *-|- *(?:{CURRENCY})")
# Eurostat's letters. Those that could be a multiplier, as in 5 k, 5 m and 5 bn, are not flags.
_FLAG = re.compile(r"(?<=[\d:])(?:\s+(?!bn)[bcdefinprsuz]{1,3}|\s*\([a-jln-z]{1,3}\)|\s*[*†‡]{1,3})$")
# Too long for a word such as `none` or `infinity`. It spares a column of names, each a new shape, the other patterns.
_PLAINLY_WORDS = re.compile(r"[^\W9][^9]{7,}[^\W9]")
_NINES = bytes.maketrans(b"012345678", b"9" * 9)
_LONGEST_NUMBER = 400
_BATCH = 4000


def forms_of(cells: Sequence[str] | NDArray[np.object_]) -> Forms:
    """With every digit turned to 9, a million cells have only a few shapes to classify."""
    forms = np.empty(len(cells), np.uint8)
    known = _FormsByShape()
    for start in range(0, len(cells), _BATCH):
        batch = cells[start : start + _BATCH]
        text = "\0".join(batch.tolist() if isinstance(batch, np.ndarray) else batch)
        shapes = text.encode(errors="replace").translate(_NINES).split(b"\0")
        forms[start : start + _BATCH] = bytearray(map(known.__getitem__, shapes))
    return forms


class _FormsByShape(dict[bytes, int]):
    def __missing__(self, shape: bytes) -> int:
        form = self[shape] = int(_form_of(shape.decode()))
        return form


def without_flag(text: str) -> str:
    return _FLAG.sub("", text)


def is_dash(text: str) -> bool:
    return text in DASHES or bool(_ACCOUNTING_DASH.fullmatch(text))


def _form_of(shape: str) -> Form:
    if not shape:
        return Form.BLANK
    if len(shape) > _LONGEST_NUMBER:
        return Form.TEXT
    shape = " ".join(shape.split())
    if _PLAINLY_WORDS.fullmatch(shape):
        return Form.TEXT
    if without_flag(shape).lower() in MISSING or is_dash(shape):
        return Form.MISSING
    if _BROKEN.fullmatch(shape):
        return Form.BROKEN
    if "9" not in shape:
        return Form.TEXT
    if (form := _number_form(shape)) is not None:
        return form
    if _number_form(without_flag(shape)) is not None:
        return Form.FLAGGED
    if _DATE.fullmatch(shape):
        return Form.DATE
    return Form.MISTYPED if _MISTYPED.fullmatch(shape) else Form.TEXT


def _number_form(shape: str) -> Form | None:
    if bracketed := _BRACKETED.fullmatch(shape):
        shape = (bracketed[1] or "") + bracketed[2]
    if number := _DECORATED.fullmatch(shape):
        for form, pattern in _DIGITS:
            if pattern.fullmatch(number["digits"]):
                if form is Form.EITHER and number["power"]:
                    return Form.POINT if "." in shape else Form.COMMA
                return form
    return None
