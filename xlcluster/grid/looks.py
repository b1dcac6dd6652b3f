"""Number formats and column widths that suit a block's values."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block

COLUMN_WIDTH = 12
LINE_HEIGHT = 15.5
_WIDEST_TEXT = 36
_SAMPLE = 2000
_FIXED_FORMATS = {"count": "0", "cluster": "0", "percent": "0.0%", "ratio": "0.000", "scientific": "0E+00"}


def number_format(block: Block) -> str:
    if block.look in _FIXED_FORMATS:
        return _FIXED_FORMATS[block.look]
    if block.role == "input" and block.look == "text":
        return "@"  # so that a name such as =1+1 stays text when it is edited
    if block.look not in ("number", "helper"):
        return "General"
    typical, largest = _magnitudes(block)
    if typical < 0.001 or largest >= 1e12:
        return "0.000E+00"
    usual = "#,##0.0000" if typical < 0.1 else "#,##0.000" if typical < 1000 else "#,##0.0"
    # Far larger numbers, pasted in later, would not fit the column.
    return usual if largest >= 1e7 else f"[>=10000000]0.000E+00;[<=-10000000]-0.000E+00;{usual}"


def needed_width(block: Block) -> float:
    """Cells also shrink to fit, so an edit that outgrows this width still shows no ####."""
    if block.width:
        return block.width
    if block.values.dtype == object:
        longest = max(len(str(cell)) for cell in block.values.ravel()[:_SAMPLE].tolist())
        return min(longest * 1.05 + 2, _WIDEST_TEXT)
    if block.look in _FIXED_FORMATS:
        return 0
    largest = _magnitudes(block)[1]
    return len(f"{largest:,.0f}") + 7 if largest < 1e12 else 0


def _magnitudes(block: Block) -> tuple[float, float]:
    """A typical and the largest magnitude. Rounding dust beside real values does not count."""
    if block.values.dtype == object:
        return 1, 1
    flat = block.values.ravel()
    sizes = np.abs(flat[:: max(1, flat.size // _SAMPLE)])
    sizes = np.sort(sizes[sizes > 1e-15])
    return (float(sizes[len(sizes) * 3 // 4]), float(sizes[-1])) if len(sizes) else (1, 1)
