from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from todai_site.accounts.models import VALID_FOR, Invitation
from todai_site.practice.models import Person
from todai_site.runs.models import Worker

BATCH = 200  # guests a transaction, so that nobody waits long for the database


def forget_the_unreachable() -> None:
    """Expired sessions and invitations, and guests whose session has expired: nobody can open these any more."""
    SessionStore.clear_expired()
    now = timezone.now()
    Invitation.objects.filter(makes_owner=False, created__lt=now - VALID_FOR).delete()
    Worker.objects.filter(seen__lt=now - timedelta(days=1)).delete()
    gone = Person.objects.guests().filter(seen__lt=now - timedelta(seconds=settings.SESSION_COOKIE_AGE))
    while batch := list(gone.values_list("pk", flat=True)[:BATCH]):
        Person.objects.filter(pk__in=batch).delete()
