import uuid
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from todai_site.exams.models import Exam, Problem


class Person(models.Model):
    """A member (`user`), a name on an imported answer sheet (`sheet_name`), or else a guest."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    sheet_name = models.CharField(max_length=200, null=True, blank=True, unique=True)
    nickname = models.CharField(max_length=30, blank=True)
    ranked = models.BooleanField(default=False)  # chose to appear, by nickname, on the people's ranking
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.user.username if self.user else self.sheet_name or f"guest {self.pk}"


class Attempt(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    person = models.ForeignKey(Person, models.CASCADE, related_name="attempts")
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="attempts")
    started = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(null=True, blank=True)
    submitted = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.person}: {self.exam}"


class AnswerQuerySet(models.QuerySet["Answer"]):
    def first_tries(self) -> Self:
        return self.filter(first_try=True)


class Answer(models.Model):
    """One blank that was asked. With no choice it was left empty; a blank with no row was not asked."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="answers")
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="answers")
    label = models.CharField(max_length=200)
    choice = models.PositiveSmallIntegerField(null=True, blank=True)  # from 1
    seconds = models.FloatField(null=True, blank=True)
    # Set on submitting, where the person had not yet seen this problem's key.
    first_try = models.BooleanField(default=False)

    objects = AnswerQuerySet.as_manager()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["attempt", "problem", "label"], name="one_answer_a_blank"),)

    def __str__(self) -> str:
        return f"{self.problem}/{self.label}"


class Unlock(models.Model):
    """The person has submitted or revealed this problem, in any of its versions."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="unlocks")
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="+")
    code = models.CharField(max_length=200)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["person", "exam", "code"], name="unlocked_once"),)

    def __str__(self) -> str:
        return f"{self.person}: {self.code}"
