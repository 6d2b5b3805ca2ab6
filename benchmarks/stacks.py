"""A throwaway site of real processes on loopback, for load.py and workers.py."""

import os
import tempfile
from contextlib import ExitStack, contextmanager

import django

import tests.environment  # noqa: F401 (keeps us out of the user's own data)
from tests.processes import Site
from tests.services import Postgres, Redis, running
from tests.stack import Stack

os.environ |= {"DJANGO_SETTINGS_MODULE": "todai_site.settings", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
django.setup()


@contextmanager
def embedded():
    with tempfile.TemporaryDirectory() as folder, Site(folder).serving() as site:
        yield site


@contextmanager
def school(workers=("interactive", "batch")):
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        servers = [stack.enter_context(running(service)) for service in (Postgres, Redis)]
        yield stack.enter_context(Stack(folder, *servers, WEB_CONCURRENCY="3").up(*workers))
