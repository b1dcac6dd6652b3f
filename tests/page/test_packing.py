"""The document and the build's refusals, with nothing fetched."""

import hashlib
import json
import re
import sys
import tomllib
from base64 import b64encode

import numpy as np
import pytest
from packaging.requirements import Requirement

import xlcluster
from tests.page.cases import assert_same_workbook
from tests.support import ROOT
from xlcluster.cli import main
from xlcluster.language import phrases
from xlcluster.page.packing.document import document
from xlcluster.page.packing.fetching import WHEELS
from xlcluster.xlsx.cells import spell

WEB = "".join(path.read_text("utf-8") for path in sorted((ROOT / "xlcluster" / "page" / "web").iterdir()))


@pytest.fixture(scope="module")
def html():
    return document({"packages.zip": b"none"}, "Copyright </pre><b>")


def test_the_policy_allows_the_pages_own_script_and_no_address(html):
    policy = re.search(r'Content-Security-Policy" content="(.*?)"', html)[1]
    assert policy.startswith("default-src 'none';")
    for tag in ("script", "style"):
        digest = hashlib.sha256(re.search(f"<{tag}>(.*?)</{tag}>", html, re.DOTALL)[1].encode()).digest()
        policy = policy.replace(f"'sha256-{b64encode(digest).decode()}'", "")
    sources = {source for rule in policy.split(";") for source in rule.split()[1:]}
    assert sources == {"'none'", "'wasm-unsafe-eval'", "blob:", "data:"}


def test_embedded_text_stays_text(html):
    assert "Copyright &lt;/pre&gt;&lt;b&gt;" in html
    catalogue = re.search(r'id="catalogue">(.*?)</script>', html)[1]
    assert "<" not in catalogue
    assert list(json.loads(catalogue)["languages"]) == ["en", "pt", "pt-PT"]
    assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|document\.write", WEB)


def test_every_phrase_that_the_scripts_name_exists():
    keys = set(re.findall(r'(?:say\(|data-say=)"([\w.]+)"', WEB))
    assert len(keys) > 25 and keys - phrases("en", "page").keys() == {"description"}


def test_the_pinned_wheels_are_ones_that_the_package_accepts():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = {each.name: each.specifier for each in map(Requirement, project["dependencies"])}
    assert needed.keys() - WHEELS.keys() == {"formualizer", "orjson"}
    assert all(WHEELS[name] in needed[name] for name in needed.keys() & WHEELS.keys())


def test_a_build_without_node_says_so(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["page", "-o", str(tmp_path / "page.html")]) == 2
    assert "needs Node.js 20" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")
def test_a_failed_fetch_quotes_npm_and_keeps_the_old_page(tmp_path, monkeypatch, capsys):
    for name in ("node", "npm"):
        (tmp_path / name).write_text("#!/bin/sh\necho 'npm error network is unreachable' >&2\nexit 1\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    page = tmp_path / "page.html"
    page.write_text("old")
    assert main(["page", "-o", str(page)]) == 2
    assert "--force" in capsys.readouterr().err
    assert main(["page", "-o", str(page), "--force"]) == 2
    assert "npm said: npm error network is unreachable" in capsys.readouterr().err
    assert page.read_text() == "old"


def test_without_orjson_or_threads_the_workbook_is_the_same(tmp_path, monkeypatch):
    result = xlcluster.example("xyz")
    usual = result.save(tmp_path / "usual.xlsx")
    with monkeypatch.context() as browser:
        browser.setattr(sys, "platform", "emscripten")
        browser.setitem(sys.modules, "orjson", None)
        browser.setattr("threading.Thread.start", None)
        assert spell(np.array([0.1, np.nan, -np.inf, 1e300])) == ["0.1", "null", "null", "1e+300"]
        assert spell(np.array([2.0**40, -3])) == ["1099511627776", "-3"]
        in_browser = result.save(tmp_path / "browser.xlsx")
    assert_same_workbook(in_browser, usual)
