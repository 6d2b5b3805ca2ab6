from pathlib import Path

import pytest
from django.contrib.auth.models import User
from django.db.backends.signals import connection_created
from django.dispatch import receiver
from django.test import Client
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from tests.factories import make_collection
from tests.processes import Site

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@receiver(connection_created)
def reverse_unordered_rows(connection, **_):
    """Code that counts on an order that it never asked for fails here every time, and on PostgreSQL now and then."""
    if connection.vendor == "sqlite":
        connection.connection.execute("PRAGMA reverse_unordered_selects = ON")


@pytest.fixture(autouse=True)
def fast_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(scope="session")
def real_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("real exams are under copyright and not in the repository; expected in ../shared/data")
    return SHARED_DATA


def signed_in(name, **flags):
    client = Client()
    client.user = User.objects.create_user(name, **flags)
    client.force_login(client.user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def student(db):
    return signed_in("student")


@pytest.fixture
def staff(db):
    return signed_in("teacher", is_staff=True)


@pytest.fixture
def owner(db):
    return signed_in("owner", is_staff=True, is_superuser=True)


@pytest.fixture
def collection(db):
    return make_collection()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """`serve` as a real process with its worker, shared by the browser tests."""
    with Site(tmp_path_factory.mktemp("site")).serving() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from tests.processes import chromium

    with chromium() as running:
        yield running
