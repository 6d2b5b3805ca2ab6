import uuid
from datetime import timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from solvers.problems import Value
from todai_site import plain_sql
from todai_site.examfile.limits import CHARACTERS_TYPED
from todai_site.exams.models import Exam, Problem, Visitor

MAX_COMMENT = 500
GRACE = timedelta(seconds=2)  # for a form without JavaScript, which cannot say when its choices were made


class PersonQuerySet(models.QuerySet["Person"]):
    def guests(self) -> Self:
        return self.filter(user=None, sheet_name=None)


class Person(models.Model):
    """A member (`user`), someone known only from paper (`sheet_name`), or else a guest."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    sheet_name = models.CharField(max_length=200, null=True, blank=True, unique=True)
    nickname = models.CharField(max_length=30, blank=True)
    ranked = models.BooleanField(default=False)  # chose to appear, by nickname, on the people's ranking
    created = models.DateTimeField(default=timezone.now)
    seen = models.DateTimeField(default=timezone.now)  # when a guest last started or revealed something
    network = models.CharField(max_length=32, blank=True, db_index=True)  # a keyed hash of a guest's address

    objects = PersonQuerySet.as_manager()

    def __str__(self) -> str:
        return self.user.username if self.user else self.sheet_name or f"guest {self.pk}"


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def open(self) -> Self:
        return self.filter(submitted=None)

    def overdue(self) -> Self:
        return self.open().filter(deadline__lt=timezone.now() - GRACE)

    def assigned_to(self, user: Visitor) -> Self:
        return self.filter(assigned=True, person__user__in=[user.pk], exam__collection__scratch=False)

    def revise(self) -> None:
        """Call it in the transaction that changes a submitted attempt's answers: it is how the boards notice."""
        self.update(revision=models.F("revision") + 1)


class Attempt(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    person = models.ForeignKey(Person, models.CASCADE, related_name="attempts")
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="attempts")
    started = models.DateTimeField(default=timezone.now)
    deadline = models.DateTimeField(null=True, blank=True)
    submitted = models.DateTimeField(null=True, blank=True)
    opponent = models.CharField(max_length=50, blank=True, default="")  # the robot's slug
    # What the opponent answered, by problem id and label, kept when the result is first shown: a robot may change.
    opponent_values = models.JSONField(null=True, blank=True)
    revision = models.PositiveIntegerField(default=0)  # rises whenever its answers change after it is submitted
    # Set by someone else: it is open to its owner though its exam be hidden, and practice never resumes or discards it.
    assigned = models.BooleanField(default=False, db_default=False)

    objects = AttemptQuerySet.as_manager()

    class Meta:
        indexes = (
            models.Index(fields=["deadline"], condition=Q(submitted=None), name="running_clocks"),
            models.Index(fields=["person", "submitted", "revision"], name="attempts_by_person"),
        )

    def __str__(self) -> str:
        return f"{self.person}: {self.exam}"

    def get_absolute_url(self) -> str:
        return reverse("practice:review" if self.submitted else "practice:sit", args=[self.pk])

    @property
    def overdue(self) -> bool:
        return self.submitted is None and self.deadline is not None and self.deadline < timezone.now() - GRACE

    @property
    def time_is_up(self) -> bool:
        return self.deadline is not None and self.deadline <= timezone.now()

    @property
    def timed_out(self) -> bool:
        return self.submitted is not None and self.submitted == self.deadline

    def problems(self) -> list[Problem]:
        """In the versions that were asked."""
        asked = "id IN (SELECT problem_id FROM practice_answer WHERE attempt_id = %s)"
        return plain_sql.instances(Problem, f"SELECT * FROM exams_problem WHERE {asked} ORDER BY position, id", self.pk)

    def stored_answers(self) -> list["Answer"]:
        return plain_sql.instances(Answer, "SELECT * FROM practice_answer WHERE attempt_id = %s", self.pk)


class AnswerQuerySet(models.QuerySet["Answer"]):
    def first_tries(self) -> Self:
        return self.filter(first_try=True)

    def of_students(self) -> Self:
        """Staff have seen the keys, so they count in no figure about people."""
        return self.exclude(attempt__person__user__is_staff=True)

    def empty(self) -> Self:
        return self.filter(choice=None, text="")


def columns_of(value: Value) -> dict[str, Any]:
    """An answer's fields for a value."""
    return {"choice": None, "text": value} if isinstance(value, str) else {"choice": value, "text": ""}


class Answer(models.Model):
    """One blank that was asked. With no value it was left empty; a blank with no row was not asked."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="answers")
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="answers")
    label = models.CharField(max_length=200)
    choice = models.PositiveSmallIntegerField(null=True, blank=True)  # from 1
    text = models.CharField(max_length=CHARACTERS_TYPED, blank=True, default="")  # typed words
    seconds = models.FloatField(null=True, blank=True)
    # Set on submitting, where the person had not yet seen this problem's key.
    first_try = models.BooleanField(default=False)
    # How many, so that saving a choice reads no problem. 0 for typed words.
    options = models.PositiveSmallIntegerField(default=0)
    chosen_at = models.BigIntegerField(default=0)  # a stamp: a late request cannot undo a newer choice
    flagged = models.BooleanField(default=False)  # to come back to

    objects = AnswerQuerySet.as_manager()

    class Meta:
        constraints = (models.UniqueConstraint(fields=["attempt", "problem", "label"], name="one_answer_a_blank"),)
        indexes = (models.Index(fields=["problem", "first_try"]),)

    def __str__(self) -> str:
        return f"{self.problem}/{self.label}"

    @property
    def value(self) -> Value:
        return self.text or self.choice

    @property
    def field_name(self) -> str:
        return f"answer-{self.pk}"


class Unlock(models.Model):
    """The person has submitted or revealed this problem, in any of its versions."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="unlocks")
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="+")
    code = models.CharField(max_length=200)
    created = models.DateTimeField(default=timezone.now)
    # The first attempt to end since they were last shown the key. From it on, choices still on their way count.
    awaited = models.UUIDField(null=True, blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["person", "exam", "code"], name="unlocked_once"),)

    def __str__(self) -> str:
        return f"{self.person}: {self.code}"


class Report(models.Model):
    """A person's claim that a blank's key is wrong."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="reports")
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="reports")
    label = models.CharField(max_length=200)
    comment = models.CharField(max_length=MAX_COMMENT, blank=True)
    created = models.DateTimeField(default=timezone.now)
    closed = models.BooleanField(default=False)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["person", "problem", "label"], name="reported_once"),)

    def __str__(self) -> str:
        return f"{self.person}: {self.problem}/{self.label}"
