"""The commands and the Python shown in the docs run, and their links lead somewhere."""

import re
import shlex
import shutil

import pytest

from tests.support import ROOT, slow_but
from xlcluster.cli import main

PAGES = {path.name: path for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[name].read_text(encoding="utf-8"), re.DOTALL)


def commands(name):
    return [line for block in blocks(name, "sh") for line in block.splitlines() if line.startswith("xlcluster ")]


@pytest.mark.parametrize("name", slow_but([name for name in PAGES if commands(name)], "README.md"))
def test_what_a_page_shows_runs(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "xlcluster" / "examples", tmp_path / "xlcluster" / "examples")
    for class_list in ("class.txt", "turma.txt"):
        (tmp_path / class_list).write_text("Student A\nStudent B\n")
    monkeypatch.chdir(tmp_path)
    for line in commands(name):
        assert main(shlex.split(line)[1:]) == 0, line
    for block in blocks(name, "python"):
        exec(block, {})


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    targets = re.findall(r"\]\(([^)#]+)", PAGES[name].read_text(encoding="utf-8"))
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []


@pytest.mark.parametrize("name", PAGES)
def test_no_figure_is_left_to_fill_in(name):
    assert "TBD" not in PAGES[name].read_text(encoding="utf-8")
