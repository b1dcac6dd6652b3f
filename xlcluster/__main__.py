"""The `xlcluster` program."""

import gc
import os
import signal
import sys

_INTERRUPTED = 130


def run() -> int:
    stops = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    stops = [stop for stop in stops if signal.getsignal(stop) != signal.SIG_IGN]  # as under nohup
    # Nothing needs tidying yet, and an exception within an import would be printed with its traceback.
    for stop in stops:
        signal.signal(stop, _leave)

    # Our matrices are too thin to gain from threads. They take time to start, and on a busy machine to wait for.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The compressor needs Python for an instant between its spells of work, and would wait 5 ms for each.
    sys.setswitchinterval(0.0001)

    # Imports make many objects and no garbage. Collecting among them costs a tenth of a small run.
    gc.disable()
    from xlcluster.cli import main

    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()

    try:
        # From here on, being told to stop must remove a half-written file and end LibreOffice.
        for stop in stops:
            signal.signal(stop, signal.default_int_handler)
        return main()
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        for stop in stops:
            signal.signal(stop, _leave)


def _leave(number: int, frame: object) -> None:
    os._exit(_INTERRUPTED)


if __name__ == "__main__":
    sys.exit(run())
