"""The one interface behind which every method stands."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, Protocol, cast

from xlcluster.format.inputs import Inputs
from xlcluster.format.settings import Settings
from xlcluster.language import speaking
from xlcluster.methods.options import Options
from xlcluster.methods.problem import Problem, problem_of
from xlcluster.methods.size import within_size
from xlcluster.reference.points import Expected

if TYPE_CHECKING:
    from xlcluster.methods.result import Result
    from xlcluster.workbook.draft import Draft

Keywords = ParamSpec("Keywords")


class Planning(Protocol):
    def cluster(self, problem: Problem, options: Any) -> Result:
        """Cluster the table, and plan the workbook that does the same. Raises TooLarge."""


class Reference(Protocol):
    def expected(self, settings: Any, inputs: Inputs) -> Expected:
        """What a workbook with these inputs must show. Raises UnusableInput."""


class Sheets(Protocol):
    def add_working(self, draft: Draft, settings: Any) -> Any:
        """The inputs and the method's own steps: all that an exercise holds."""

    def add_answers(self, draft: Draft, working: Any) -> None:
        """The results, the charts and the summary, from what `add_working` returned."""


class Kind:
    """A kind of workbook: what it takes to build one and to verify it.

    Its parts are modules of its settings' package, imported on first use. So `verify` never loads a sheet builder.
    """

    def __init__(self, settings: type[Settings]) -> None:
        self.settings = settings
        self._package = settings.__module__

    @property
    def reference(self) -> Reference:
        return cast(Reference, self.part("reference"))

    @property
    def sheets(self) -> Sheets:
        return cast(Sheets, self.part("sheets"))

    def has(self, part: str) -> bool:
        return find_spec(f"{self._package}.{part}") is not None

    def part(self, name: str) -> object:
        return import_module(f"{self._package}.{name}")


class Method(Kind, Generic[Keywords]):
    """Calling it is the method's Python API, whose keywords are the fields of its options."""

    def __init__(self, name: str, options: Callable[Keywords, Options], settings: type[Settings]) -> None:
        super().__init__(settings)
        self.name = name
        self.options = options
        self.__name__ = name.replace("-", "_")
        self.__doc__ = options.__doc__
        self.__signature__ = inspect.signature(options).replace(return_annotation="Result")

    def __call__(self, *arguments: Keywords.args, **keywords: Keywords.kwargs) -> Result:
        with speaking(str(keywords.get("lang", "en"))) as say:
            options = self.options(*arguments, **keywords)
            problem = problem_of(options, say)
            return within_size(problem, lambda part: self.planning.cluster(part, options))

    @property
    def planning(self) -> Planning:
        return cast(Planning, self.part("planning"))
