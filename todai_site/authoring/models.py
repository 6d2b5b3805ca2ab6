import uuid
from functools import cached_property

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from todai_site.examfile.exam import Exam
from todai_site.exams.models import Collection


class Draft(models.Model):
    """What was read from an upload, until its teacher saves or discards it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="drafts")
    created = models.DateTimeField(default=timezone.now)
    name = models.TextField()  # of the file, or empty for pasted text
    text = models.TextField(blank=True)  # a typed page, for mending
    exams_data = models.JSONField()
    skipped = models.JSONField()
    # Robots answer stored problems, so those without a key wait for suggestions in a private collection.
    scratch = models.OneToOneField(Collection, models.SET_NULL, null=True, blank=True, related_name="draft")

    class Meta:
        ordering = ("-created",)

    def __str__(self) -> str:
        return self.name or self.exams[0].title

    def get_absolute_url(self) -> str:
        return reverse("authoring:preview", args=[self.pk])

    @cached_property
    def exams(self) -> list[Exam]:
        return [Exam.model_validate(data) for data in self.exams_data]


class Asking(models.Model):
    """A student pasted something for the robot. Only for the rate limit, so it holds no text."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="askings")
    created = models.DateTimeField(default=timezone.now)
    understood = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.user} at {self.created}"
