"""Deleting exams and collections, and counting what would go with them."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from todai_site.exams.models import Collection, Exam, Problem
from todai_site.practice.models import Attempt
from todai_site.runs.launching import cancel
from todai_site.runs.models import Prediction


@dataclass(frozen=True)
class Loss:
    exams: int
    problems: int
    attempts: int
    people: int


def loss_of(exams: QuerySet[Exam]) -> Loss:
    attempts = Attempt.objects.filter(exam__in=exams)
    problems = Problem.objects.current().filter(exam__in=exams)
    return Loss(exams.count(), problems.count(), attempts.count(), attempts.values("person").distinct().count())


def forget_predictions(exams: QuerySet[Exam]) -> None:
    """A prediction quotes words of its problem, and is tied to it only by a hash that other problems may share."""
    theirs = Prediction.objects.filter(digest__in=Problem.objects.filter(exam__in=exams).values("digest"))
    theirs.exclude(digest__in=Problem.objects.exclude(exam__in=exams).values("digest")).delete()


@transaction.atomic
def delete_exam(exam: Exam) -> None:
    forget_predictions(Exam.objects.filter(pk=exam.pk))
    exam.delete()
    exam.collection.touch()


@transaction.atomic
def delete_collection(collection: Collection) -> None:
    cancel(collection.runs.all())
    forget_predictions(collection.exams.all())
    collection.delete()
