"""Where a refusal is shown: beside the control that mends it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from xlcluster.language import InputError, Language
from xlcluster.page.form import Field
from xlcluster.page.request import Values

Refusal = dict[str, object]

# Quoted words are the user's own, and name no option.
_QUOTED_OR_FLAG = re.compile(r"“[^”]*”|(?<![\w-])--?[a-z][a-z-]*")
_SET_BY_ROLES = ("columns", "exclude")


def refusal(error: InputError, form: Sequence[Field], say: Language) -> Refusal:
    """Its field is the first that its words name."""
    text = say.say(error.message)
    names = {field.flag: field.name for field in form}
    named = (names[word] for word in _QUOTED_OR_FLAG.findall(text) if word in names)
    return {"text": text, "field": next(named, None)}


def in_reading(refused: Refusal, *, has_preview: bool) -> Refusal:
    """With no field, it stands under the table, where a click on a role chooses columns more easily than typing."""
    is_about_roles = has_preview and refused["field"] in _SET_BY_ROLES
    return refused | {"in_reading": True, "field": None if is_about_roles else refused["field"]}


def unfilled(form: Sequence[Field], values: Values) -> Field | None:
    """The first field that is required and empty."""
    return next((field for field in form if field.required and not str(values.get(field.name, "")).strip()), None)
