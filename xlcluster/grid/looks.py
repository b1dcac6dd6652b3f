"""Number formats and column widths that suit a block's values."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from xlcluster.grid.blocks import Block
from xlcluster.limits import FAR

COLUMN_WIDTH = 12
LINE_HEIGHT = 15.5
SCREEN_WIDTH = 162  # of the columns that LibreOffice shows on a projector 1366 pixels wide

_WIDEST_TEXT = 36
_SAMPLE = 2000
_FIXED_FORMATS = {
    "count": "0",
    "cluster": "0",
    "percent": "0.0%",
    "ratio": "0.000",
    "probability": "[<0.001]0.0E+00;0.000",
    "whole": "#,##0",
    "text": "General",
    "name": "@",  # so that a name such as =1+1 stays text when it is edited
}
_LARGE = "[>=10000000]0.000E+00;"


@dataclass(eq=False, kw_only=True)
class _Follower(Block):
    model: Block


def formatted_like(model: Block, block: Block) -> Block:
    """Use it in place of a new block that picks its figures from the model, so that both show the same decimals."""
    return _Follower(model=model, **{field.name: getattr(block, field.name) for field in fields(block)})


def number_format(block: Block) -> str:
    """Data and its copies ("plain") show their own digits. Derived numbers line up their decimals."""
    if isinstance(block, _Follower):
        return number_format(block.model)
    if block.digits:
        return "0" * block.digits
    if block.look in _FIXED_FORMATS:
        return _FIXED_FORMATS[block.look]
    if block.look not in ("number", "helper", "reach"):
        return "General"
    typical, largest = _magnitudes(block)
    is_extreme = typical < 0.001 or largest >= 1e12
    usual = "0.000E+00" if is_extreme else "#,##0." + "0" * _decimals(typical)
    # After a condition, LibreOffice drops the minus sign unless a section of its own spells it.
    # What rounds to 0 is left to the last section, so that it shows no sign.
    negative = "<0" if is_extreme else f"<=-0.{'0' * _decimals(typical)}5"
    signed = f"[{negative}]-{usual};{usual}"
    if block.look == "reach":
        return f'[>={FAR / 10:.0E}]"–";{signed}'
    # Far larger numbers, pasted in later, would not fit the column.
    return usual if largest >= 1e7 or typical < 0.001 else _LARGE + signed


def needed_width(block: Block) -> float:
    """Cells also shrink to fit, so an edit that outgrows this width still shows no ####."""
    if block.width:
        return block.width
    if isinstance(block, _Follower):
        return needed_width(block.model)
    if block.values.dtype == object:
        longest = max(len(str(cell or "")) for cell in block.values.ravel()[:_SAMPLE].tolist())
        return min(longest * 1.05 + 2, _WIDEST_TEXT)
    if block.look in _FIXED_FORMATS:
        return 0
    typical, largest = _magnitudes(block)
    if typical < 0.001 or largest >= 1e12:
        return COLUMN_WIDTH
    return len(f"{largest:,.0f}") + _decimals(typical) + 3


def _decimals(typical: float) -> int:
    return 4 if typical < 0.1 else 3 if typical < 10 else 2 if typical < 1000 else 1


def _magnitudes(block: Block) -> tuple[float, float]:
    """A typical and the largest magnitude. Rounding dust beside real values does not count."""
    if block.values.dtype == object:
        return 1, 1
    flat = block.values.ravel()
    sizes = np.abs(flat[:: max(1, flat.size // _SAMPLE)])
    sizes = sizes[sizes > 1e-15]
    if block.look == "reach":
        sizes = sizes[sizes < FAR]
    sizes.sort()
    return (float(sizes[len(sizes) * 3 // 4]), float(sizes[-1])) if len(sizes) else (1, 1)
