"""The guest's history that a browser holds, whoever is signed in there."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpRequest

from todai_site.practice.models import Person
from todai_site.practice.people import GUEST


def guest_with_history(request: HttpRequest) -> Person | None:
    guest = Person.objects.guests().filter(pk=request.session.get(GUEST, 0)).first()
    return guest if guest and (guest.attempts.exists() or guest.unlocks.exists()) else None


@contextmanager
def keeping_guest(request: HttpRequest) -> Iterator[None]:
    """The end of a login empties the session, but a guest's history stays with the browser, for whoever made it."""
    guest = request.session.get(GUEST)
    yield
    if guest:
        request.session[GUEST] = guest
