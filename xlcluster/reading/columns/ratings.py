"""Answers on a scale: `4 - Good`, or words that `--levels` puts in order."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence

from xlcluster.language import InputError
from xlcluster.reading.cells.forms import MINUS, Form, is_number, is_present
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.wording import folded, quoted, some_quoted, split_list

Scores = dict[int, dict[str, str]]  # by column, the number for each answer as it is written

_SCORE = rf"(?P<score>[-+{MINUS}]?\d{{1,3}})"
_LABEL = r"(?P<label>[^\W\d_]{2}.*)"
_LABELLED = (re.compile(rf"{_SCORE} ?[-–—:=.)(] ?{_LABEL}"), re.compile(rf"\({_SCORE}\) ?{_LABEL}"))
_TOP_SCORE = 10
MOST_ANSWERS = 11


def labelled_scores(body: Grid, columns: Sequence[int], missing_codes: Collection[float]) -> Scores:
    """The columns whose words all carry a score. `1 - Ana` and `2 - Bia` are names, since they never repeat."""
    scales = {column: scale for column in columns if (scale := _scale(body, column, missing_codes))}
    uses = Counter(answer for column, scale in scales.items() for answer in body.cells[:, column] if answer in scale)
    return {
        column: scale
        for column, scale in scales.items()
        if any(uses[answer] > 1 for answer in scale) or is_number(body.forms[:, column]).any()
    }


def level_scores(body: Grid, columns: Sequence[int], levels: Sequence[str] | str) -> Scores:
    """The levels count from 1. A column of numbers keeps its own, though a level may be `0` or `None`."""
    written = {column: Counter(body.cells[:, column].tolist()) for column in columns}
    spelled = {cell: folded(cell) for column in columns for cell in _answers(body, column, missing_too=True)}
    known = set(spelled.values())
    commas = max((answer.count(",") for answer in known), default=0)
    ordered = split_list(levels, lambda item: folded(item) in known, commas)
    score_of = {folded(level): str(score) for score, level in enumerate(ordered, 1)}
    if len(score_of) < max(len(ordered), 2):
        raise InputError("reading.bad_levels", value=quoted(", ".join(ordered), 200))
    scores: Scores = {}
    for column in columns:
        if not any(spelled[cell] in score_of for cell in _answers(body, column, missing_too=True)):
            continue
        scale = {cell: score_of[folded(cell)] for cell in written[column] if folded(cell) in score_of}
        numbers = body.forms[:, column] >= Form.STORED
        if sum(written[column][cell] for cell in scale) >= sum(
            cell not in scale for cell in body.cells[numbers, column]
        ):
            scores[column] = scale
    if not scores:
        raise InputError("reading.levels_unused", answers=some_quoted(spelled, 20))
    return scores


def answers_in_words(body: Grid, columns: Sequence[int]) -> tuple[list[int], list[str]]:
    """The largest group of text columns that share a few answers, and those answers. It may be a single column."""
    groups: list[tuple[list[int], list[str]]] = []
    for column in columns:
        answers = _answers(body, column)
        if not 1 < len(answers) <= MOST_ANSWERS:
            continue
        for members, shared in groups:
            new = [answer for answer in answers if answer not in shared]
            if 2 * len(new) <= len(answers) and len(shared) + len(new) <= MOST_ANSWERS:
                members.append(column)
                shared.extend(new)
                break
        else:
            groups.append(([column], answers))
    repeating = [group for group in groups if len(group[1]) < is_present(body.forms[:, group[0]]).sum()]
    return max(repeating, key=lambda group: len(group[0]), default=([], []))


def _answers(body: Grid, column: int, missing_too: bool = False) -> list[str]:
    """The column's different cells, other than numbers, in the order in which they first appear."""
    forms = body.forms[:, column]
    is_answer = (forms >= (Form.MISSING if missing_too else Form.TEXT)) & ~is_number(forms)
    return list(dict.fromkeys(body.cells[is_answer, column].tolist()))


def _scale(body: Grid, column: int, missing_codes: Collection[float]) -> dict[str, str]:
    scores: dict[str, int] = {}
    labels = set()
    for answer in _answers(body, column):
        match = next(filter(None, (pattern.fullmatch(answer) for pattern in _LABELLED)), None)
        if match is None:
            return {}
        scores[answer] = int(re.sub(f"[{MINUS}]", "-", match["score"]))
        labels.add((scores[answer], folded(match["label"])))
    is_one_to_one = len(labels) == len(set(scores.values())) == len({label for _, label in labels})
    if is_one_to_one and all(abs(score) <= _TOP_SCORE or score in missing_codes for score in scores.values()):
        return {answer: str(score) for answer, score in scores.items()}
    return {}
