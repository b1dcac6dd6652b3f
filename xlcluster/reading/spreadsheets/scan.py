"""What must be known about a sheet before python-calamine loads it as one dense rectangle."""

from __future__ import annotations

from dataclasses import dataclass, field

from xlcluster.language import InputError
from xlcluster.limits import MAX_SOURCE_CELLS, MAX_UNPACKED_BYTES
from xlcluster.reading.cells.addresses import address
from xlcluster.reading.cells.wording import quoted


@dataclass
class Scan:
    sheet: str
    rows: int = 0  # the last that holds anything
    columns: int = 0
    repeated_text: int = 0  # characters that the file stores once, and the library copies into each cell
    # Cells that the library would report as empty or as zero, by row and column.
    corrections: dict[tuple[int, int], object] = field(default_factory=dict)

    def reach(self, row: int, column: int) -> None:
        self.rows = max(self.rows, row)
        self.columns = max(self.columns, column)
        if self.rows * self.columns > MAX_SOURCE_CELLS:
            raise InputError(
                "reading.sheet_too_large",
                sheet=quoted(self.sheet),
                cell=address(self.rows, self.columns),
                limit=MAX_SOURCE_CELLS,
            )

    def copy_text(self, characters: int) -> None:
        self.repeated_text += characters
        if self.repeated_text > MAX_UNPACKED_BYTES // 2:
            raise InputError("reading.too_much_text", sheet=quoted(self.sheet), limit=MAX_UNPACKED_BYTES >> 21)
