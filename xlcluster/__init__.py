"""Turn a table into a workbook that clusters it with live, readable formulas."""

from importlib import import_module
from typing import TYPE_CHECKING

from xlcluster.language import InputError
from xlcluster.version import __version__

if TYPE_CHECKING:
    from xlcluster.api import choose_k, hierarchical, kmeans, sequential
    from xlcluster.audit.verify import verify
    from xlcluster.classroom.grading import grade
    from xlcluster.classroom.setting import exercise
    from xlcluster.examples.catalogue import example
    from xlcluster.result import Result

__all__ = [
    "InputError",
    "Result",
    "__version__",
    "choose_k",
    "example",
    "exercise",
    "grade",
    "hierarchical",
    "kmeans",
    "sequential",
    "verify",
]

# Imported on first use, so that each command pays only for what it needs.
_LAZY = {
    "Result": "result",
    "choose_k": "api",
    "hierarchical": "api",
    "kmeans": "api",
    "sequential": "api",
    "example": "examples.catalogue",
    "exercise": "classroom.setting",
    "grade": "classroom.grading",
    "verify": "audit.verify",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'xlcluster' has no attribute {name!r}")
    return getattr(import_module(f"xlcluster.{_LAZY[name]}"), name)
