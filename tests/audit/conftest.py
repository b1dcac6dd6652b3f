import pytest

import xlcluster


@pytest.fixture
def xyz(tmp_path):
    return xlcluster.example("xyz", lesson=False).save(tmp_path / "xyz.xlsx")
