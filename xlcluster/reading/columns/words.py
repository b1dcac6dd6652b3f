"""Columns that are clustered as words: categories, and answers of yes or no."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from xlcluster.language import InputError, Message
from xlcluster.reading.cells.answers import level_numbers, score_and_label
from xlcluster.reading.cells.forms import Form, Mask, is_present
from xlcluster.reading.cells.grid import Values, distinct
from xlcluster.reading.cells.vocabulary import NO, YES
from xlcluster.reading.cells.wording import folded, quoted, some_quoted
from xlcluster.reading.columns.choosing import Choices
from xlcluster.reading.columns.contents import Contents
from xlcluster.reading.columns.missing import parse_codes
from xlcluster.reading.columns.notes import about_columns
from xlcluster.reading.columns.roles import DISTINCT_SHARE, Roles
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.options import ReadOptions
from xlcluster.table import Holds, Reason, Word

_KNOWN_SHARE = 0.8  # of a column's cells that say yes or no, for the rest to be slips


@dataclass(frozen=True, kw_only=True)
class Worded:
    holds: Holds = Holds.NUMBERS
    cells: dict[int, list[Word | None]] = field(default_factory=dict)  # by column, with None for a gap
    answers: dict[str, bool] = field(default_factory=dict)  # as in Table
    unfit: frozenset[int] = frozenset()  # columns of numbers, where only yes and no will do

    def words(self, column: int) -> tuple[Word, ...]:
        """As in Table. The first is 0, which is what `--missing zero` puts in a gap."""
        return tuple(dict.fromkeys([0.0, *(cell for cell in self.cells[column] if cell is not None)]))

    def applied_to(self, contents: Contents) -> Contents:
        """With each of its columns as a variable, whose numbers are places among its words."""
        kinds = [Reason.NOT_YES_OR_NO if at in self.unfit else kind for at, kind in enumerate(contents.kinds)]
        return replace(
            contents,
            kinds=[None if column in self.cells else kind for column, kind in enumerate(kinds)],
            numbers=contents.numbers | self.places(),
        )

    def places(self) -> dict[int, Values]:
        found = {}
        for column, cells in self.cells.items():
            place_of: dict[Word | None, int] = {word: place for place, word in enumerate(self.words(column))}
            found[column] = np.array([place_of.get(cell, np.nan) for cell in cells], dtype=float)
        return found

    def notes(self, frame: Frame, roles: Roles) -> list[Message]:
        if self.holds is Holds.MIXED:
            return about_columns("reading.as_categories", frame, (at for at in roles.variables if at in self.cells))
        if self.holds is Holds.YES_NO:
            yes = some_quoted(word for word, is_yes in self.answers.items() if is_yes)
            return [Message("reading.as_yes", words=yes)] if yes else []
        return _pointer_to_categories(frame, roles)


def read_words(frame: Frame, contents: Contents, choices: Choices, options: ReadOptions) -> Worded:
    """None are read unless the options accept them."""
    unavailable = choices.reserved | choices.excluded | choices.describing
    wanted = choices.variables or dict.fromkeys(range(frame.has_row_names, len(frame.headings)), False)
    offered = {column: is_named for column, is_named in wanted.items() if column not in unavailable}
    if Holds.YES_NO in options.accepts:
        return _answers(frame, contents, offered, options)
    if Holds.MIXED in options.accepts:
        columns = [at for at in offered if at in choices.categories or _is_category(frame, contents, at, offered[at])]
        return Worded(holds=Holds.MIXED, cells={at: word_cells(frame, contents, at, options) for at in columns})
    return Worded()


def _is_category(frame: Frame, contents: Contents, column: int, is_named: bool) -> bool:
    kind = contents.kinds[column]
    if column in contents.recoded["reading.labels_scored"] and column in contents.numbers:
        return len(distinct(contents.numbers[column])) <= 2
    if is_named:
        return kind in (Reason.TEXT, Reason.DATE, Reason.CATEGORY)
    return _looks_like_category(frame, column, kind)


def _looks_like_category(frame: Frame, column: int, kind: Reason | None) -> bool:
    """Words that hardly ever repeat are names or remarks."""
    if kind is not Reason.TEXT:
        return kind is Reason.CATEGORY
    words = [text.lower() for text in frame.body.column_texts(column) if text]
    return len(set(words)) < DISTINCT_SHARE * len(words)


def word_cells(frame: Frame, contents: Contents, column: int, options: ReadOptions) -> list[Word | None]:
    """Codes stay numbers, and words stay as they were written."""
    texts = frame.body.column_texts(column)
    numbers = contents.numbers.get(column)
    if numbers is not None and not (frame.body.forms[:, column] == Form.TEXT).any():
        return [None if np.isnan(number) else number for number in numbers.tolist()]
    is_filled: Mask = is_present(contents.reader.body.forms[:, column]) if numbers is None else ~np.isnan(numbers)
    not_gaps = _not_gaps(frame, options)
    return [text if filled or text.lower() in not_gaps else None for text, filled in zip(texts, is_filled, strict=True)]


def _not_gaps(frame: Frame, options: ReadOptions) -> Collection[str]:
    """Words that would mark a gap among numbers, and are answers here: None as a category, or a dash as a level."""
    if Holds.YES_NO in options.accepts:
        return _meanings(frame, options)
    return {"none"} - parse_codes(options.missing_code).words


def _answers(frame: Frame, contents: Contents, offered: Mapping[int, bool], options: ReadOptions) -> Worded:
    meanings = _meanings(frame, options)
    columns = {}
    answers: dict[str, bool] = {}
    for column, is_named in offered.items():
        if not is_named and contents.kinds[column] not in (None, Reason.TEXT, Reason.CATEGORY):
            continue
        cells = word_cells(frame, contents, column, options)
        said = {cell: _meaning(cell, meanings) for cell in dict.fromkeys(cells) if cell is not None}
        strays = [row for row, cell in enumerate(cells) if cell is not None and said[cell] is None]
        if not strays:
            columns[column] = cells
            answers |= {_spelled(cell).lower(): bool(is_yes) for cell, is_yes in said.items()}
            continue
        is_mostly_known = len(strays) <= (1 - _KNOWN_SHARE) * (len(cells) - cells.count(None)) + 1e-9
        if is_named or (is_mostly_known and {True, False} <= set(said.values())):
            raise InputError("reading.not_yes_or_no", **frame.cell(strays[0], column))
    if not columns:
        raise InputError("reading.no_yes_or_no", choices=some_quoted(frame.headings, 30))
    numeric = (at for at in offered if contents.kinds[at] in (None, Reason.CATEGORY) and at not in columns)
    return Worded(holds=Holds.YES_NO, cells=columns, answers=answers, unfit=frozenset(numeric))


def _meanings(frame: Frame, options: ReadOptions) -> dict[str, bool]:
    """Whether each folded word says yes. `--levels` gives a no and then a yes."""
    meanings = dict.fromkeys(YES, True) | dict.fromkeys(NO, False)
    if options.levels is None:
        return meanings
    scores = level_numbers(options.levels, frame.body.cells.ravel().tolist())
    if len(scores) != 2:
        raise InputError("reading.two_levels", value=quoted(", ".join(scores), 200))
    return meanings | {level: score == 2 for level, score in scores.items()}


def _meaning(cell: Word, meanings: Mapping[str, bool]) -> bool | None:
    text = _spelled(cell)
    _, label = score_and_label(text) or (0, "")
    return meanings.get(folded(text), meanings.get(label))


def _spelled(cell: Word) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def _pointer_to_categories(frame: Frame, roles: Roles) -> list[Message]:
    """Where more columns were left out as categories than are clustered."""
    unused = {at: why for at, why in roles.left_out.items() if why in (Reason.TEXT, Reason.CATEGORY)}
    if roles.names is not None:
        unused[roles.names] = Reason.TEXT
    if len(unused) <= len(roles.variables):
        return []
    categories = sum(_looks_like_category(frame, column, why) for column, why in unused.items())
    return [Message("reading.mostly_categories")] if categories > len(roles.variables) else []
