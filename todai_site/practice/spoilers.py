"""The one filter that keys, robots' choices and other people's choices pass through."""

from collections.abc import Iterable

from django.http import HttpRequest

from todai_site.exams.models import Problem
from todai_site.practice.models import Unlock
from todai_site.practice.people import find_person


def unlocked(request: HttpRequest, problems: Iterable[Problem]) -> list[Problem]:
    """Those of the problems whose answers this visitor may see."""
    if request.user.is_staff:
        return list(problems)
    person = find_person(request)
    seen = set(Unlock.objects.filter(person=person).values_list("exam_id", "code")) if person else set()
    return [problem for problem in problems if (problem.exam_id, problem.code) in seen]
