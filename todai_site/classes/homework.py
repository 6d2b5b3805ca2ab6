"""Sitting homework, and keeping its key back."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from todai_site import plain_sql
from todai_site.classes.models import Allowance, Homework, Student, Work
from todai_site.classes.rosters import Refused, person_of
from todai_site.practice import sitting
from todai_site.practice.models import Attempt, Unlock
from todai_site.practice.withholding import Held

# The first condition only saves time: it drops a term's past homework before any student is looked at.
_WITHHELD = """
    SELECT person.id, homework.exam_id, homework.codes
    FROM practice_person person
    JOIN classes_student student ON student.person_id = person.id
    JOIN classes_classroom classroom ON classroom.id = student.classroom_id AND NOT classroom.archived
    JOIN classes_homework homework ON homework.classroom_id = classroom.id AND NOT homework.released
    WHERE (homework.key_shown <> 'due' OR homework.due > %s OR homework.id IN (
        SELECT homework_id FROM classes_allowance WHERE due > %s))
    AND CASE homework.key_shown
        WHEN 'due' THEN homework.due > %s OR EXISTS (
            SELECT 1 FROM classes_allowance own
            WHERE own.homework_id = homework.id AND own.student_id = student.id AND own.due > %s)
        WHEN 'submitting' THEN NOT EXISTS (
            SELECT 1 FROM practice_attempt attempt JOIN classes_work done ON done.attempt_id = attempt.id
            WHERE attempt.person_id = person.id AND attempt.submitted IS NOT NULL
            AND done.homework_id = homework.id AND NOT done.reopened)
        ELSE TRUE END
    AND person.user_id """


def withheld_keys(user_id: int | None) -> Iterator[Held]:
    whose, user = ("IS NOT NULL", []) if user_id is None else ("= %s", [user_id])
    rows = plain_sql.rows(_WITHHELD + whose, *[timezone.now()] * 4, *user)
    return ((person, exam, code) for person, exam, codes in rows for code in json.loads(codes))


def latest_work(homework: Homework, student: Student) -> Work | None:
    return homework.work.filter(attempt__person__in=[student.person_id]).select_related("attempt").order_by("pk").last()


@transaction.atomic
def start(homework: Homework, student: Student, opponent: str = "") -> Attempt:
    """The student's attempt, which is new only the first time and after being given another try."""
    person = person_of(student)
    sitting.lock(person.pk)
    if (work := latest_work(homework, student)) and not work.reopened:
        return work.attempt
    problems = list(homework.problems())
    if not problems or homework.paper_only or homework.classroom.archived or homework.opens > timezone.now():
        raise Refused(_("This homework is not open."))
    own = homework.allowances.filter(student=student).first()
    attempt = sitting.begin(person, problems, (own and own.minutes) or homework.minutes, opponent, assigned=True)
    Work.objects.create(homework=homework, attempt=attempt)
    return attempt


@transaction.atomic
def allow(homework: Homework, student: Student, due: datetime | None, minutes: int | None, again: bool) -> None:
    """More time, which also lengthens a clock that is running, and another try or none."""
    Allowance.objects.update_or_create(homework=homework, student=student, defaults={"due": due, "minutes": minutes})
    if not (work := latest_work(homework, student)):
        return
    if work.attempt.submitted:
        Work.objects.filter(pk=work.pk).update(reopened=again)
    elif minutes:
        end = work.attempt.started + timedelta(minutes=minutes)
        Attempt.objects.open().filter(pk=work.attempt_id, deadline__lt=end).update(deadline=end)


@transaction.atomic
def withdraw(homework: Homework) -> None:
    """Its attempts stay with the students as practice, where they may see the exam."""
    Attempt.objects.filter(work__homework=homework).update(assigned=False)
    homework.delete()


def had_seen_the_key(homework: Homework) -> set[int]:
    """The people who revealed or practised any of its problems before they first handed it in."""
    handed_in = homework.work.exclude(attempt__submitted=None).order_by("-attempt__submitted")
    first = dict(handed_in.values_list("attempt__person", "attempt__submitted"))
    people = homework.classroom.students.values("person")
    unlocks = Unlock.objects.filter(person__in=people, exam=homework.exam_id, code__in=homework.codes)
    return {pk for pk, when in unlocks.values_list("person", "created") if when < (first.get(pk) or timezone.now())}
