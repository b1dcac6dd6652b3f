"""The cells that a user may change, by their defined names."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class UnusableInput(Exception):
    def __init__(self, name: str, cells: NDArray[np.bool_]) -> None:
        super().__init__(name)
        self.name = name
        self.cells = cells  # true for each cell at fault


class Inputs(dict[str, NDArray[Any]]):
    """Each input is an array of floats, or of objects. An empty cell is NaN or None. A drop-down holds its code."""

    def cells(self, name: str) -> NDArray[Any]:
        """As rows by columns."""
        cells = self[name]
        return cells if cells.ndim == 2 else cells.reshape(-1, 1)

    def numbers(self, name: str) -> NDArray[np.float64]:
        """With NaN for every cell that is not a number."""
        cells = self.cells(name)
        if cells.dtype != object:
            return cells.astype(float, copy=False)
        numbers = [cell if type(cell) in (int, float) else np.nan for cell in cells.ravel().tolist()]
        return np.array(numbers, dtype=float).reshape(cells.shape)

    def number(self, name: str, default: float = np.nan) -> float:
        return float(self.numbers(name).item()) if name in self else default

    def texts(self, name: str) -> list[str]:
        """Each cell as a spreadsheet joins it to text."""
        return [_text(cell) for cell in self.cells(name).ravel().tolist()]

    def filled(self, name: str) -> NDArray[np.bool_]:
        cells = self.cells(name)
        if cells.dtype != object:
            return np.asarray(~np.isnan(cells))
        return np.array([cell is not None and cell == cell for cell in cells.ravel().tolist()]).reshape(cells.shape)

    def require(self, name: str, usable: ArrayLike) -> None:
        """`usable` says which of the input's cells can be used."""
        faults = ~np.broadcast_to(np.asarray(usable, dtype=bool), self.cells(name).shape)
        if faults.any():
            raise UnusableInput(name, faults)

    def whole_numbers(self, name: str, highest: int) -> NDArray[np.int64]:
        """An input whose every cell must count from 1 to `highest`."""
        numbers = self.numbers(name)
        self.require(name, (numbers >= 1) & (numbers <= highest) & (numbers == np.floor(numbers)))
        return numbers.ravel().astype(np.int64)

    def choice(self, name: str, codes: Collection[str], default: str) -> str:
        if name not in self:
            return default
        (code,) = self.texts(name)
        self.require(name, code in codes)
        return code

    def fingerprint(self, name: str) -> str:
        """Tells whether an input has changed, at the 15 digits that every spreadsheet saves."""
        cells = self.cells(name)
        numbers = self.numbers(name)
        digest = hashlib.sha256(_rounded(numbers).tobytes())
        if cells.dtype == object:
            is_text = np.isnan(numbers).ravel().tolist()
            for at, text in enumerate(self.texts(name)):
                if text and is_text[at]:
                    digest.update(f"{at}:{text}\0".encode(errors="replace"))
        return digest.hexdigest()[:16]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return "" if np.isnan(cell) else f"{cell:.15g}"
    return "" if cell is None else str(cell)


def _rounded(numbers: NDArray[np.float64]) -> NDArray[np.float64]:
    rounded = np.nan_to_num(numbers.ravel(), nan=np.inf) + 0.0
    # Most data has few decimals, and need not be spelled out to be rounded.
    with np.errstate(all="ignore"):
        is_short = np.isinf(rounded) | ((np.abs(rounded) < 1e9) & (np.round(rounded, 6) == rounded))
    rounded[~is_short] = [float(f"{number:.15g}") for number in rounded[~is_short].tolist()]
    return rounded
