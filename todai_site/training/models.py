from django.db import models
from django.utils import timezone

from todai_site.jobs.models import Job
from todai_site.runs.models import Sweep


class Training(models.Model):
    """One reader being trained. Its state is its job's."""

    name = models.CharField(max_length=100, unique=True)  # of the model that it makes
    recipe = models.JSONField()
    plan = models.JSONField()  # which data, as a `training.data.Plan`
    job = models.OneToOneField(Job, models.CASCADE, related_name="training")
    sweep = models.ForeignKey(Sweep, models.SET_NULL, null=True, blank=True, related_name="trainings")
    created = models.DateTimeField(default=timezone.now)
    checkpoint = models.CharField(max_length=300, blank=True)  # its name in the default storage
    data_digest = models.CharField(max_length=64, blank=True)
    progress = models.FloatField(default=0)
    losses = models.JSONField(default=list)  # [epochs so far, mean loss since the point before]
    epochs = models.JSONField(default=list)
    seconds = models.FloatField(default=0)
    device = models.CharField(max_length=100, blank=True)
    result = models.JSONField(null=True, blank=True)  # a `training.job.Result`, once it is done

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name
