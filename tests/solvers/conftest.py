import pytest

from tests.models import downloaded


@pytest.fixture(scope="session")
def small_t5():
    return downloaded("google/flan-t5-small")


@pytest.fixture(scope="session")
def small_encoder():
    return downloaded("sentence-transformers/all-MiniLM-L6-v2")
