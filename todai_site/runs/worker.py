"""A worker process: Celery's solo pool with one task, and a thread that keeps house."""

import logging
import os
import pkgutil
import secrets
import socket
import threading
import time
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections
from django.utils import timezone

from solvers.scores import SolverError
from todai_site.examfile.messages import ExamError
from todai_site.runs import broker, jobs
from todai_site.runs.models import Job, Worker

logger = logging.getLogger(__name__)

# Each does one slice of a job, and ends it with `jobs.ending_slice`.
HANDLERS = {
    "predict": "todai_site.runs.predicting:predict_slice",
    "train": "todai_site.runs.training.job:train_slice",
    "fetch": "todai_site.runs.fetching:fetch_slice",
}


def new_name() -> str:
    return f"{socket.gethostname()}-{secrets.token_hex(4)}"


def work_once(name: str, queues: Sequence[str]) -> bool:
    """Do one slice of the most urgent job, whichever job the message was sent for."""
    job = jobs.claim(name, queues)
    if job is None:
        return False
    try:
        pkgutil.resolve_name(HANDLERS[job.kind])(job)
    except jobs.JobLost:
        pass
    except (SolverError, ExamError) as error:
        jobs.fail(job, str(error))
    except (OperationalError, InterfaceError):
        raise  # the database is away, which is no fault of the job: housekeeping requeues it
    except Exception as error:
        logger.exception("%s failed", job)
        jobs.fail(job, f"{type(error).__name__}: {error}")
    return True


class WorkerProcess:
    def __init__(self, name: str, queues: Sequence[str]) -> None:
        self.name, self.queues = name, queues
        self.busy = threading.Lock()

    def work(self) -> None:
        with self.busy:
            close_old_connections()
            if work_once(self.name, self.queues):
                self.hint_if_jobs_wait()

    def hint_if_jobs_wait(self) -> None:
        if job := jobs.waiting(self.queues).only("priority").first():
            broker.hint(job.queue)

    def beat(self) -> None:
        Worker.objects.update_or_create(
            name=self.name, defaults={"queues": ",".join(self.queues), "seen": timezone.now()}
        )

    def tidy(self) -> None:
        jobs.requeue_from_dead_workers()
        jobs.finish_runs()
        Worker.objects.filter(seen__lt=timezone.now() - timedelta(days=1)).delete()
        broker.forget_consumed_messages()
        if self.busy.acquire(blocking=False):
            try:
                jobs.requeue(Job.objects.filter(worker=self.name))
                self.hint_if_jobs_wait()  # the broker may have lost the hints
            finally:
                self.busy.release()

    def keep_house(self) -> None:
        while True:
            try:
                close_old_connections()
                self.beat()
                self.tidy()
            except Exception as error:  # this thread must outlive any outage
                logger.warning("Housekeeping failed, and will be tried again: %s", error)
            time.sleep(min(3.0, settings.WORKER_TIMEOUT / 5))

    def run(self) -> None:
        app = broker.celery_app()

        @app.task(name=broker.TASK)
        def work() -> None:
            self.work()

        self.beat()
        threading.Thread(target=self.keep_house, daemon=True).start()
        quiet = {"without_mingle": True, "without_gossip": True, "without_heartbeat": True, "quiet": True}
        try:
            # Solo, because CUDA does not survive a fork.
            app.Worker(pool_cls="solo", queues=self.queues, hostname=self.name, loglevel="ERROR", **quiet).start()
        finally:
            Worker.objects.filter(name=self.name).delete()


def exit_with_parent() -> None:
    """The parent holds our standard input open, so it closes even when the parent is killed."""

    def watch() -> None:
        while os.read(0, 1):
            pass
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
