import time
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone

from todai_site.jobs import queue
from todai_site.jobs.models import QUEUES, Job, Priority
from todai_site.practice.bell import AFTER, CROWD
from todai_site.practice.models import Attempt, Person


@pytest.fixture(autouse=True)
def silence_afterwards():
    yield
    cache.clear()


def sitting(exam, students, seconds_left):
    deadline, person = timezone.now() + timedelta(seconds=seconds_left), Person.objects.create()
    Attempt.objects.bulk_create(Attempt(person=person, exam=exam, deadline=deadline) for _ in range(students))


def waiting_job(priority):
    return Job.objects.create(kind="predict", priority=priority, payload={})


def test_at_the_bell_a_run_waits_until_the_crowd_has_its_scores_and_a_learner_does_not(exam, monkeypatch):
    sitting(exam, CROWD, seconds_left=3)
    run, learners = waiting_job(Priority.RUN), waiting_job(Priority.LEARNER)
    assert [queue.claim("a", QUEUES), queue.claim("a", QUEUES)] == [learners, None]
    Attempt.objects.update(submitted=timezone.now())
    assert queue.claim("a", QUEUES) is None
    later = time.time() + AFTER.total_seconds()
    monkeypatch.setattr(time, "time", lambda: later)
    assert queue.claim("a", QUEUES) == run


@pytest.mark.parametrize(("students", "seconds_left"), [(CROWD - 1, 3), (CROWD, 600), (CROWD, -60)])
def test_a_run_goes_on_for_a_few_students_or_a_distant_bell(exam, students, seconds_left):
    sitting(exam, students, seconds_left)
    run = waiting_job(Priority.RUN)
    assert queue.claim("a", QUEUES) == run
