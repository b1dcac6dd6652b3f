"""The zip container of .xlsx and .ods files."""

from __future__ import annotations

import zipfile
from pathlib import Path

from xlcluster.language import InputError
from xlcluster.limits import MAX_UNPACKED_BYTES


def check_archive(path: Path, max_unpacked: int = MAX_UNPACKED_BYTES) -> None:
    """Refuses a zip that is damaged or unpacks to too much."""
    name = Path(path).name
    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacked_size(archive, name, max_unpacked)
    except FileNotFoundError:
        raise InputError("reading.not_found", file=str(path)) from None
    except OSError as error:
        raise InputError("reading.unreadable", file=str(path), reason=error.strerror) from None
    except InputError:
        raise
    except Exception:  # each decompressor has errors of its own
        raise InputError("reading.damaged", file=name) from None


def check_unpacked_size(archive: zipfile.ZipFile, name: str, max_unpacked: int = MAX_UNPACKED_BYTES) -> None:
    size = sum(member.file_size for member in archive.infolist())
    if size > max_unpacked:
        raise InputError("reading.unpacks_too_large", file=name, size=-(-size >> 20), limit=max_unpacked >> 20)
    for member in archive.infolist():
        if member.flag_bits & 1:
            raise InputError("reading.password", file=name)
        # A member that is larger than it declares fails its checksum here, before another library trusts it.
        with archive.open(member) as part:
            while part.read(2**20):
                pass
