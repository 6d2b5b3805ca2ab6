"""Keys that people have reported as wrong."""

from dataclasses import dataclass
from itertools import groupby

from django.db import transaction

from todai_site.exams.models import Problem
from todai_site.practice import limits
from todai_site.practice.models import Person, Report
from todai_site.practice.review import BlankReview, Review
from todai_site.practice.sitting import lock


@dataclass(frozen=True)
class Disputed:
    blank: BlankReview
    reports: list[Report]


@transaction.atomic
def report(person: Person, problem: Problem, label: str, comment: str) -> None:
    """A second report on a blank takes the place of the person's first."""
    lock(person.pk)
    limits.allow_report(person)
    Report.objects.update_or_create(
        person=person, problem=problem, label=label, defaults={"comment": comment, "closed": False}
    )


def disputed(problem_ids: list[int]) -> list[Disputed]:
    """The blanks of these problems that have open reports."""
    problems = list(Problem.objects.filter(pk__in=problem_ids).select_related("exam"))
    blanks = {(blank.of.problem.pk, blank.key.label): blank for blank in Review(problems, {}).blanks}
    reports = Report.objects.filter(problem__in=problems, closed=False).select_related("person__user")
    groups = groupby(reports.order_by("problem_id", "label", "pk"), key=lambda each: (each.problem_id, each.label))
    return [Disputed(blanks[key], list(group)) for key, group in groups]
