"""Turn a table into a workbook that clusters it with live, readable formulas.

Every name is imported on first use, so that a command pays only for what it needs, and can be interrupted at once.
"""

import os
from importlib import import_module

from xlcluster.version import __version__ as __version__

TYPE_CHECKING = False  # as in `typing`, without the time that importing it takes
if TYPE_CHECKING:
    from xlcluster.assigning import assign as assign
    from xlcluster.audit.verify import verify as verify
    from xlcluster.classroom.grading import grade as grade
    from xlcluster.classroom.setting import exercise as exercise
    from xlcluster.examples.catalogue import example as example
    from xlcluster.language import InputError as InputError
    from xlcluster.methods.registry import *  # noqa: F403
    from xlcluster.methods.result import Result as Result

_HOMES = {
    "InputError": "language",
    "Result": "methods.result",
    "assign": "assigning",
    "example": "examples.catalogue",
    "exercise": "classroom.setting",
    "grade": "classroom.grading",
    "verify": "audit.verify",
}


def __dir__() -> list[str]:
    methods = import_module("xlcluster.methods.registry").METHODS.values()
    return sorted(["__version__", *_HOMES, *(method.__name__ for method in methods)])


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        if name in _HOMES:
            return getattr(import_module(f"xlcluster.{_HOMES[name]}"), name)
        # A method has the name of its package.
        if os.path.isfile(os.path.join(os.path.dirname(__file__), "methods", name, "__init__.py")):
            return getattr(import_module("xlcluster.methods.registry"), name)
        raise AttributeError(f"module 'xlcluster' has no attribute {name!r}")
