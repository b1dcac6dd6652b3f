import re
from string import Formatter

import pytest

import xlcluster
from tests.support import calculate, save
from xlcluster.language import LOCALES, phrases

TOPICS = [path.stem for path in sorted((LOCALES / "en").glob("*.toml"))]


def fields(phrase):
    return {name for _, name, _, _ in Formatter().parse(phrase) if name}


@pytest.mark.parametrize("code", ["pt", "pt-PT"])
@pytest.mark.parametrize("topic", TOPICS)
def test_every_phrase_exists_with_the_same_fields(code, topic):
    english, other = phrases("en", topic), phrases(code, topic)
    assert {key: fields(phrase) for key, phrase in other.items()} == {
        key: fields(phrase) for key, phrase in english.items()
    }


@pytest.mark.parametrize(("code", "function"), [("pt", "MÉDIASE("), ("pt-PT", "MÉDIA.SE(")])
@pytest.mark.parametrize("name", ["xyz", "shops", "customers", "farms"])
def test_no_english_in_a_portuguese_workbook(name, code, function, tmp_path):
    found = calculate(save(xlcluster.example(name, code), tmp_path))
    words = " ".join(found.words(sheet) for sheet in found.values if sheet != "Sobre") + " ".join(found.values)
    assert not re.search(r"\b(the|of|and|row|mean|size|sheet|distance|IF|SUM|INDEX)\b", words, re.IGNORECASE)
    assert function in words or name == "farms"
