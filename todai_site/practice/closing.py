"""The statements that submit an attempt."""

from django.utils import timezone

from todai_site import plain_sql
from todai_site.practice.models import GRACE, Attempt

_RAN_OUT = """
    SELECT * FROM practice_attempt
    WHERE person_id = %s AND exam_id = %s AND submitted IS NULL AND deadline < %s ORDER BY deadline"""
_SUBMIT = "UPDATE practice_attempt SET submitted = %s WHERE id = %s AND person_id = %s AND submitted IS NULL"
_MARK_FIRST_TRIES = """
    UPDATE practice_answer SET first_try = TRUE WHERE attempt_id = %s AND NOT EXISTS (
        SELECT 1 FROM exams_problem problem
        JOIN practice_unlock seen ON seen.exam_id = problem.exam_id AND seen.code = problem.code
        WHERE problem.id = practice_answer.problem_id AND seen.person_id = %s)"""
_UNLOCK = """
    INSERT INTO practice_unlock (person_id, exam_id, code, created, awaited)
    SELECT DISTINCT attempt.person_id, attempt.exam_id, problem.code, attempt.submitted, attempt.id
    FROM practice_attempt attempt
    JOIN practice_answer answer ON answer.attempt_id = attempt.id
    JOIN exams_problem problem ON problem.id = answer.problem_id
    WHERE attempt.id = %s
    ON CONFLICT (person_id, exam_id, code)
    DO UPDATE SET awaited = COALESCE(practice_unlock.awaited, excluded.awaited)"""


def ran_out_before(attempt: Attempt) -> list[Attempt]:
    """Its owner's other open attempts at that exam whose time ran out first."""
    end = min(filter(None, [timezone.now() - GRACE, attempt.deadline]))
    return plain_sql.instances(Attempt, _RAN_OUT, attempt.person_id, attempt.exam_id, end)


def close(attempt: Attempt) -> None:
    """In a transaction that has locked its person. Closing again changes nothing."""
    when = min(filter(None, [timezone.now(), attempt.deadline]))
    if not plain_sql.change(_SUBMIT, when, attempt.pk, attempt.person_id):
        attempt.submitted = Attempt.objects.filter(pk=attempt.pk).values_list("submitted", flat=True).first()
        return
    plain_sql.change(_MARK_FIRST_TRIES, attempt.pk, attempt.person_id)
    plain_sql.change(_UNLOCK, attempt.pk)
    attempt.submitted = when
