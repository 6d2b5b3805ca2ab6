"""A job's life: queued, claimed for one slice at a time, then done, failed or cancelled."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from todai_site.runs.broker import hint
from todai_site.runs.models import BATCH, INTERACTIVE, UNFINISHED, Job, Priority, Run, State, Worker

MAX_TRIES = 3
MAX_HINTS = 16  # a worker that finds more jobs passes the hint on


class JobLost(Exception):
    """The job was cancelled or given to another worker during this slice."""


def announce(jobs: Sequence[Job]) -> None:
    for job in jobs[:MAX_HINTS]:
        transaction.on_commit(partial(hint, job.queue))


def waiting(queues: Sequence[str]) -> QuerySet[Job]:
    jobs = Job.objects.filter(state=State.QUEUED).order_by("priority", "id")
    if INTERACTIVE not in queues:
        return jobs.exclude(priority=Priority.LEARNER)
    return jobs if BATCH in queues else jobs.filter(priority=Priority.LEARNER)


def claim(worker: str, queues: Sequence[str]) -> Job | None:
    while (pk := waiting(queues).values_list("pk", flat=True).first()) is not None:
        row = Job.objects.filter(pk=pk, state=State.QUEUED)
        if row.update(state=State.RUNNING, worker=worker, tries=F("tries") + 1, updated=timezone.now()):
            return Job.objects.filter(pk=pk).first()
    return None


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=State.RUNNING, worker=job.worker)


@contextmanager
def ending_slice(job: Job, finished: bool) -> Iterator[None]:
    """Save a slice's results together with the job's cursor, and only if the job is still ours."""
    with transaction.atomic():
        state = State.DONE if finished else State.QUEUED
        if not _held(job).update(state=state, cursor=job.cursor, tries=0, updated=timezone.now()):
            raise JobLost
        yield
    if finished:
        finish_runs()


@transaction.atomic
def fail(job: Job, error: str) -> None:
    if _held(job).update(state=State.FAILED, error=error, updated=timezone.now()):
        fail_runs(job.runs.all(), error)


def fail_runs(runs: QuerySet[Run], error: str) -> None:
    runs.filter(state__in=UNFINISHED).update(state=State.FAILED, error=error, finished=timezone.now())


def finish_runs() -> None:
    open_jobs = Job.objects.filter(runs=OuterRef("pk")).exclude(state=State.DONE)
    complete = Run.objects.filter(~Exists(open_jobs), state__in=UNFINISHED)
    if complete.exists():
        complete.update(state=State.DONE, finished=timezone.now())


def requeue(abandoned: QuerySet[Job]) -> None:
    for job in abandoned.filter(state=State.RUNNING):
        if job.tries >= MAX_TRIES:
            fail(job, f"The worker stopped during this job {MAX_TRIES} times in a row. It may have run out of memory.")
        elif _held(job).update(state=State.QUEUED):
            announce([job])


def requeue_from_dead_workers() -> None:
    requeue(Job.objects.exclude(worker__in=Worker.objects.alive().values("name")))
