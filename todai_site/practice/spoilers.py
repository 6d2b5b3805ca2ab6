"""The one filter that keys, robots' choices and other people's choices pass through."""

from collections.abc import Iterable
from uuid import UUID

from django.http import HttpRequest

from todai_site import plain_sql
from todai_site.exams.models import Exam, Problem, ProblemQuerySet
from todai_site.practice.models import Unlock
from todai_site.practice.people import owned_by, person_in_sql
from todai_site.practice.withholding import without_withheld

UNSENT = "unsent"  # the cookie in which outbox.js names the attempts whose choices the browser still holds


def unsent_attempts(request: HttpRequest) -> set[str]:
    return set(request.COOKIES.get(UNSENT, "").split("."))


def _unlocks(request: HttpRequest, exams: set[int]) -> list[tuple[int, str, int, str | None]]:
    """Exam, code, id and the attempt that is awaited."""
    person, *values = person_in_sql(request)
    sql = f"SELECT exam_id, code, id, awaited FROM practice_unlock WHERE person_id = {person}"
    if len(exams) == 1:
        sql, values = f"{sql} AND exam_id = %s", [*values, *exams]
    rows = plain_sql.rows(sql, *values)
    return [(exam, code, pk, awaited and str(UUID(str(awaited)))) for exam, code, pk, awaited in rows]


def unlocked(request: HttpRequest, problems: Iterable[Problem]) -> list[Problem]:
    """Those of the problems whose answers this visitor may see, for a reply that shows them.

    From then on no late choice counts for them. So they wait, if this very browser has such choices still to send.
    """
    unsent, problems = unsent_attempts(request), without_withheld(request.user, problems)
    rows = _unlocks(request, {problem.exam_id for problem in problems})
    unlocks = {(exam, code): (pk, awaited) for exam, code, pk, awaited in rows if awaited not in unsent}
    shown = [problem for problem in problems if request.user.is_staff or (problem.exam_id, problem.code) in unlocks]
    found = filter(None, (unlocks.get((problem.exam_id, problem.code)) for problem in shown))
    if first_seen := sorted([pk] for pk, awaited in found if awaited):
        plain_sql.change_in_turn("UPDATE practice_unlock SET awaited = NULL WHERE id = %s", first_seen)
    return shown


def on_offer(request: HttpRequest, exam: Exam, problems: Iterable[Problem]) -> list[Problem]:
    """Those of an exam's problems that are unlocked, for a page that only links to their answers."""
    if request.user.is_staff:
        return list(problems)
    codes = set(Unlock.objects.filter(owned_by(request), exam=exam).values_list("code", flat=True))
    return [problem for problem in without_withheld(request.user, problems) if problem.code in codes]


def in_unlocked_exams(request: HttpRequest, problems: ProblemQuerySet) -> ProblemQuerySet:
    """Narrows a large query before `unlocked`, which it does not replace."""
    return (
        problems
        if request.user.is_staff
        else problems.filter(exam__in=Unlock.objects.filter(owned_by(request)).values("exam"))
    )
