"""Which columns are variables, and which names the rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xlcluster.language import InputError, Message
from xlcluster.reading.cells.forms import is_number, is_present
from xlcluster.reading.cells.wording import position_of, quoted, some_quoted
from xlcluster.reading.columns.kinds import Kind, column_kinds, counts_rows
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.options import ReadOptions

_SUSPICIOUS_COUNT = 6
_MOST_COMMAS_IN_HEADING = 8


@dataclass(frozen=True)
class Roles:
    variables: list[int]
    names: int | None
    classes: int | None
    start: int | None
    notes: list[Message]


def assign_roles(frame: Frame, options: ReadOptions) -> Roles:
    named = (options.name_column, options.class_column, options.start_column)
    names, classes, start = (None if name is None else _find_column(frame, name) for name in named)
    kinds = column_kinds(frame)
    free = [column for column in range(len(kinds)) if column not in (names, classes, start)]
    if options.columns is None:
        variables = [column for column in free if kinds[column] is Kind.NUMBER]
    else:
        variables = _chosen(frame, options.columns, free)
    if not variables:
        raise InputError("reading.no_variables", choices=some_quoted(frame.headings, 30))
    unused = [column for column in free if column not in variables]
    notes = []
    if names is None and (names := _best_names(frame, kinds, unused)) is not None:
        unused.remove(names)
        key = "reading.names_from_identifier" if kinds[names] is Kind.IDENTIFIER else "reading.names_from"
        notes.append(Message(key, column=quoted(frame.headings[names])))
    notes += _left_out_notes(frame, kinds, unused)
    if options.columns is None:
        notes += _doubts(frame, kinds, variables)
    return Roles(variables, names, classes, start, notes)


def _find_column(frame: Frame, name: object) -> int:
    column = position_of(name, frame.headings)
    if column is None:
        column = position_of(name, [str(number + 1) for number in range(len(frame.headings))])
    if column is None:
        raise InputError("reading.unknown_column", name=quoted(name), choices=some_quoted(frame.headings, 30))
    return column


def _chosen(frame: Frame, wanted: Sequence[str] | str, free: list[int]) -> list[int]:
    names = _split_names(wanted, frame.headings) if isinstance(wanted, str) else wanted
    columns = [_find_column(frame, name) for name in names]
    for position, column in enumerate(columns):
        if column not in free or column in columns[:position]:
            raise InputError("reading.column_twice", name=quoted(frame.headings[column]))
    return columns


def _split_names(text: str, headings: Sequence[str]) -> list[str]:
    """Commas separate names, except where the pieces together spell a heading."""
    pieces, names = text.split(","), []
    commas = min(max(heading.count(",") for heading in headings), _MOST_COMMAS_IN_HEADING)
    while pieces:
        spans = range(min(len(pieces), commas + 1), 1, -1)
        span = next((span for span in spans if position_of(",".join(pieces[:span]), headings) is not None), 1)
        names.append(",".join(pieces[:span]))
        del pieces[:span]
    return [name for name in names if name.strip()]


def _best_names(frame: Frame, kinds: list[Kind], unused: list[int]) -> int | None:
    """The first column that tells most rows apart, words before codes and dates; else the most varied."""
    if frame.has_row_names and 0 in unused and not counts_rows(frame, 0):
        return 0
    order = [Kind.TEXT, Kind.IDENTIFIER, Kind.DATE]
    candidates = [column for column in unused if kinds[column] in order]
    variety = {}
    for column in sorted(candidates, key=lambda column: order.index(kinds[column])):
        variety[column] = len(set(frame.body.column_texts(column)) - {""}) / len(frame.body)
        if variety[column] >= 0.8:
            return column
    filled = [column for column in variety if (frame.body.forms[:, column] > 0).mean() > 0.5]
    return max(filled, key=variety.__getitem__, default=None)


def _left_out_notes(frame: Frame, kinds: list[Kind], unused: list[int]) -> list[Message]:
    groups = {kind: [frame.headings[column] for column in unused if kinds[column] is kind] for kind in Kind}
    return [
        Message(kind.value or "reading.left_out_not_chosen", columns=some_quoted(headings))
        for kind, headings in groups.items()
        if headings
    ]


def _doubts(frame: Frame, kinds: list[Kind], variables: list[int]) -> list[Message]:
    notes = []
    first = variables[0]
    if not frame.verbatim and len(frame.body) >= _SUSPICIOUS_COUNT and counts_rows(frame, first):
        notes.append(Message("reading.counter_kept", column=quoted(frame.headings[first])))
    forms = frame.body.forms
    partly = 10 * is_number(forms).sum(axis=0) > is_present(forms).sum(axis=0)
    mixed = [frame.headings[at] for at, kind in enumerate(kinds) if kind is Kind.TEXT and partly[at]]
    if mixed:
        notes.append(Message("reading.partly_numbers", columns=some_quoted(mixed)))
    return notes
