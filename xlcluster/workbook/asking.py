"""The pages, steps and questions that only an exercise has. Their words are in classroom.toml."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Facts, Item, Text
from xlcluster.language import Message
from xlcluster.workbook.draft import Draft, Group, Page, Step

QUESTION_COLUMNS = 7


def title(key: str, **fields: object) -> Message:
    return Message(f"classroom.blocks.{key}", **fields)


def exercise_page(draft: Draft, kind: str, group: Group) -> Page:
    page = Page(
        kind=kind,
        group=group,
        tab=draft.say(f"classroom.pages.{kind}.tab"),
        title=draft.say(f"classroom.pages.{kind}.title", method=draft.title),
        note=draft.say(f"classroom.pages.{kind}.note"),
    )
    draft.pages.append(page)
    return page


def ask(draft: Draft, key: str, blocks: Sequence[Block], number: int | None = None) -> list[Item]:
    """A step under its heading. The exercise adds the words of its task."""
    name = draft.say(f"classroom.steps.{key}.name")
    step = Step(key, number, blocks, [Text(name if number is None else f"{number}. {name}", "heading")])
    draft.steps.append(step)
    return step.items


def question(key: str, formula: str, answer: int, **fields: object) -> Block:
    """Its answer is a whole number, which the student may type."""
    return calc(Message(f"classroom.questions.{key}", **fields), (), formula, answer, "count")


def questions(draft: Draft, asked: Sequence[Block], number: int | None = None) -> list[Item]:
    return [ask(draft, "questions", asked, number), Facts(asked, QUESTION_COLUMNS)]


def own_random(draft: Draft) -> np.random.Generator:
    """The same for a student's file and its key, and different for each student."""
    return np.random.default_rng(list(hashlib.sha256(draft.settings.variant.encode()).digest()))
