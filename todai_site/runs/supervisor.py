"""A worker as a child process, restarted when it dies."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection

from todai_site.runs.models import Job, State, Worker
from todai_site.runs.worker import new_name

logger = logging.getLogger(__name__)


def _start(name: str) -> subprocess.Popen[bytes]:
    # -P keeps the working folder, which may hold anything, off the child's import path.
    command = [sys.executable, "-P", "-m", "todai_site", "worker", "--name", name, "--child"]
    paths = [str(Path(settings.PACKAGE_DIR).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(paths)}
    # In a session of its own it does not get the terminal's Ctrl-C, and on standard error it spoils no --json.
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=2, env=environment, start_new_session=True)


def _supervise(stop: threading.Event) -> None:
    while not stop.is_set():
        name = new_name()
        with _start(name) as child:
            while child.poll() is None and not stop.wait(0.1):
                pass
            child.kill()  # nothing is lost: a job resumes from its last slice
        with suppress(DatabaseError):
            if stop.is_set():
                Job.objects.filter(worker=name, state=State.RUNNING).update(state=State.QUEUED, tries=0)
            Worker.objects.filter(name=name).delete()
        connection.close()
        if not stop.is_set():
            logger.warning("The worker stopped with status %s. Starting another.", child.returncode)
            stop.wait(1)


@contextmanager
def child_worker() -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_supervise, args=[stop], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
