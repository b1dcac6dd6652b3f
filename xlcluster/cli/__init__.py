"""The command line. Exit status: 0 done, 1 `verify` found a difference, 2 bad input, 130 interrupted."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence

from xlcluster.cli.arguments import chosen_language, parser
from xlcluster.cli.commands import COMMANDS
from xlcluster.cli.terminal import tell
from xlcluster.language import InputError, Language


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    say = Language("en")
    try:
        say = Language(chosen_language(arguments))
        reader = parser(say)
        options = vars(reader.parse_args(arguments))
        command = options.pop("command")
        if command is None:
            reader.print_help()
            return 0
        return COMMANDS[command](say, {name: value for name, value in options.items() if value is not None})
    except InputError as error:
        tell(f"xlcluster: {say.say(error.message)}", to=sys.stderr)
        return 2
    except BrokenPipeError:
        # Whoever was reading the summary has stopped; closing the stream at exit would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except MemoryError:
        tell(f"xlcluster: {say('terminal.out_of_memory')}", to=sys.stderr)
        return 2
    except KeyboardInterrupt:
        tell(f"xlcluster: {say('terminal.interrupted')}", to=sys.stderr)
        return 130
