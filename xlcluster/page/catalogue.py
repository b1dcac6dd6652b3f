"""All that the page shows before Python has started: its words, forms and examples, in each language."""

from __future__ import annotations

from dataclasses import asdict

from xlcluster.examples.catalogue import EXAMPLES
from xlcluster.language import CODES, Language, phrases
from xlcluster.limits import MAX_PAGE_FILE_BYTES
from xlcluster.methods.registry import METHODS
from xlcluster.page.form import exercise_fields, method_fields, sentence, words_or
from xlcluster.xlsx.styles import PALETTE, tint


def catalogue() -> dict[str, object]:
    return {
        "codes": CODES,
        "largestFile": MAX_PAGE_FILE_BYTES,
        "colours": [{"solid": f"#{colour}", "tint": f"#{tint(at)}"} for at, colour in enumerate(PALETTE)],
        "languages": {code: _in_language(Language(code)) for code in dict.fromkeys(CODES.values())},
    }


def _in_language(say: Language) -> dict[str, object]:
    # In the order of the page's words, and then any that have none.
    worded = (key.removeprefix("methods.") for key in phrases("en", "page") if key.startswith("methods."))
    in_order = {name: METHODS[name] for name in [*worded, *METHODS] if name in METHODS}
    methods = [
        {
            "name": name,
            "label": words_or(name, f"page.methods.{name}", say),
            "help": sentence(say(f"help.commands.{name}")),
            "fields": list(map(asdict, method_fields(method, say))),
            "exerciseFields": list(map(asdict, exercise_fields(method, say))),
        }
        for name, method in in_order.items()
    ]
    return {
        "words": phrases(say.code, "page") | {"description": say("help.description")},
        "methods": methods,
        "examples": [(name, sentence(say(f"examples.{name}.summary"))) for name in EXAMPLES],
    }
