import pytest

import xlcluster
from tests.support import save


@pytest.fixture(scope="session")
def xyz(tmp_path_factory):
    """The ten-point example with every sheet. Tests edit only copies."""
    return save(xlcluster.example("xyz", lesson=False), tmp_path_factory.mktemp("xyz"))
