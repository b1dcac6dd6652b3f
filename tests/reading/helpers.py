from contextlib import contextmanager

import pytest

from xlcluster.language import InputError, Language

VALUES = [[1.5, 20], [2.25, 35], [-3, 41]]
ROWS = [["name", "x", "y"], ["Ana", 1.5, 20], ["Bia", 2.25, 35], ["Caio", -3, 41]]
BODY = "Ana,1.5,20\nBia,2.25,35\nCaio,-3,41\n"
CLEAN = "name,x,y\n" + BODY


def assert_clean(table):
    assert table.values.tolist() == VALUES
    assert table.variables == ("x", "y")
    assert table.names.cells == ("Ana", "Bia", "Caio")
    assert table.dropped == ()


def in_every_language(message):
    """The English text, having checked that the others can be said too."""
    texts = [Language(code).say(message) for code in ("en", "pt", "pt-PT")]
    assert texts[0] != texts[1]
    return texts[0]


def notes(table):
    return {note.key.removeprefix("reading."): in_every_language(note) for note in table.notes}


@contextmanager
def refused(key, *fragments):
    with pytest.raises(InputError) as caught:
        yield
    text = in_every_language(caught.value.message)
    assert caught.value.message.key == f"reading.{key}", text
    for fragment in fragments:
        assert fragment in text
