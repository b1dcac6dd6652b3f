"""What the user is told about the columns, when they are read and when none can be."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from xlcluster.language import InputError, Message
from xlcluster.reading.cells.forms import is_number, is_present
from xlcluster.reading.cells.grid import Values
from xlcluster.reading.cells.wording import quoted, some_quoted
from xlcluster.reading.columns.identifiers import SURE_COUNT, counts_up
from xlcluster.reading.columns.kinds import Kinds
from xlcluster.reading.columns.missing import suspected_code
from xlcluster.reading.columns.ratings import MOST_ANSWERS, answers_in_words
from xlcluster.reading.columns.roles import Roles
from xlcluster.reading.layout.frame import Frame
from xlcluster.table import Reason


def about_columns(key: str, frame: Frame, columns: Iterable[int]) -> list[Message]:
    """The note that lists those columns, if there are any."""
    headings = [frame.headings[column] for column in columns]
    return [Message(key, columns=some_quoted(headings))] if headings else []


def role_notes(frame: Frame, kinds: Kinds, roles: Roles, names_guessed: bool) -> list[Message]:
    notes = []
    if names_guessed and roles.names is not None:
        is_identifier = kinds[roles.names] is Reason.IDENTIFIER
        key = "reading.names_from_identifier" if is_identifier else "reading.names_from"
        if not (frame.transposed and frame.has_row_names and roles.names == 0):
            notes.append(Message(key, column=quoted(frame.headings[roles.names])))
    for reason in Reason:
        columns = [column for column, why in roles.left_out.items() if why is reason]
        notes += about_columns(f"reading.left_out_{reason}", frame, columns)
    texts = [column for column, kind in enumerate(kinds) if kind is Reason.TEXT]
    columns, answers = answers_in_words(frame.body, texts) if len(texts) > 1 else ([], [])
    if len(columns) > 1 and any(roles.left_out.get(column) is Reason.TEXT for column in columns):
        notes.append(_answers_message(frame, columns, answers))
    return notes


def doubts(frame: Frame, kinds: Kinds, variables: Sequence[int], numbers: Mapping[int, Values]) -> list[Message]:
    """About variables that the user did not choose."""
    notes = []
    first = variables[0]
    if not frame.verbatim and len(frame.body) >= SURE_COUNT and counts_up(numbers[first]):
        notes.append(Message("reading.counter_kept", column=quoted(frame.headings[first])))
    texts = [column for column, kind in enumerate(kinds) if kind is Reason.TEXT]
    forms = frame.body.forms
    partly = [at for at in texts if 10 * is_number(forms[:, at]).sum() > is_present(forms[:, at]).sum()]
    return notes + about_columns("reading.partly_numbers", frame, partly)


def code_doubts(frame: Frame, variables: Sequence[int], numbers: Mapping[int, Values]) -> list[Message]:
    codes = {column: code for column in variables if (code := suspected_code(numbers[column])) is not None}
    if frame.verbatim or not codes:
        return []
    headings = some_quoted(frame.headings[column] for column in codes)
    return [Message("reading.code_suspected", columns=headings, code=next(iter(codes.values())))]


def no_variables(frame: Frame, kinds: Kinds) -> InputError:
    headings = some_quoted(frame.headings, 30)
    columns, answers = answers_in_words(frame.body, [at for at, kind in enumerate(kinds) if kind is Reason.TEXT])
    if columns and None not in kinds:
        return InputError("reading.only_answers", choices=headings, answers=_answers_message(frame, columns, answers))
    if is_number(frame.body.forms).any():
        return InputError("reading.no_variables", choices=headings)
    return InputError("reading.only_text", choices=headings)


def check_not_answers(frame: Frame, kinds: Kinds, variables: Sequence[int]) -> None:
    """Words in a column that `--columns` names need `--levels`, and not a correction to one cell."""
    columns, answers = answers_in_words(frame.body, [column for column in variables if kinds[column] is Reason.TEXT])
    if columns:
        message = _answers_message(frame, columns, answers)
        raise InputError(message.key, **message.fields)


def _answers_message(frame: Frame, columns: Sequence[int], answers: Sequence[str]) -> Message:
    headings = some_quoted(frame.headings[column] for column in columns)
    return Message("reading.answers_in_words", columns=headings, answers=some_quoted(answers, MOST_ANSWERS))
