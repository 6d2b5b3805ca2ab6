"""The one filter that keys, robots' choices and other people's choices pass through."""

from collections.abc import Iterable

from django.http import HttpRequest

from todai_site.exams.models import Problem, ProblemQuerySet
from todai_site.practice.models import Unlock
from todai_site.practice.people import owned_by


def unlocked(request: HttpRequest, problems: Iterable[Problem]) -> list[Problem]:
    """Those of the problems whose answers this visitor may see."""
    if request.user.is_staff:
        return list(problems)
    seen = set(Unlock.objects.filter(owned_by(request)).values_list("exam_id", "code"))
    return [problem for problem in problems if (problem.exam_id, problem.code) in seen]


def in_unlocked_exams(request: HttpRequest, problems: ProblemQuerySet) -> ProblemQuerySet:
    """Narrows a large query before `unlocked`, which it does not replace."""
    return (
        problems
        if request.user.is_staff
        else problems.filter(exam__in=Unlock.objects.filter(owned_by(request)).values("exam"))
    )
