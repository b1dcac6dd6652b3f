"""Which columns are variables, which names the rows, and why the others are left out."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.reading.cells.forms import Form
from xlcluster.reading.columns.choosing import Choices
from xlcluster.reading.columns.kinds import Kinds
from xlcluster.reading.layout.frame import Frame
from xlcluster.table import Reason

_NOT_NUMBERS = (Reason.TEXT, Reason.DATE, Reason.EMPTY, Reason.STRAY, Reason.NOT_YES_OR_NO)
_BEST_NAMES_FIRST = (Reason.TEXT, Reason.IDENTIFIER, Reason.DATE)
DISTINCT_SHARE = 0.8


@dataclass(frozen=True, kw_only=True)
class Roles:
    variables: list[int]
    names: int | None
    left_out: dict[int, Reason]


def assign_roles(frame: Frame, kinds: Kinds, choices: Choices) -> Roles:
    if choices.variables is None:
        wanted = [column for column, kind in enumerate(kinds) if kind is None]
    else:  # a range steps over what cannot be a variable
        wanted = [at for at, is_named in choices.variables.items() if is_named or kinds[at] not in _NOT_NUMBERS]
    unavailable = choices.reserved | choices.excluded | choices.describing
    variables = [column for column in wanted if column not in unavailable]
    used = choices.reserved.union(variables)
    left_out = {
        column: Reason.EXCLUDED if column in choices.excluded else kind or Reason.NOT_CHOSEN
        for column, kind in enumerate(kinds)
        if column not in used
    }
    left_out |= dict.fromkeys(choices.describing - used, Reason.DESCRIBING)
    names = choices.names
    if names is None and (names := _best_names(frame, left_out)) is not None:
        del left_out[names]
    return Roles(variables=variables, names=names, left_out=left_out)


def _best_names(frame: Frame, unused: dict[int, Reason]) -> int | None:
    """The first column that tells most rows apart, words before codes and dates; else the most varied."""
    candidates = [column for kind in _BEST_NAMES_FIRST for column in unused if unused[column] is kind]
    if frame.has_row_names and 0 in candidates and not frame.body.counts_rows(0):
        return 0
    variety = {}
    for column in candidates:
        variety[column] = len(set(filter(None, frame.body.column_texts(column)))) / len(frame.body)
        if variety[column] >= DISTINCT_SHARE:
            return column
    filled = [column for column in variety if (frame.body.forms[:, column] != Form.BLANK).mean() > 0.5]
    return max(filled, key=variety.__getitem__, default=None)
