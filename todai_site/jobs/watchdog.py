"""A slice that hangs, even in C, ends the process with a traceback, and its job is tried again like any other."""

import faulthandler
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from solvers import heartbeat
from todai_site.jobs import queue
from todai_site.jobs.models import Job

RENEWALS = 100  # at most, in one timeout, since each is a write to the database


def _wind_up() -> float:
    faulthandler.dump_traceback_later(settings.SLICE_TIMEOUT, exit=True, file=2)
    return time.monotonic()


@contextmanager
def watchdog(job: Job) -> Iterator[None]:
    """The time counts from the solver's last sign of life, since one large problem is one slice."""
    wound = _wind_up()

    def renew() -> None:
        nonlocal wound
        if time.monotonic() - wound > settings.SLICE_TIMEOUT / RENEWALS:
            wound = _wind_up()
            queue.still_going(job)

    try:
        with heartbeat.listening(renew):
            yield
    finally:
        faulthandler.cancel_dump_traceback_later()
