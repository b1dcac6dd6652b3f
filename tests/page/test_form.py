"""The form follows from what the methods declare."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

import pytest

from xlcluster.cli import COMMANDS
from xlcluster.cli.command import Command, arguments_of
from xlcluster.format.settings import Settings
from xlcluster.language import CODES, Language, phrases
from xlcluster.methods.method import Method
from xlcluster.methods.options import Count, InView, OneOf, Options
from xlcluster.methods.registry import METHODS
from xlcluster.page.form import exercise_fields, method_fields

ENGLISH = Language("en")


@dataclass(frozen=True)
class NovelOptions(Options):
    neighbours: Annotated[int, Count(1, 9)]
    _: KW_ONLY
    kernel: Annotated[str, OneOf(("flat", "round")), InView()] = "flat"
    anchor_column: str | None = None


def test_a_new_method_needs_no_page_code(monkeypatch):
    monkeypatch.setattr(
        "xlcluster.page.form.COMMANDS", [*COMMANDS, Command("novel", arguments_of(NovelOptions), print)]
    )
    helps = {"neighbours": "N: how many", "kernel": "KERNEL: the shape", "anchor_column": "COLUMN: where to begin"}
    for name, words in helps.items():
        monkeypatch.setitem(phrases("en", "help"), f"novel.{name}", words)
    fields = method_fields(Method("novel", NovelOptions, Settings), ENGLISH)
    assert [(field.label, field.control, field.place, field.help) for field in fields[:3]] == [
        ("Neighbours", "number", "main", "how many"),
        ("Kernel", "choice", "main", "the shape"),
        ("Anchor column", "column", "more", "where to begin"),
    ]
    assert fields[1].choices == [("flat", "flat"), ("round", "round")]


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_few_options_are_in_view(method):
    in_view = [field.name for field in method_fields(method, ENGLISH) if field.place == "main"]
    assert "scale" in in_view and len(in_view) <= 6


@pytest.mark.parametrize("code", sorted(set(CODES.values())))
def test_the_same_controls_stand_in_every_language(code):
    def controls(say):
        forms = (form(method, say) for method in METHODS.values() for form in (method_fields, exercise_fields))
        return [(field.name, field.control, field.place, field.file_prefix) for form in forms for field in form]

    assert controls(Language(code)) == controls(ENGLISH)


def test_lists_of_columns_and_files_get_their_controls():
    fields = {field.name: field for field in method_fields(METHODS["kmeans"], ENGLISH)}
    assert [fields[name].control for name in ("log", "describe_by", "name_column")] == ["columns", "columns", "column"]
    assert fields["start"].file_prefix == "centroids:"


def test_an_exercise_has_only_its_own_methods_options():
    names = {name: [field.name for field in exercise_fields(method, ENGLISH)] for name, method in METHODS.items()}
    assert "linkage" in names["hierarchical"] and "linkage" not in names["kmeans"]
    assert names["choose-k"] == []
