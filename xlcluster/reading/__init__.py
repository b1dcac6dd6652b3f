"""A user's file or array to a `Table`. docs/reading-data.md states the rules.

bytes or objects -> Grid (cells and their forms) -> Frame (headings and body) -> Table
"""

from xlcluster.reading.centroids import read_centroids
from xlcluster.reading.class_list import read_names
from xlcluster.reading.options import ReadOptions
from xlcluster.reading.spreadsheets.archive import check_archive
from xlcluster.reading.steps import read_table

__all__ = ["ReadOptions", "check_archive", "read_centroids", "read_names", "read_table"]
