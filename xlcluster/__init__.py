"""Turn a table into a workbook that clusters it with live, readable formulas."""

from importlib import import_module
from typing import TYPE_CHECKING

from xlcluster.api import choose_k, hierarchical, kmeans, sequential
from xlcluster.language import InputError
from xlcluster.result import Result
from xlcluster.version import __version__

if TYPE_CHECKING:
    from xlcluster.audit.verify import verify
    from xlcluster.classroom.grading import grade
    from xlcluster.classroom.setting import exercise
    from xlcluster.examples.catalogue import example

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

# Imported on first use, so that writing a workbook does not pay for them.
_LAZY = {
    "example": "examples.catalogue",
    "exercise": "classroom.setting",
    "grade": "classroom.grading",
    "verify": "audit.verify",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'xlcluster' has no attribute {name!r}")
    return getattr(import_module(f"xlcluster.{_LAZY[name]}"), name)
