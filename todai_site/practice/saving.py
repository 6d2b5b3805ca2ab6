"""Storing choices. One that was made in time counts whenever it arrives, until its owner has been shown the key.

Of two choices for a blank, the one with the greater stamp stands. A stamp is near the time in milliseconds, but always
above every stamp that its page knew of, so the order holds whatever happens to a clock.
"""

import time
from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from solvers.problems import Value
from todai_site import plain_sql
from todai_site.practice.carrying import value_in
from todai_site.practice.models import GRACE, Answer, Attempt, Unlock, columns_of
from todai_site.practice.sitting import lock

ASSIGNED_GRACE = timedelta(minutes=5)  # for a phone that was off the network when the clock ran out

_STORE = """
    UPDATE practice_answer SET chosen_at = %s, choice = %s, text = %s
    WHERE id = %s AND problem_id = %s AND chosen_at <= %s"""
# A statement that waited for submitting or an edit tests the row's own columns again, but no subquery.
_STORE_IF_OPEN = f"""{_STORE} AND NOT first_try AND EXISTS (
    SELECT 1 FROM practice_attempt attempt WHERE attempt.id = attempt_id AND submitted IS NULL)"""


class Choice(NamedTuple):
    value: Value
    stamp: int
    made: int  # Unix milliseconds, by the server's clock


class Uncounted(NamedTuple):
    """The labels of the blanks that a choice would have changed."""

    after_the_end: list[str]
    after_the_key: list[str]


def now_ms() -> int:
    return int(time.time() * 1000)


def _in_time(attempt: Attempt, choice: Choice) -> bool:
    end = attempt.submitted or attempt.deadline
    if end and attempt.assigned and (end != attempt.deadline or timezone.now() > end + ASSIGNED_GRACE):
        return False  # when a choice was made is only the browser's word, and someone else relies on this mark
    if end is None or choice.made <= end.timestamp() * 1000:
        return True
    return end == attempt.deadline and timezone.now() <= end + GRACE


def _store(statement: str, answer: Answer, choice: Choice) -> bool:
    columns = columns_of(choice.value)
    new = choice.stamp, columns["choice"], columns["text"]
    return bool(plain_sql.change(statement, *new, answer.pk, answer.problem_id, choice.stamp))


def save(attempt: Attempt, choices: Mapping[Answer, Choice]) -> Uncounted:
    """While the attempt is open, each choice is one statement and takes no other lock."""
    left = {
        answer: choice
        for answer, choice in choices.items()
        if attempt.submitted or not (_in_time(attempt, choice) and _store(_STORE_IF_OPEN, answer, choice))
    }
    return _save_late(attempt, left) if left else Uncounted([], [])


@transaction.atomic
def _save_late(attempt: Attempt, choices: Mapping[Answer, Choice]) -> Uncounted:
    lock(attempt.person_id)
    attempts, uncounted = Attempt.objects.filter(pk=attempt.pk), Uncounted([], [])
    attempt.submitted = attempts.values_list("submitted", flat=True).first()
    ended = Attempt.objects.filter(person=attempt.person_id, submitted__lte=attempt.submitted or timezone.now())
    unlocks = Unlock.objects.filter(person=attempt.person_id, exam=attempt.exam_id, awaited__in=ended.values("pk"))
    unseen = set(unlocks.select_for_update().values_list("code", flat=True))  # showing the key waits for us
    stored = attempt.answers.select_related("problem").defer("problem__content_data", "problem__key_data")
    changed = False
    versions = {answer.pk: answer.problem_id for answer in choices}  # an edit may have moved them since
    for answer in stored.filter(pk__in=versions).order_by("pk"):
        choice = choices[answer]._replace(value=value_in(answer, versions[answer.pk], choices[answer].value))
        if choice.stamp < answer.chosen_at:
            continue
        counts = _in_time(attempt, choice)
        if counts and (answer.problem.code in unseen or not attempt.submitted):
            changed |= _store(_STORE, answer, choice) and choice.value != answer.value
        elif choice.value != answer.value:
            (uncounted.after_the_key if counts else uncounted.after_the_end).append(answer.label)
    if changed and attempt.submitted:
        attempts.revise()
    return uncounted


def flag(attempt: Attempt, flags: Mapping[Answer, bool]) -> None:
    for answer, flagged in flags.items():
        if answer.flagged != flagged and not attempt.submitted:
            Answer.objects.filter(pk=answer.pk).update(flagged=flagged)
