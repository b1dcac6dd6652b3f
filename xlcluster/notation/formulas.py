"""The tokens of a stored formula, and one spelling for formulas that mean the same."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from xlcluster.notation.addresses import Range, parse_area, sheet_name

TOKEN = re.compile(
    r"""(?P<text>"(?:[^"]|"")*")
    |(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?(?P<first>\$?[A-Z]{1,3}\$?\d+)(?![\w(.])
        (?::(?:(?:'(?:[^']|'')+'|[\w.]+)!)?(?P<last>\$?[A-Z]{1,3}\$?\d+)(?![\w(]))?
    |(?P<function>[^\W\d][\w.]*)(?=\s*\()
    |(?P<name>[^\W\d][\w.]*)
    |(?P<number>(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?)
    |(?P<comma>,)
    |\s+""",
    re.VERBOSE | re.IGNORECASE,
)
_TRUTH_CALL = re.compile(r'("[^"]*")|\b(TRUE|FALSE)\(\)')  # LibreOffice's spelling, outside any text
_WHOLE_LINES = re.compile(r"\b[A-Z]{1,3}:\$?[A-Z]{1,3}\b|\b\d+:\$?\d+\b")

_MOST_CHOICES = 30  # in one CHOOSE; with more, LibreOffice gives an error


def quote(text: str) -> str:
    """Text as it stands within a formula."""
    return '"' + text.replace('"', '""') + '"'


def choose(number: object, choices: Sequence[str], skipped: int = 0) -> str:
    """The choice with that number, counted from 1 after those that are `skipped`."""
    place = f"{number}-{skipped}" if skipped else f"{number}"
    if len(choices) <= _MOST_CHOICES:
        return f"CHOOSE({place},{','.join(choices)})"
    early = choose(number, choices[:_MOST_CHOICES], skipped)
    later = choose(number, choices[_MOST_CHOICES:], skipped + _MOST_CHOICES)
    return f"IF({place}<={_MOST_CHOICES},{early},{later})"


def function_name(token: re.Match[str]) -> str:
    """Without the prefix that files give to newer functions."""
    return token["function"].upper().removeprefix("_XLFN.")


def owner(token: re.Match[str], sheet: str) -> str:
    """The sheet that a reference points to, in a formula on `sheet`."""
    return sheet_name(token["sheet"]) if token["sheet"] else sheet


def canonical(formula: str, sheet: str) -> str:
    """Without `$`, spaces or prefixes, and with every reference naming its sheet. Each program has its own habits."""

    def respell(token: re.Match[str]) -> str:
        if token["first"]:
            corners = f"{token['first']}:{token['last'] or token['first']}".replace("$", "")
            return f"<{owner(token, sheet)}!{corners}>".upper()
        if token["number"]:
            return repr(float(token["number"]))
        if token["function"]:
            return function_name(token)
        return token["text"] or token[0].strip().upper()

    return _TRUTH_CALL.sub(r"\1\2", TOKEN.sub(respell, formula))


def references(formula: str, sheet: str) -> Iterator[Range]:
    """Each cell or rectangle that a formula names by its address."""
    for token in TOKEN.finditer(formula):
        if token["first"] and (area := parse_area(f"{token['first']}:{token['last'] or token['first']}")):
            yield Range(owner(token, sheet), area)


def has_other_references(formula: str, names: Iterable[str]) -> bool:
    """Whether a formula names cells in a way that `references` does not list: by name, or as whole columns or rows."""
    words = {token[0].upper() for token in TOKEN.finditer(formula) if token["name"] or token["function"]}
    return bool(words & {"INDIRECT", *(name.upper() for name in names)} or _WHOLE_LINES.search(formula))
