"""A job's life: queued, claimed for one slice at a time, then done, failed or cancelled."""

import time
from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from todai_site.jobs.broker import hint
from todai_site.jobs.kinds import KINDS, RUSHES
from todai_site.jobs.models import BATCH, INTERACTIVE, UNFINISHED, Job, Priority, State, Worker
from todai_site.redaction import redact

KEPT = timedelta(days=1)
PRUNED_AT_ONCE = 200
MAX_TRIES = 3
MAX_ERROR = 2000  # characters
MAX_HINTS = 16  # further workers find the jobs when they next look by themselves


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
    jobs = waiting(queues)
    if BATCH in queues and any(rush() for rush in RUSHES):
        jobs = jobs.filter(priority=Priority.LEARNER)
    while (pk := jobs.values_list("pk", flat=True).first()) is not None:
        row = Job.objects.filter(pk=pk, state=State.QUEUED)
        if row.update(state=State.RUNNING, worker=worker, tries=F("tries") + 1, updated=timezone.now()):
            return Job.objects.filter(pk=pk, worker=worker).first()
    return None


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=State.RUNNING, worker=job.worker)


def still_going(job: Job) -> None:
    _held(job).update(updated=timezone.now())


def end_slice(job: Job, finished: bool) -> None:
    """Call in the transaction that saves the slice's results, which is undone unless the job is still ours.

    Other workers may wait from here to the commit, so large writes go first.
    """
    KINDS[job.kind].lock(job)
    job.state = State.DONE if finished else State.QUEUED
    if not _held(job).update(state=job.state, cursor=job.cursor, tries=0, updated=timezone.now()):
        raise JobLost


def fit_to_store(error: str) -> str:
    # A text that the database refuses would hide the cause behind a second failure.
    return redact(error)[:MAX_ERROR].replace("\0", "").encode(errors="replace").decode()


@transaction.atomic
def fail(job: Job, error: str) -> None:
    KINDS[job.kind].lock(job)
    if _held(job).update(state=State.FAILED, error=fit_to_store(error), updated=timezone.now()):
        KINDS[job.kind].on_failed(job, error)


def try_again(job: Job, cause: str) -> None:
    """After a slice that was cut short. `cause` is what the job's runs say if this keeps happening."""
    if job.tries >= MAX_TRIES:
        fail(job, cause)
    elif _held(job).filter(tries=job.tries).update(state=State.QUEUED):
        announce([job])


def requeue(abandoned: QuerySet[Job]) -> None:
    for job in abandoned.filter(state=State.RUNNING):
        hung = (timezone.now() - job.updated).total_seconds() >= settings.SLICE_TIMEOUT
        why = "A step took longer than TODAI_SLICE_TIMEOUT allows." if hung else "It may have run out of memory."
        try_again(job, f"The worker stopped during this job {MAX_TRIES} times in a row. {why}")


def requeue_unless_held_by(workers: QuerySet[Worker]) -> None:
    requeue(Job.objects.exclude(worker__in=workers.values("name")))


def retire(worker: str) -> None:
    """For a worker that is stopped on purpose, which is no fault of its job."""
    Job.objects.filter(worker=worker, state=State.RUNNING).update(state=State.QUEUED, tries=0)
    Worker.objects.filter(name=worker).delete()


def prune() -> None:
    kinds = [name for name, kind in KINDS.items() if kind.pruned]
    old = Job.objects.filter(kind__in=kinds, updated__lt=timezone.now() - KEPT).exclude(state__in=UNFINISHED)
    while old.exists():
        with transaction.atomic():  # locked, since one that was asked for once may be asked for again
            batch = list(old.select_for_update().values_list("pk", flat=True)[:PRUNED_AT_ONCE])
            Job.objects.filter(pk__in=batch).delete()
        time.sleep(0.1)  # on SQLite, students' saves wait for each batch
