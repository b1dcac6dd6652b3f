"""The `xlcluster` program."""

import gc
import sys


def run() -> int:
    # Imports make many objects and no garbage. Collecting among them costs a tenth of a small run.
    gc.disable()
    from xlcluster.cli import main

    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
    return main()


if __name__ == "__main__":
    sys.exit(run())
