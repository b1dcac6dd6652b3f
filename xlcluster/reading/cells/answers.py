"""A survey's answers, which stand for numbers: `4 - Good`, or the words that `--levels` lists."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from xlcluster.language import InputError
from xlcluster.reading.cells.forms import MINUS, Form, Mask
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.wording import folded, quoted, split_list, tidy

TOP_RATING = 10
_SCORE = rf"(?P<score>[-+{MINUS}]?\d{{1,3}})"
_LABEL = r"(?P<label>[^\W\d_]{2}.*)"
_LABELLED = (re.compile(rf"{_SCORE} ?[-–—:=.)(] ?{_LABEL}"), re.compile(rf"\({_SCORE}\) ?{_LABEL}"))


def score_and_label(text: str) -> tuple[int, str] | None:
    """`4 - Good` gives 4 and `good`."""
    for pattern in _LABELLED:
        if match := pattern.fullmatch(tidy(text)):
            return int(re.sub(f"[{MINUS}]", "-", match["score"])), folded(match["label"])
    return None


def level_numbers(levels: Sequence[str] | str, cells: Iterable[str]) -> dict[str, int]:
    """Each level, folded, with its score from 1. `cells` show which commas belong to an answer."""
    with_commas = {folded(cell) for cell in cells if "," in cell}
    commas = max((answer.count(",") for answer in with_commas), default=0)
    ordered = split_list(levels, lambda item: folded(item) in with_commas, commas)
    scores = {folded(level): score for score, level in enumerate(ordered, 1)}
    if len(scores) < max(len(ordered), 2):
        raise InputError("reading.bad_levels", value=quoted(", ".join(ordered), 200))
    return scores


def answer_cells(grid: Grid, levels: Sequence[str] | str | None) -> Mask:
    """Where a grid holds answers. `1. Food` may be a heading, so a labelled answer counts only if it recurs."""
    is_text = grid.forms == Form.TEXT
    texts = grid.cells[is_text].tolist()
    uses = Counter([text for text in texts if not text[0].isalpha()])  # a score comes first
    scored = {text: score_and_label(text) for text, count in uses.items() if count > 1}
    answers = {text for text, found in scored.items() if found and abs(found[0]) <= TOP_RATING}
    if levels is not None:
        different = set(texts)
        scores = level_numbers(levels, different)
        answers.update(text for text in different if folded(text) in scores)
    is_answer: Mask = np.zeros_like(is_text)
    if answers:
        is_answer[is_text] = [text in answers for text in texts]
    return is_answer
