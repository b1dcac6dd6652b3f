"""The command line. Exit status: 0 done, 1 `verify` found a fault, 2 bad input, 130 interrupted."""

from __future__ import annotations

import io
import sys
from collections.abc import Sequence

from xlcluster.cli import assigning, auditing, classroom, clustering, page
from xlcluster.cli.arguments import chosen_language, parse
from xlcluster.cli.terminal import complain
from xlcluster.language import InputError, Language

COMMANDS = [*clustering.COMMANDS, *assigning.COMMANDS, *auditing.COMMANDS, *classroom.COMMANDS, *page.COMMANDS]


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    say = Language("en")
    try:
        say = chosen_language(words)
        parsed = parse(words, COMMANDS, say)
        if parsed is None:
            return 0
        command, given = parsed
        return command.run(say, given)
    except InputError as error:
        complain(say.say(error.message))
        return 2
    except BrokenPipeError:  # whoever was reading has stopped
        return 141
    except MemoryError:
        complain(say("terminal.out_of_memory"))
        return 2
    except KeyboardInterrupt:
        complain(say("terminal.interrupted"))
        return 130
