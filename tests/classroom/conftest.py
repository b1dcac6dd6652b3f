import pytest

from tests.classroom.students import set_exercise


@pytest.fixture(scope="session")
def papers(tmp_path_factory):
    """Ana's file of an exercise with those options, written once and never changed."""
    written = {}

    def paper(method="kmeans", **options):
        key = (method, *sorted(options.items()))
        if key not in written:
            written[key] = set_exercise(tmp_path_factory.mktemp(method), method, **options)["Ana"]
        return written[key]

    return paper


@pytest.fixture
def no_libreoffice(monkeypatch):
    for module in ("hand_ins", "marking.judging"):
        monkeypatch.setattr(f"xlcluster.classroom.{module}.libreoffice_program", lambda: None)
