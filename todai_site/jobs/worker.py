"""A worker process: Celery's solo pool with one task, and threads that keep house."""

import logging
import os
import pkgutil
import secrets
import socket
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress

from celery.exceptions import SecurityWarning
from celery.worker import state as celery_state
from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections, connection
from django.db.models import QuerySet
from django.utils import timezone

from solvers.scores import SolverError
from todai_site.examfile.messages import ExamError
from todai_site.jobs import broker, queue
from todai_site.jobs.kinds import CHORES, KINDS
from todai_site.jobs.models import Job, State, Worker
from todai_site.jobs.watchdog import watchdog

logger = logging.getLogger(__name__)

DATABASE_ERRORS = (OperationalError, InterfaceError)  # away, locked or full


def new_name() -> str:
    return f"{socket.gethostname()}-{secrets.token_hex(4)}"


def alive_here() -> bool:
    return Worker.objects.alive().filter(name__startswith=f"{socket.gethostname()}-").exists()


def _once_the_database_allows(write: Callable[[Job, str], None], job: Job, cause: str) -> None:
    """Only this process knows why the slice ended, so it waits until it can put that on record."""
    while True:
        try:
            return write(job, cause)
        except DATABASE_ERRORS:
            connection.close()
            time.sleep(1)


def _do_slice(job: Job) -> None:
    with watchdog(job):
        pkgutil.resolve_name(KINDS[job.kind].do_slice)(job)
    if job.state == State.DONE:
        KINDS[job.kind].on_done()


def work_once(name: str, queues: Sequence[str]) -> bool:
    """Do one slice of the most urgent job, whichever job the message was sent for."""
    job = queue.claim(name, queues)
    if job is None:
        return False
    try:
        _do_slice(job)
    except queue.JobLost:
        pass
    except (SolverError, ExamError) as error:
        _once_the_database_allows(queue.fail, job, str(error))
    except DATABASE_ERRORS as error:
        logger.warning("The database interrupted %s: %s", job, error)
        _once_the_database_allows(queue.try_again, job, f"The database could not store this job's results: {error}")
    except Exception as error:
        logger.exception("%s failed", job)
        _once_the_database_allows(queue.fail, job, f"{type(error).__name__}: {error}")
    return True


class WorkerProcess:
    def __init__(self, name: str, queues: Sequence[str]) -> None:
        self.name, self.queues = name, queues
        self.busy = threading.Lock()
        self.leaving = False
        self.stopping = threading.Event()
        self.last_beat = self.beating_since = time.time()  # the wall clock, which also runs while a laptop sleeps
        self.chores_due = dict.fromkeys(CHORES, 0.0)

    def told_to_stop(self) -> bool:
        return self.leaving or celery_state.should_stop is not None or celery_state.should_terminate is not None

    def work(self) -> None:
        """Until no job waits. A message between two slices would hand the job to a worker with nothing loaded."""
        with self.busy:
            try:
                while not self.told_to_stop():
                    close_old_connections()
                    if not work_once(self.name, self.queues):
                        return
            except DATABASE_ERRORS as error:  # `look` tries again when the database is back
                logger.warning("The database cannot be used: %s", error)

    def beat(self) -> None:
        Worker.objects.update_or_create(
            name=self.name, defaults={"queues": ",".join(self.queues), "seen": timezone.now()}
        )
        now = time.time()
        if now - self.last_beat > settings.WORKER_TIMEOUT / 2:
            self.beating_since = now
        self.last_beat = now

    def workers_presumed_alive(self) -> QuerySet[Worker]:
        """An outage silences everyone, so silence means death only after a spell in which we could be heard."""
        now, spell = time.time(), settings.WORKER_TIMEOUT / 2
        heard = now - self.beating_since > spell and now - self.last_beat < spell
        return Worker.objects.alive() if heard else Worker.objects.all()

    def tidy(self) -> None:
        queue.requeue_unless_held_by(self.workers_presumed_alive())
        if self.busy.acquire(blocking=False):
            try:
                queue.requeue(Job.objects.filter(worker=self.name))
            finally:
                self.busy.release()
        broker.forget_consumed_messages()

    def look(self) -> None:
        """For jobs whose hints never come, because the broker is down or has lost them."""
        if not self.busy.locked():
            self.work()

    def do_chores(self) -> None:
        for chore, seconds in CHORES.items():
            if time.time() > self.chores_due[chore]:
                self.chores_due[chore] = time.time() + seconds
                chore()

    def repeat(self, duty: Callable[[], None]) -> None:
        while not self.stopping.is_set():
            try:
                close_old_connections()
                duty()
            except Exception as error:  # this thread must outlive any outage
                logger.warning("Housekeeping failed, and will be tried again: %s", error)
            self.stopping.wait(min(3.0, settings.WORKER_TIMEOUT / 5))

    def run(self) -> None:
        app = broker.celery_app()

        @app.task(name=broker.TASK)
        def work() -> None:
            self.work()

        self.beat()
        for duty in (self.beat, self.tidy, self.look, self.do_chores):  # apart: a slow one must not look like death
            threading.Thread(target=self.repeat, args=[duty], daemon=True).start()
        # Celery warns root of messages that carry code. Ours are JSON, and the one task takes no arguments.
        warnings.filterwarnings("ignore", category=SecurityWarning)
        quiet = {"without_mingle": True, "without_gossip": True, "without_heartbeat": True, "quiet": True}
        try:
            # Solo, because CUDA does not survive a fork.
            app.Worker(pool_cls="solo", queues=self.queues, hostname=self.name, loglevel="WARNING", **quiet).start()
        finally:
            self.leaving = True
            with self.busy:  # `look` may be in mid-slice
                self.stopping.set()
            with suppress(*DATABASE_ERRORS):
                Worker.objects.filter(name=self.name).delete()


def exit_with_parent(name: str) -> None:
    """The parent holds our standard input open, so it closes even when the parent is killed."""

    def watch() -> None:
        while os.read(0, 1):
            pass
        threading.Timer(2, os._exit, [0]).start()  # in case the database hangs
        with suppress(*DATABASE_ERRORS):
            queue.retire(name)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
