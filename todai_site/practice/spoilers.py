"""The one filter that keys, robots' choices and other people's choices pass through."""

from collections.abc import Iterable

from django.http import HttpRequest

from todai_site.exams.models import Problem
from todai_site.practice.models import Unlock
from todai_site.practice.people import owned_by


def unlocked(request: HttpRequest, problems: Iterable[Problem]) -> list[Problem]:
    """Those of the problems whose answers this visitor may see."""
    if request.user.is_staff:
        return list(problems)
    seen = set(Unlock.objects.filter(owned_by(request)).values_list("exam_id", "code"))
    return [problem for problem in problems if (problem.exam_id, problem.code) in seen]
