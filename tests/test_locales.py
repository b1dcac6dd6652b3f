"""Every language has every phrase, every phrase is used, and a Portuguese workbook has no English."""

import ast
import re
import tomllib
from collections import Counter
from functools import cache
from string import Formatter

import pytest

import xlcluster
from tests.formula_rules import FUNCTIONS
from tests.support import ROOT, as_saved, save
from xlcluster.language import CODES, LOCALES, PARENTS, phrases

OTHER_LANGUAGES = sorted(set(CODES.values()) - {"en"})
TOPICS = sorted(path.stem for path in (LOCALES / "en").glob("*.toml"))
# Calls whose first argument is a key, with the topic that they add to it.
LOOKUPS = {"Message": "", "InputError": "", "say": "", "language": "", "calc": "blocks.", "constant": "blocks."}


def fields(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


def all_phrases(code):
    return {f"{topic}.{key}": phrase for topic in TOPICS for key, phrase in phrases(code, topic).items()}


def own_phrases(code):
    """Each key and phrase in the language's own files, with any repeats."""

    def flatten(table, prefix):
        for name, value in table.items():
            yield from flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]

    for path in sorted((LOCALES / code).rglob("*.toml")):
        prefix = "" if path.parent.name == "methods" else f"{path.stem}."
        yield from flatten(tomllib.loads(path.read_text("utf-8")), prefix)


@cache
def syntax_nodes():
    return [
        node for path in (ROOT / "xlcluster").rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))
    ]


@pytest.mark.parametrize("code", OTHER_LANGUAGES)
def test_every_phrase_exists_with_the_same_fields(code):
    english = {key: fields(phrase) for key, phrase in all_phrases("en").items()}
    assert {key: fields(phrase) for key, phrase in all_phrases(code).items()} == english


@pytest.mark.parametrize("code", ["en", *OTHER_LANGUAGES])
def test_no_key_is_given_twice_or_under_an_unknown_topic(code):
    counts = Counter(key for key, _ in own_phrases(code))
    assert [key for key, count in counts.items() if count > 1] == []
    assert counts.keys() - all_phrases(code).keys() == set()


@pytest.mark.parametrize("code", PARENTS)
def test_a_regional_variant_lists_only_what_differs(code):
    parent = all_phrases(PARENTS[code])
    assert [key for key, phrase in own_phrases(code) if parent.get(key) == phrase] == []


def test_every_key_that_the_code_spells_out_exists():
    keys = set()
    for node in syntax_nodes():
        first = node.args[0] if isinstance(node, ast.Call) and node.args else None
        if isinstance(first, ast.Constant) and isinstance(first.value, str):
            called = ast.unparse(node.func).rpartition(".")[2]
            keys |= {LOOKUPS[called] + first.value} if called in LOOKUPS else set()
    assert len(keys) > 300 and keys - all_phrases("en").keys() == set()


def unused_keys():
    """As far as the code's strings tell: each part of a key must be among them, or fit one that is put together."""
    texts = {node.value for node in syntax_nodes() if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    texts |= {
        node.target.id for node in syntax_nodes() if isinstance(node, ast.AnnAssign) and hasattr(node.target, "id")
    }
    texts |= {node.arg for node in syntax_nodes() if isinstance(node, ast.keyword | ast.arg) and node.arg}
    texts |= {
        word for path in (ROOT / "xlcluster/page/web").iterdir() for word in re.findall(r"\w+", path.read_text("utf-8"))
    }
    words = {word for text in texts if " " not in text for word in text.split(".")}
    beginnings = tuple(word for word in words if word.endswith("_") and len(word) > 1)
    endings = tuple(word for word in words if word.startswith("_") and len(word) > 1)

    def is_used(part):
        return (
            part.rstrip("_0123456789") in words
            or part in words
            or part.startswith(beginnings)
            or part.endswith(endings)
        )

    keys = [key for key in all_phrases("en") if not key.startswith("formulas.functions.")]
    return [key for key in keys if not all(map(is_used, key.split(".")))]


def test_no_phrase_is_unused():
    assert unused_keys() == []


def test_every_translated_function_is_one_that_workbooks_may_use():
    translated = {key.removeprefix("functions.") for key in phrases("en", "formulas") if key.startswith("functions.")}
    assert translated <= {name.removeprefix("_xlfn.") for name in FUNCTIONS} | {"TRUE", "FALSE"}


@pytest.mark.parametrize(
    ("code", "function"), [("pt", "MÉDIASE("), pytest.param("pt-PT", "MÉDIA.SE(", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("name", ["xyz", "shops", "customers", "farms"])
def test_no_english_in_a_portuguese_workbook(name, code, function, tmp_path):
    """Apart from the Python and R, and the map's stored formulas and codes."""
    found = as_saved(save(xlcluster.example(name, code, lesson=False), tmp_path))
    words = " ".join([*found.values, *(found.words(sheet) for sheet in found.values if sheet not in ("Sobre", "Mapa"))])
    assert not re.search(r"\b(the|of|and|row|mean|size|sheet|distance|IF|SUM|INDEX)\b", words, re.IGNORECASE)
    assert ("esquema de aglomeração" in words.lower()) if name == "farms" else (function in words)
    assert "observaç" in words.lower()
