"""The `xlcluster` program."""

import gc
import signal
import sys


def run() -> int:
    # Imports make many objects and no garbage. Collecting among them costs a tenth of a small run.
    gc.disable()
    from xlcluster.cli import main

    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    # So that being told to stop also removes a half-written file.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    return main()


if __name__ == "__main__":
    sys.exit(run())
