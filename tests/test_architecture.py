"""Imports follow the one-way flow of docs/architecture.md, and only a method's own package knows it by name."""

import ast
import subprocess
import sys
from importlib.util import resolve_name

import pytest

import xlcluster
from tests.support import ROOT
from xlcluster.methods.registry import METHODS

PACKAGE = ROOT / "xlcluster"
BASE = {"language", "limits", "table", "version"}
SHEET_BUILDERS = {"building", "grid", "workbook", "xlsx"}
MAY_IMPORT = {
    "language": set(),
    "limits": set(),
    "table": set(),
    "version": set(),
    "notation": set(),
    "measures": set(),
    "reading": set(),
    "format": {"notation", "reading"},
    "files": {"format"},
    "plan": {"format"},
    "reference": {"format", "measures"},
    "grid": {"notation"},
    "xlsx": {"grid", "notation"},
    "workbook": {"format", "grid", "measures", "notation", "plan", "reference"},
    "methods": {
        "building",
        "exporting",
        "format",
        "grid",
        "measures",
        "notation",
        "plan",
        "reading",
        "reference",
        "workbook",
    },
    "exporting": {"files"},
    "building": {"files", "grid", "methods", "plan", "workbook", "xlsx"},
    "audit": {"format", "measures", "methods", "notation", "reading", "reference"},
    "assigning": {"audit", "building", "exporting", "files", "format", "measures", "methods", "notation", "reference"},
    "classroom": {"audit", "files", "format", "measures", "methods", "notation", "plan", "reading", "reference"}
    | SHEET_BUILDERS,
    "examples": {"building", "format", "methods", "plan"},
    "cli": {"assigning", "audit", "building", "classroom", "examples", "files", "methods", "page", "plan", "reading"},
    # The page runs the command line's parser. The command line only builds the page's file.
    "page": {
        "",  # the package itself, to pack it
        "classroom",
        "cli",
        "examples",
        "files",
        "measures",
        "methods",
        "notation",
        "reading",
        "reference",
        "xlsx",
    },
}
MAY_USE_OPENPYXL = {"notation", "reading", "format", "xlsx", "classroom"}
METHOD_PACKAGES = {method.__name__ for method in METHODS.values()}
# The registry lists the methods, the examples use them, and format 1 had its own words for them.
MAY_NAME_METHODS = ("methods/registry.py", "examples/", "format/version1.py")


def files_of(part):
    return sorted((PACKAGE / part).rglob("*.py")) if (PACKAGE / part).is_dir() else [PACKAGE / f"{part}.py"]


def imports(source, package):
    """Every name that a module of that package imports, in full, however it is spelled."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            yield from (resolve_name(name.value, package) for name in node.args[:1] if isinstance(name, ast.Constant))


def package_of(path):
    return ".".join(path.parent.relative_to(ROOT).parts)


def forbidden_imports(source, package, part):
    allowed = MAY_IMPORT[part] | BASE | {part}
    for name in imports(source, package):
        top, inner, *_ = *name.split("."), ""
        is_forbidden = (
            inner not in allowed if top == "xlcluster" else top == "openpyxl" and part not in MAY_USE_OPENPYXL
        )
        if is_forbidden or (top == "openpyxl" and "._" in name):
            yield name


def methods_named(source, package):
    """By an import, or by a string that is a method's name."""
    imported = {name.split(".")[2] for name in imports(source, package) if name.startswith("xlcluster.methods.")}
    imported |= {name.rpartition(".")[2] for name in imports(source, package) if ".registry." in name}
    texts = {node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)}
    return {text.replace("-", "_") for text in imported | texts if isinstance(text, str)} & METHOD_PACKAGES


def test_every_part_has_its_place():
    parts = {path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")}
    assert parts - {"__init__", "__main__"} == MAY_IMPORT.keys()


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_go_one_way(part):
    for path in files_of(part):
        assert list(forbidden_imports(path.read_text("utf-8"), package_of(path), part)) == [], path


@pytest.mark.parametrize(
    "source",
    [
        "from xlcluster import workbook",
        "from xlcluster import kmeans",
        "from xlcluster.workbook.draft import Draft",
        "import xlcluster",
        "import os, xlcluster.workbook as sheets",
        "from ..workbook import draft",
        "from .. import workbook",
        "def late():\n    from xlcluster.workbook import draft",
        "importlib.import_module('xlcluster.workbook')",
        "import openpyxl",
    ],
)
def test_an_import_against_the_flow_is_found_in_any_form(source):
    assert list(forbidden_imports(source, "xlcluster.grid", "grid"))


def test_a_method_is_named_only_in_its_own_package():
    for path in PACKAGE.rglob("*.py"):
        place = path.relative_to(PACKAGE)
        if not place.as_posix().startswith(MAY_NAME_METHODS):
            assert methods_named(path.read_text("utf-8"), package_of(path)) <= set(place.parts[1:2]), place


@pytest.mark.parametrize(
    "source",
    [
        "if settings.method == 'choose-k': pass",
        "from xlcluster.methods.kmeans import KMeansSettings",
        "from xlcluster.methods import sequential",
        "from xlcluster.methods.registry import hierarchical",
    ],
)
def test_a_methods_name_is_found_in_any_form(source):
    assert methods_named(source, "xlcluster.workbook")


def builders_loaded_by(statement):
    """In a new process, where no other test has loaded any."""
    script = f"import sys, xlcluster\n{statement}\nprint(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True)
    paths = [name.split(".") for name in modules.stdout.split() if name.startswith("xlcluster.")]
    return [".".join(path) for path in paths if path[1] in SHEET_BUILDERS or "sheets" in path[-1].split("_")]


def test_verify_and_grade_load_no_sheet_builder(tmp_path):
    table = [[1, 2], [2, 1], [8, 9], [9, 7], [5, 5], [4, 8], [7, 2], [3, 3], [9, 9], [1, 7], [6, 3], [2, 9]]
    statements = []
    for method in METHODS.values():
        k_or_labels = [1, 2] * 6 if method.name == "review" else 2
        path = method(table, k_or_labels, lesson=True).save(tmp_path / f"{method.name}.xlsx")
        statements.append(f"assert xlcluster.verify({str(path)!r}).ok")
        if method.has("exercise"):
            folder = tmp_path / method.name
            xlcluster.exercise(method.name, table, ["Student A"], folder)
            statements.append(f"assert len(xlcluster.grade({str(folder)!r}, [{str(folder / 'keys')!r}])) == 1")
    assert builders_loaded_by("\n".join(statements)) == []
    assert "xlcluster.workbook.draft" in builders_loaded_by(
        f"xlcluster.example('xyz').save({str(tmp_path / 'a.xlsx')!r})"
    )
