"""Who is behind a request."""

from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from todai_site.practice import limits
from todai_site.practice.models import Person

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


def owned_by(request: HttpRequest) -> Q:
    """Selects the visitor's attempts or unlocks, without loading their person."""
    if request.user.is_authenticated:
        return Q(person__user=request.user)
    return Q(person__in=[request.session[GUEST]] if GUEST in request.session else [])


def person_in_sql(request: HttpRequest) -> tuple[str, int | None]:
    """Likewise for plain SQL: an expression for the id of the visitor's person, and the value that it takes."""
    if request.user.is_authenticated:
        return "(SELECT id FROM practice_person WHERE user_id = %s)", request.user.pk
    return "%s", request.session.get(GUEST)
