"""A user's file or array to a `Table`. docs/reading-data.md states the rules.

    text/, spreadsheets/, memory.py   a source to a Grid of cells (cells/)
    layout/                           a Grid to a Frame: headings and a body
    columns/, totals/                 a Frame to variables, names and rows of data
    matrix.py                         instead of those two, a Grid that holds distances to a Table

steps.py calls them in that order.
"""

from xlcluster.reading.centroids import read_centroids
from xlcluster.reading.class_list import read_names
from xlcluster.reading.columns.choosing import find_variables
from xlcluster.reading.labels import labelled_rows
from xlcluster.reading.options import ReadOptions, RecordedOptions
from xlcluster.reading.report import describe_reading
from xlcluster.reading.spreadsheets.archive import check_archive
from xlcluster.reading.steps import read_table

__all__ = [
    "ReadOptions",
    "RecordedOptions",
    "check_archive",
    "describe_reading",
    "find_variables",
    "labelled_rows",
    "read_centroids",
    "read_names",
    "read_table",
]
