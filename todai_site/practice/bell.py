"""The moment at which many clocks run out together, and everyone wants a score."""

from datetime import timedelta

from django.core.cache import cache
from django.utils import timezone

from todai_site.practice.models import Attempt

CROWD = 100  # fewer do not fill two cores
BEFORE, AFTER = timedelta(seconds=10), timedelta(seconds=5)


def is_ringing() -> bool:
    now = timezone.now()
    if Attempt.objects.open().filter(deadline__range=(now - AFTER, now + BEFORE)).count() >= CROWD:
        cache.set("bell", True, AFTER.total_seconds())  # those who submit leave the count, and then open their reviews
    return "bell" in cache
