"""Who is behind a request."""

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from todai_site.practice import limits
from todai_site.practice.models import Attempt, Person

GUEST = "guest"  # the session's key for a guest's person


def find_person(request: HttpRequest) -> Person | None:
    if request.user.is_authenticated:
        return Person.objects.filter(user=request.user).first()
    guest = request.session.get(GUEST)
    return Person.objects.filter(pk=guest, user=None).first() if guest else None


def ensure_person(request: HttpRequest) -> Person:
    """For a request that stores something. Merely looking makes no row."""
    if request.user.is_authenticated:
        return Person.objects.get_or_create(user=request.user)[0]
    if person := find_person(request):
        person.seen = timezone.now()
        person.save(update_fields=["seen"])
    else:
        network = limits.network_of(request)
        limits.allow_guest(network)
        person = Person.objects.create(network=network)
    request.session[GUEST] = person.pk
    return person


def own_attempts(request: HttpRequest) -> QuerySet[Attempt]:
    if request.user.is_authenticated:
        return Attempt.objects.filter(person__user=request.user)
    guest = request.session.get(GUEST)
    return Attempt.objects.filter(person=guest) if guest else Attempt.objects.none()
