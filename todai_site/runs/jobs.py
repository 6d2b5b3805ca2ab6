"""A job's life: queued, claimed for one slice at a time, then done, failed or cancelled."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from todai_site.redaction import redact
from todai_site.runs.broker import hint
from todai_site.runs.models import BATCH, INTERACTIVE, UNFINISHED, Job, Priority, Run, State, Worker

MAX_TRIES = 3
MAX_ERROR = 2000  # characters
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
            return Job.objects.filter(pk=pk, worker=worker).first()
    return None


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=State.RUNNING, worker=job.worker)


def _lock_runs(job: Job) -> None:
    """Runs before their job, as cancelling takes them: the other way round, the two could deadlock."""
    list(job.runs.order_by("pk").select_for_update(of=["self"], no_key=True).values_list("pk"))


@contextmanager
def ending_slice(job: Job, finished: bool) -> Iterator[None]:
    """Save a slice's results together with the job's cursor, and only if the job is still ours."""
    with transaction.atomic():
        _lock_runs(job)
        state = State.DONE if finished else State.QUEUED
        if not _held(job).update(state=state, cursor=job.cursor, tries=0, updated=timezone.now()):
            raise JobLost
        yield
    if finished:
        finish_runs()


def _fit_to_store(error: str) -> str:
    # A text that the database refuses would hide the cause behind a second failure.
    return redact(error)[:MAX_ERROR].replace("\0", "").encode(errors="replace").decode()


@transaction.atomic
def fail(job: Job, error: str) -> None:
    _lock_runs(job)
    if _held(job).update(state=State.FAILED, error=_fit_to_store(error), updated=timezone.now()):
        fail_runs(job.runs.all(), error)


def fail_runs(runs: QuerySet[Run], error: str) -> None:
    runs.filter(state__in=UNFINISHED).update(state=State.FAILED, error=_fit_to_store(error), finished=timezone.now())


def finish_runs() -> None:
    open_jobs = Job.objects.filter(runs=OuterRef("pk")).exclude(state=State.DONE)
    complete = Run.objects.filter(~Exists(open_jobs), state__in=UNFINISHED)
    if complete.exists():
        complete.update(state=State.DONE, finished=timezone.now())


def try_again(job: Job, cause: str) -> None:
    """After a slice that was cut short. `cause` is what the job's runs say if this keeps happening."""
    if job.tries >= MAX_TRIES:
        fail(job, cause)
    elif _held(job).filter(tries=job.tries).update(state=State.QUEUED):
        announce([job])


def requeue(abandoned: QuerySet[Job]) -> None:
    for job in abandoned.filter(state=State.RUNNING):
        try_again(job, f"The worker stopped during this job {MAX_TRIES} times in a row. It may have run out of memory.")


def requeue_unless_held_by(workers: QuerySet[Worker]) -> None:
    requeue(Job.objects.exclude(worker__in=workers.values("name")))


def retire(worker: str) -> None:
    """For a worker that is stopped on purpose, which is no fault of its job."""
    Job.objects.filter(worker=worker, state=State.RUNNING).update(state=State.QUEUED, tries=0)
    Worker.objects.filter(name=worker).delete()
