"""The table as it was read: its first rows, each column's role, and the options that change a role."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from xlcluster.language import InputError, Language
from xlcluster.page.request import Request, Values
from xlcluster.page.source import MatrixFrame, frame_of, options_of, table_of
from xlcluster.reading.columns.choosing import Choices, choices_of
from xlcluster.reading.layout.frame import Frame
from xlcluster.reading.report import range_words
from xlcluster.table import ColumnReport, Role, Table

_ROWS_SHOWN = 5
_COLUMNS_SHOWN = 300
_LONGEST_CELL = 60
_ROLES_OFFERED = (Role.VARIABLE, Role.NAMES, Role.CLASSES, Role.LEFT_OUT)
_OPTION_OF_ROLE = {Role.NAMES: "name_column", Role.CLASSES: "class_column"}


def preview(frame: Frame, request: Request, table: Table | None) -> dict[str, object]:
    """With no table, since reading was refused, only the roles that the user gave are known."""
    say = request.say
    reports = {report.heading: report for report in table.columns} if table else _given_roles(frame, request)
    rows = range(min(len(frame.body), _ROWS_SHOWN))
    roles = () if isinstance(frame, MatrixFrame) else _ROLES_OFFERED
    size = say("page.table_size", rows=len(frame.body), columns=len(frame.headings))
    return {
        "roles": [(role, say(f"reading.role.{role}")) for role in roles],
        "columns": [_column(heading, reports.get(heading), say) for heading in frame.headings[:_COLUMNS_SHOWN]],
        "rows": [[text[:_LONGEST_CELL] for text in frame.body.row_texts(row)[:_COLUMNS_SHOWN]] for row in rows],
        "size": f"{size} {say('page.about_roles')}" if roles else size,
        "notes": [say.say(note) for note in (table.notes if table else frame.notes)],
    }


def with_role(request: Request) -> Values:
    """The request's values, changed so that its column has its role and no other."""
    frame = frame_of(request)
    heading = request.column
    if heading not in frame.headings:  # the table has changed since the click
        return request.values
    role = Role(request.role)
    choices = _choices(frame, request)
    column = frame.headings.index(heading)
    changed = dict(request.values)
    for option, holder in (("name_column", choices.names), ("class_column", choices.classes)):
        if holder == column:
            changed[option] = ""
    if role in _OPTION_OF_ROLE:
        changed[_OPTION_OF_ROLE[role]] = heading
    excluded = choices.excluded | {column} if role is Role.LEFT_OUT else choices.excluded - {column}
    changed["exclude"] = _listed(frame, sorted(excluded))
    if column in choices.describing:
        changed["describe_by"] = _listed(frame, sorted(choices.describing - {column}))
    # A range steps over the other roles by itself, but a column named singly would be asked for twice.
    if choices.variables and choices.variables.get(column) and role in _OPTION_OF_ROLE:
        changed["columns"] = _listed(frame, (other for other in choices.variables if other != column))
    return _with_variable(frame, request.with_values(changed)) if role is Role.VARIABLE else changed


def _with_variable(frame: Frame, request: Request) -> Values:
    """A column that the reader would not take of its own accord has to be named, and so the others with it."""
    try:
        variables = table_of(request).variables
    except InputError:
        variables = tuple(frame.headings[column] for column in _choices(frame, request).variables or ())
    if request.column in variables:
        return request.values
    columns = [at for at, heading in enumerate(frame.headings) if heading in (*variables, request.column)]
    return {**request.values, "columns": _listed(frame, columns)}


def _choices(frame: Frame, request: Request) -> Choices:
    return choices_of(frame, options_of(request), None)


def _listed(frame: Frame, columns: Iterable[int]) -> str:
    return ",".join(frame.headings[column] for column in columns)


def _given_roles(frame: Frame, request: Request) -> dict[str, ColumnReport]:
    roles: dict[int | None, Role] = {}
    with suppress(InputError):
        choices = _choices(frame, request)
        roles |= dict.fromkeys(choices.variables or (), Role.VARIABLE)
        roles |= dict.fromkeys(choices.excluded, Role.LEFT_OUT)
        roles |= {choices.names: Role.NAMES, choices.classes: Role.CLASSES}
    return {name: ColumnReport(heading=name, role=roles[at]) for at, name in enumerate(frame.headings) if at in roles}


def _column(heading: str, report: ColumnReport | None, say: Language) -> dict[str, object]:
    if report is None:
        return {"heading": heading, "role": "", "roleWords": "?", "detail": ""}
    detail = say(f"reading.reason.{report.reason}") if report.reason else range_words(report.range or (), say)
    return {"heading": heading, "role": report.role, "roleWords": say(f"reading.role.{report.role}"), "detail": detail}
