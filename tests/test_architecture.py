"""Imports follow the one-way flow of docs/architecture.md."""

import re

import pytest

from tests.support import ROOT

BASE = {"language", "limits", "table", "version", "files"}
MAY_IMPORT = {
    "reading": set(),
    "reference": set(),
    "grid": set(),
    "xlsx": {"grid"},
    "sheets": {"grid", "reference"},
    "planning": {"reading", "reference", "sheets"},
    "audit": {"grid", "planning", "reading", "reference", "sheets", "xlsx"},
    "classroom": {"api", "audit", "grid", "planning", "reading", "reference", "sheets", "xlsx"},
}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_go_one_way(package):
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "xlcluster" / package).rglob("*.py"))
    imported = set(re.findall(r"^\s*from xlcluster\.(\w+)", source, re.MULTILINE))
    assert imported and imported <= MAY_IMPORT[package] | BASE | {package}
    assert "import openpyxl" not in source and (
        "from openpyxl" not in source or package not in ("grid", "sheets", "reference")
    )
