"""Finding a method's part in an exercise."""

from __future__ import annotations

from typing import cast

from xlcluster.methods.exercises import ExercisePart, SheetsPart
from xlcluster.methods.registry import METHODS


def with_exercise() -> list[str]:
    return [name for name, method in METHODS.items() if method.has("exercise")]


def exercise_part(method: str) -> ExercisePart:
    return cast(ExercisePart, METHODS[method].part("exercise"))


def sheets_part(method: str) -> SheetsPart:
    return cast(SheetsPart, METHODS[method].part("exercise_sheets"))
