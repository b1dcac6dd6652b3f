"""Comparing what people type, and quoting it back briefly."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from xlcluster.language import some

_MOST_PIECES = 9


def tidy(text: str) -> str:
    """One line, single spaces."""
    return " ".join(text.split())


def folded(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", tidy(text).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def words(heading: str) -> str:
    """`CustomerID` and `customer_id` both give `customer id`."""
    return " ".join(re.findall(r"[^\W_]+|#", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))))


def position_of(name: object, choices: Sequence[str]) -> int | None:
    """The exact spelling wins, since a table may have both `x` and `X`."""
    for spelling in (tidy, lambda text: tidy(text).casefold(), folded):
        spelled = [spelling(choice) for choice in choices]
        if spelling(str(name)) in spelled:
            return spelled.index(spelling(str(name)))
    return None


def split_list(items: Sequence[object] | str, is_known: Callable[[str], bool], most_commas: int) -> list[str]:
    """In one text, commas separate the items, except where the pieces together spell a known one."""
    if not isinstance(items, str):
        return list(map(str, items))
    pieces = items.split(",")
    found = []
    while pieces:
        lengths = range(min(len(pieces), most_commas + 1, _MOST_PIECES), 1, -1)
        length = next((length for length in lengths if is_known(",".join(pieces[:length]))), 1)
        found.append(",".join(pieces[:length]))
        del pieces[:length]
    return [item for item in found if item.strip()]


def quoted(text: object, most: int = 50) -> str:
    line = tidy(str(text))
    return f"“{line}”" if len(line) <= most else f"“{line[:most]}…”"


def some_quoted(texts: Iterable[object], most: int = 8) -> object:
    return some(map(quoted, texts), most)
