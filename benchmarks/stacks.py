"""A throwaway site of real processes on loopback, for load.py and workers.py."""

import math
import os
import signal
import tempfile
from contextlib import ExitStack, contextmanager

import django
import psutil

import tests.environment  # noqa: F401 (keeps us out of the user's own data)
from tests.processes import Site
from tests.services import Postgres, Redis, running
from tests.stack import SERVICES, Stack

os.environ |= {"DJANGO_SETTINGS_MODULE": "todai_site.settings", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
django.setup()
signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped too


@contextmanager
def embedded():
    with tempfile.TemporaryDirectory() as folder, Site(folder).serving() as site:
        yield site


@contextmanager
def school(workers=("interactive", "batch")):
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        servers = [stack.enter_context(running(service)) for service in (Postgres, Redis)]
        site = stack.enter_context(Stack(folder, *servers).up())
        for name in workers:
            worker = site.service(name)
            # In place of a container's share of the processor: each step of niceness divides it by 1.25.
            psutil.Process(worker.pid).nice(round(math.log(1024 / SERVICES[name].get("cpu_shares", 1024), 1.25)))
        yield site
