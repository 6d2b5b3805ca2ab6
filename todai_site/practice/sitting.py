"""An attempt's life: started, then submitted by its owner or by the clock. Its choices are stored by saving.py."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from todai_site import plain_sql
from todai_site.exams.models import Problem
from todai_site.practice import limits
from todai_site.practice.closing import close, ran_out_before
from todai_site.practice.models import Answer, Attempt, Person, Unlock
from todai_site.practice.withholding import refuse_withheld


def lock(*people: int) -> None:
    """Until the transaction ends, nothing else decides which of these people's tries came first."""
    if connection.features.has_select_for_update:  # on SQLite, the transaction itself holds the only lock
        assert connection.in_atomic_block, "outside a transaction the lock would end at once"
        among = plain_sql.places(people)
        plain_sql.rows(f"SELECT id FROM practice_person WHERE id IN ({among}) ORDER BY id FOR UPDATE", *people)


@transaction.atomic
def start(
    person: Person, problems: Sequence[Problem], minutes: int | None = None, opponent: str = ""
) -> tuple[Attempt, bool]:
    """A clean attempt at problems of one exam, unless one at just these is open. Says whether it is new."""
    lock(person.pk)
    refuse_withheld(person.user_id, problems)
    close_overdue(person.attempts.all())
    for attempt in person.attempts.filter(exam=problems[0].exam_id, submitted=None, assigned=False):
        if set(attempt.answers.values_list("problem", flat=True)) == {problem.pk for problem in problems}:
            return attempt, False
    limits.allow_attempt(person)
    return begin(person, problems, minutes, opponent), True


def begin(
    person: Person, problems: Sequence[Problem], minutes: int | None, opponent: str, assigned: bool = False
) -> Attempt:
    """In a transaction that has locked the person."""
    now = timezone.now()
    deadline = now + timedelta(minutes=minutes) if minutes else None
    attempt = Attempt.objects.create(
        person=person, exam_id=problems[0].exam_id, started=now, deadline=deadline, opponent=opponent, assigned=assigned
    )
    Answer.objects.bulk_create(
        Answer(attempt=attempt, problem=problem, label=blank.label, options=blank.options)
        for problem in problems
        for blank in problem.key.blanks
    )
    return attempt


def start_clock(attempt: Attempt, minutes: int) -> bool:
    """For an open attempt that has none. A clock that runs is never changed."""
    untimed = Attempt.objects.open().filter(pk=attempt.pk, deadline=None)
    return bool(untimed.update(deadline=timezone.now() + timedelta(minutes=minutes)))


def close_overdue(attempts: QuerySet[Attempt] | None = None) -> None:
    """Submit the attempts whose time has run out, as they were saved. By default, everyone's."""
    overdue = Attempt.objects.overdue()
    for attempt in (overdue if attempts is None else overdue & attempts).order_by("deadline"):
        with transaction.atomic():
            lock(attempt.person_id)
            close(attempt)


def submit(attempt: Attempt) -> None:
    """Submitting again changes nothing."""
    with transaction.atomic():
        lock(attempt.person_id)
        for each in [*ran_out_before(attempt), attempt]:  # those ended first, so their tries came first
            close(each)


@transaction.atomic
def reveal(person: Person, problems: Sequence[Problem]) -> None:
    """Let the person see the answers. What they submit afterwards is no first try."""
    lock(person.pk)
    refuse_withheld(person.user_id, problems)
    limits.allow_reveal(person)
    close_overdue(person.attempts.all())
    unlocks = (Unlock(person=person, exam_id=problem.exam_id, code=problem.code) for problem in problems)
    Unlock.objects.bulk_create(unlocks, ignore_conflicts=True)


@transaction.atomic
def discard(attempt: Attempt) -> None:
    """Unless it has been submitted, or was assigned."""
    lock(attempt.person_id)
    Attempt.objects.open().filter(pk=attempt.pk, assigned=False).delete()
