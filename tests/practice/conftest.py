import pytest

from tests.practice.browsing import PHONE


@pytest.fixture
def page(site, browser):
    """A new guest on a phone. A script error fails the test."""
    context = browser.new_context(base_url=site.url, viewport=PHONE)
    context.set_default_timeout(90_000)
    errors = []
    context.on("weberror", lambda error: errors.append(error.error))
    yield context.new_page()
    for each in browser.contexts:
        each.close()
    assert not errors


@pytest.fixture
def exam(collection):
    return collection.exams.get()
