"""Which columns hold answers on a scale, and the number for each answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from xlcluster.language import InputError
from xlcluster.reading.cells.answers import TOP_RATING, level_numbers, score_and_label
from xlcluster.reading.cells.forms import Form, is_number, is_present
from xlcluster.reading.cells.grid import Grid
from xlcluster.reading.cells.wording import folded, some_quoted

Scores = dict[int, dict[str, str]]  # by column, the number for each answer as it is written

MOST_ANSWERS = 11
_FIRST_ROWS = 200


def labelled_scores(body: Grid, columns: Sequence[int], missing_codes: Collection[float]) -> Scores:
    """The columns whose words carry a score. `1 - Ana` and `2 - Bia` are names, since they never repeat."""
    scales = {column: scale for column in columns if (scale := _scale(body, column, missing_codes))}
    columns_using = Counter(answer for scale in scales.values() for answer in scale)
    scores = {}
    for column, scale in scales.items():
        is_shared = any(columns_using[answer] > 1 for answer in scale)
        is_complete = len(scale) == len(_answers(body, column))
        has_more_cells = is_present(body.forms[:, column]).sum() > len(scale)
        if is_shared or (is_complete and has_more_cells):
            scores[column] = scale
    return scores


def level_scores(body: Grid, columns: Sequence[int], levels: Sequence[str] | str) -> Scores:
    """A column of numbers keeps its own, though a level may be `0` or `None`."""
    answers = {column: _answers(body, column, missing_too=True) for column in columns}
    everything = dict.fromkeys(answer for found in answers.values() for answer in found)
    score_of = level_numbers(levels, everything)
    scores: Scores = {}
    for column in columns:
        if not any(folded(answer) in score_of for answer in answers[column]):
            continue
        cells = body.cells[:, column]
        scale = {cell: str(score_of[folded(cell)]) for cell in set(cells) if folded(cell) in score_of}
        is_level = np.array([cell in scale for cell in cells])
        if is_level.sum() >= (is_number(body.forms[:, column]) & ~is_level).sum():
            scores[column] = scale
    if not scores:
        raise InputError("reading.levels_unused", answers=some_quoted(everything, 20))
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
    """The column's labelled answers, if each score has one label and each label one score."""
    # The first rows are enough to rule out a column of names.
    for rows in (slice(_FIRST_ROWS), slice(None)):
        answers = _answers(body.take_rows(rows), column)
        if len(answers) > 2 * MOST_ANSWERS:
            return {}
    labelled = {answer: found for answer in answers if (found := score_and_label(answer))}
    pairs = set(labelled.values())
    scores = {score for score, _ in pairs}
    is_one_to_one = len(pairs) == len(scores) == len({label for _, label in pairs})
    if is_one_to_one and all(abs(score) <= TOP_RATING or score in missing_codes for score in scores):
        return {answer: str(score) for answer, (score, _) in labelled.items()}
    return {}
