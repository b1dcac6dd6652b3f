"""Reshaping the summary's tables, so that they fit on the first screen beside its chart."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from xlcluster.grid.blocks import Block
from xlcluster.grid.items import Columns, Item, blocks_in
from xlcluster.grid.looks import needed_width
from xlcluster.workbook.inputs.data import Data

_MOST_VARIABLES_ACROSS = 3  # that fit beside a cluster's number, name and size
_MOST_CLUSTERS_ACROSS = 6  # that fit beside the variables' names
_MOST_FIGURES_ACROSS = 5
_MOST_VARIABLES_ON_TOP = 6
_WIDTH_FOR_NAMES_TO_COME = 18


def arranged(data: Data, items: list[Item]) -> list[Item]:
    """Use them in place of the items. A table with a line for each of many variables goes last, below the rest."""
    narrowed = [_narrowed(data, item) for item in items]
    if data.variable.size <= _MOST_VARIABLES_ON_TOP:
        return narrowed
    return sorted(narrowed, key=lambda item: any(block.rows is data.variable for block in blocks_in([item])))


def _narrowed(data: Data, item: Item) -> Item:
    """A wide table of centres is turned, and a long row of figures is wrapped."""
    if not isinstance(item, Columns):
        return item
    blocks = [block for block in item.blocks if block]
    if not any(block.axes for block in blocks):
        starts = range(0, len(blocks), _MOST_FIGURES_ACROSS)
        return [Columns(blocks[start : start + _MOST_FIGURES_ACROSS]) for start in starts]
    if blocks[-1].columns is not data.variable or data.variable.size <= _MOST_VARIABLES_ACROSS:
        return item
    clusters_in_use = np.count_nonzero(blocks[0].integers)
    is_narrower_turned = clusters_in_use <= max(data.variable.size, _MOST_CLUSTERS_ACROSS)
    return _with_a_column_for_each_cluster(data, blocks) if is_narrower_turned else item


def _with_a_column_for_each_cluster(data: Data, blocks: list[Block]) -> Columns:
    numbers, names, *figures, centres = map(_turned, blocks)
    names.look = "header"
    for figure in figures:
        figure.align = "right"
    above = [{centres: row} for row in (numbers, *figures)]
    variables = data.variable_names()
    if data.variable_used:
        variables.width = max(needed_width(variables), _WIDTH_FOR_NAMES_TO_COME)
    return Columns([variables, centres], headings={centres: names}, above=above)


def _turned(block: Block) -> Block:
    """Its formula names axes, and not directions, so it holds either way."""
    return replace(block, rows=block.columns, columns=block.rows, values=block.values.T)
