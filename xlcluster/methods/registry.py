"""Every method. One line here gives it its command, its help and its function in the Python API."""

from typing import Any

from xlcluster.methods.choose_k import choose_k as choose_k
from xlcluster.methods.hierarchical import hierarchical as hierarchical
from xlcluster.methods.kmeans import kmeans as kmeans
from xlcluster.methods.kmedoids import kmedoids as kmedoids
from xlcluster.methods.method import Kind, Method
from xlcluster.methods.review import review as review
from xlcluster.methods.scoring import ScoringSettings
from xlcluster.methods.sequential import sequential as sequential

METHODS: dict[str, Method[Any]] = {found.name: found for found in list(globals().values()) if isinstance(found, Method)}
# By the `method` of their settings. The workbook that `assign` writes clusters nothing itself.
KINDS: dict[str, Kind] = {**METHODS, ScoringSettings.method: Kind(ScoringSettings)}
