"""The sheets of an .xlsx, .xls or .ods file, as grids."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from xlcluster.language import InputError
from xlcluster.reading.cells.addresses import Bounds
from xlcluster.reading.cells.grid import Grid, check_size, grid_of_objects
from xlcluster.reading.cells.wording import position_of, quoted, some_quoted
from xlcluster.reading.files import ZIP_SIGNATURE
from xlcluster.reading.spreadsheets.archive import check_unpacked_size
from xlcluster.reading.spreadsheets.scan import Scan
from xlcluster.reading.spreadsheets.scan_ods import CONTENT_PART, scan_ods
from xlcluster.reading.spreadsheets.scan_xlsx import WORKBOOK_PART, scan_xlsx

_ENCRYPTED_OFFICE = "EncryptedPackage".encode("utf-16-le")


class SpreadsheetFile:
    def __init__(self, content: bytes, name: str) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        self.name = name
        self._xlsx: zipfile.ZipFile | None = None
        self._scans: dict[str, Scan] = {}
        with self._refusing_damage():
            if content.startswith(ZIP_SIGNATURE):
                self._inspect(zipfile.ZipFile(io.BytesIO(content)))
            elif _ENCRYPTED_OFFICE in content:
                raise InputError("reading.password", file=name)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = [sheet.name for sheet in sheets]
        self._visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def candidates(self, wanted: str | int | None) -> list[str]:
        """The sheet that the user named, or else every visible one."""
        if wanted is None:
            return self._visible
        position = position_of(wanted, self.sheets)
        if position is None:
            position = position_of(wanted, [str(number + 1) for number in range(len(self.sheets))])
        if position is None:
            raise InputError("reading.unknown_sheet", name=quoted(wanted), choices=some_quoted(self.sheets, 50))
        return [self.sheets[position]]

    def grid(self, sheet: str, bounds: Bounds) -> Grid:
        from python_calamine import CellError

        with self._refusing_damage():
            scan = scan_xlsx(self._xlsx, sheet) if self._xlsx else self._scans.get(sheet, Scan(sheet))
            loaded = self._book.get_sheet_by_name(sheet, load_merged_cells=False)
            if loaded.end:
                scan.reach(loaded.end[0] + 1, loaded.end[1] + 1)
            bottom = min(scan.rows, bounds.bottom)
            right = min(scan.columns, bounds.right)
            read: list[Any] = loaded.to_python(False, bottom, preserve_errors=True) if loaded.end else []
        rows: dict[int, list[object]] = {}
        for number, cells in enumerate(read[bounds.top - 1 :], bounds.top):
            if cells.count("") < len(cells):
                rows[number] = [cell.value if type(cell) is CellError else cell for cell in cells]
                check_size(len(rows))
        del read
        for (row, column), correction in scan.corrections.items():
            if bounds.top <= row <= bottom:
                _padded(rows.setdefault(row, []), column)[column - 1] = correction
        numbers = sorted(rows)
        inside = [_padded(rows.pop(number), right)[bounds.left - 1 : right] for number in numbers]
        return grid_of_objects(inside, numbers, bounds.left).trimmed()

    def _inspect(self, archive: zipfile.ZipFile) -> None:
        check_unpacked_size(archive, self.name)
        parts = archive.namelist()
        if WORKBOOK_PART in parts:
            self._xlsx = archive
        elif "encrypted-package" in parts or _declares_encryption(archive):
            raise InputError("reading.password", file=self.name)
        elif CONTENT_PART in parts:
            self._scans = scan_ods(archive)
        else:
            raise InputError("reading.not_a_table", file=self.name)

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        from python_calamine import PasswordError

        try:
            yield
        except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
            raise
        except PasswordError:
            raise InputError("reading.password", file=self.name) from None
        except BaseException as error:  # a panic in the library's Rust is not an Exception
            raise InputError("reading.damaged", file=self.name) from error


def _padded(row: list[object], length: int) -> list[object]:
    row.extend([""] * (length - len(row)))
    return row


def _declares_encryption(archive: zipfile.ZipFile) -> bool:
    manifest = "META-INF/manifest.xml"
    return manifest in archive.namelist() and b":encryption-data" in archive.read(manifest)
