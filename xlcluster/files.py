"""Writing files so that a failure leaves no partial file and harms no existing one."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from xlcluster.language import InputError


def free_path(stem: str) -> Path:
    candidates = (Path(f"{stem}-{count}.xlsx" if count > 1 else f"{stem}.xlsx") for count in itertools.count(1))
    return next(path for path in candidates if not os.path.lexists(path))


def check_target(
    path: Path, force: bool, suffixes: tuple[str, ...] = (".xlsx",), *, sources: Iterable[str | os.PathLike[str]] = ()
) -> None:
    """Refuse early what would fail only after the work is done.

    `sources` are the command's own inputs. Even `force` replaces none of them, nor an exercise's key.
    """
    if os.path.isdir(path):
        raise InputError("errors.target_is_folder", path=path)
    if any(_is_same_file(path, source) for source in sources):
        raise InputError("errors.target_is_source", path=path)
    if path.suffix.lower() not in suffixes:
        raise InputError("errors.target_suffix", path=path, suffixes=suffixes)
    if not os.path.isdir(path.parent):
        raise InputError("errors.no_folder", path=path, folder=path.parent)
    if is_key(path):
        raise InputError("errors.target_is_key", path=path)
    if os.path.lexists(path) and not force:
        raise InputError("errors.target_exists", path=path)


def is_key(path: Path) -> bool:
    """Whether the file is an exercise's key, without which its student's work cannot be marked."""
    if not os.path.isfile(path):
        return False
    from xlcluster.format.settings import PREFIX
    from xlcluster.format.stored import read_properties

    return read_properties(path).get(PREFIX + "role") == "key"


def _is_same_file(path: Path, other: str | os.PathLike[str]) -> bool:
    """Also through a link, or in another spelling."""
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False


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
