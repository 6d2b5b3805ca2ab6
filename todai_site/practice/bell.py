"""The moment at which many clocks run out together, and everyone wants a score."""

from datetime import timedelta

from django.utils import timezone

from todai_site.practice.models import Attempt

CROWD = 100  # fewer do not fill two cores
BEFORE, AFTER = timedelta(seconds=10), timedelta(seconds=5)


def is_ringing() -> bool:
    now = timezone.now()
    return Attempt.objects.open().filter(deadline__range=(now - AFTER, now + BEFORE)).count() >= CROWD
