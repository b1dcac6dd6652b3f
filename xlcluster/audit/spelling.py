"""One spelling for formulas that mean the same. Each program that saves a file has its own."""

from __future__ import annotations

import re
from collections.abc import Iterable

from xlcluster.grid.addresses import sheet_name

_TOKEN = re.compile(
    r"""(?P<text>"(?:[^"]|"")*")
    |(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?(?P<first>\$?[A-Z]{1,3}\$?\d+)(?![\w(.])
        (?::(?:(?:'(?:[^']|'')+'|[\w.]+)!)?(?P<last>\$?[A-Z]{1,3}\$?\d+)(?![\w(]))?
    |(?P<word>[^\W\d][\w.]*)
    |(?P<number>(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?)
    |\s+""",
    re.VERBOSE | re.IGNORECASE,
)
_WHOLE_LINES = re.compile(r"\b[A-Z]{1,3}:\$?[A-Z]{1,3}\b|\b\d+:\$?\d+\b")


def canonical(formula: str, sheet: str) -> str:
    """Without `$`, spaces or prefixes, and with every reference naming its sheet."""

    def spell(token: re.Match[str]) -> str:
        if token["first"]:
            owner, first, last = _reference(token, sheet)
            return f"<{owner.upper()}!{first}:{last}>"
        if token["number"]:
            return repr(float(token["number"]))
        return token["text"] or (token["word"] or "").upper().removeprefix("_XLFN.")

    return _TOKEN.sub(spell, formula)


def references(formula: str, sheet: str) -> list[tuple[str, str, str]]:
    """The sheet, first cell and last cell of each range that a formula names."""
    return [_reference(token, sheet) for token in _TOKEN.finditer(formula) if token["first"]]


def has_other_references(formula: str, names: Iterable[str]) -> bool:
    """Whether a formula names cells in a way that `references` does not list: by name, or as whole columns or rows."""
    words = {token["word"].upper() for token in _TOKEN.finditer(formula) if token["word"]}
    return bool(words & {"INDIRECT", *(name.upper() for name in names)} or _WHOLE_LINES.search(formula))


def _reference(token: re.Match[str], sheet: str) -> tuple[str, str, str]:
    owner = sheet_name(token["sheet"]) if token["sheet"] else sheet
    first, last = (cell.replace("$", "").upper() for cell in (token["first"], token["last"] or token["first"]))
    return owner, first, last
