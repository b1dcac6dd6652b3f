"""Writing files so that a failure leaves no partial file and harms no existing one."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from xlcluster.language import InputError


def free_path(stem: str) -> Path:
    candidates = (Path(f"{stem}-{count}.xlsx" if count > 1 else f"{stem}.xlsx") for count in itertools.count(1))
    return next(path for path in candidates if not os.path.lexists(path))


def check_target(path: Path, force: bool, suffixes: tuple[str, ...] = (".xlsx",)) -> None:
    """Refuse early what would fail only after the work is done."""
    if os.path.isdir(path):
        raise InputError("errors.target_is_folder", path=path)
    if path.suffix.lower() not in suffixes:
        raise InputError("errors.target_suffix", path=path, suffixes=suffixes)
    if not os.path.isdir(path.parent):
        raise InputError("errors.no_folder", path=path, folder=path.parent)
    if os.path.lexists(path) and not force:
        raise InputError("errors.target_exists", path=path)


@contextmanager
def replacing(path: Path, force: bool) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".xlcluster-{os.urandom(8).hex()}.tmp")
    try:
        with partial.open("xb") as file:
            if target.exists():
                # A private file must not become readable by others.
                partial.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists() and not force:
            raise InputError("errors.target_exists", path=path)
        partial.replace(target)
    except PermissionError:
        raise InputError("errors.target_locked", path=path) from None
    except OSError as error:
        raise InputError("errors.cannot_write", path=path, reason=error.strerror or error) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError("errors.cannot_write", path=path, reason=error.strerror or error) from None
