"""The `verify` command."""

from __future__ import annotations

import json

from xlcluster.cli.command import Argument, Command, Given
from xlcluster.cli.terminal import progress, show, tell
from xlcluster.language import Language


def _verify(say: Language, given: Given) -> int:
    from xlcluster.audit.verify import verify

    with progress(say, "verifying"):
        report = verify(given["workbook"], given.get("engine"), say.code, source=given.get("source"))
    if given["json"]:
        show(json.dumps(report.as_dict(), indent=1) + "\n")
    else:
        tell(*report.lines(say))
    return 0 if report.ok else 1


_VERIFY = [
    Argument("workbook", positional=True, required=True),
    Argument("source"),
    Argument("engine"),
    Argument("json", bool),
]

COMMANDS = [Command("verify", _VERIFY, _verify)]
