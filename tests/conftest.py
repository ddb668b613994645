import pytest
from cli_helpers import TEXT
from hypothesis import settings
from pipelines import make_pipeline

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    return make_pipeline()


@pytest.fixture(scope="session")
def nlp_names():
    return make_pipeline(scope="names")


@pytest.fixture(scope="session")
def nlp_all():
    return make_pipeline(scope="all")


@pytest.fixture
def input_path(tmp_path):
    (tmp_path / "in.txt").write_text(TEXT, encoding="utf-8")
    return tmp_path / "in.txt"
