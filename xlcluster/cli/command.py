"""A command and its arguments, as data. Their values are checked by the API."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import MISSING, dataclass, fields
from typing import Annotated, Any, get_args, get_origin

from xlcluster.language import Language
from xlcluster.methods.options import hints

# What was typed, by each argument's name. A switch is always there, and any other argument only if it was given.
Given = dict[str, Any]


@dataclass(frozen=True)
class Argument:
    """Its help is the first of these phrases that exists:

        help.<command>.<name>    help.arguments.<name>    reading.help.<name>

    For an argument that takes a value, the phrase reads "PLACEHOLDER: words".
    """

    name: str  # the API's keyword: `max_k` is typed as --max-k
    kind: type = str  # or int, float, or bool for a switch
    positional: bool = False
    required: bool = False
    many: bool = False  # one value or more


@dataclass(frozen=True)
class Command:
    """Its help is the phrase help.commands.<name>. Every command also takes --lang."""

    name: str
    arguments: Sequence[Argument]
    run: Callable[[Language, Given], int]  # returns the exit status


OUTPUT = Argument("output")
FORCE = Argument("force", bool)


def arguments_of(options: Any) -> list[Argument]:
    """One for each field of a dataclass of options. The fields that a subclass adds come first."""
    lineage = [kind for kind in options.__mro__ if hasattr(kind, "__dataclass_fields__")]

    def generation(name: str) -> int:
        return sum(name in kind.__dataclass_fields__ for kind in lineage)

    return [
        Argument(
            field.name,
            kind=_kind(hints(options)[field.name]),
            positional=field.name == "data",
            required=field.default is MISSING and field.default_factory is MISSING,
        )
        for field in sorted(fields(options), key=lambda field: generation(field.name))
        if field.name != "lang"
    ]


def _kind(hint: Any) -> type:
    """A field that may be text is left as it was typed."""
    plain = get_args(hint)[0] if get_origin(hint) is Annotated else hint
    kinds = set(get_args(plain) or [plain]) - {type(None)}
    return next((kind for kind in (bool, int, float) if kinds == {kind}), str)
