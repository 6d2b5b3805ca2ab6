"""Who is behind a request."""

from django.http import HttpRequest

from todai_site.practice.models import Person

GUEST = "guest"  # the session's key for a guest's person


def find_person(request: HttpRequest) -> Person | None:
    if request.user.is_authenticated:
        return Person.objects.filter(user=request.user).first()
    return Person.objects.filter(pk=request.session.get(GUEST), user=None).first()


def ensure_person(request: HttpRequest) -> Person:
    if request.user.is_authenticated:
        return Person.objects.get_or_create(user=request.user)[0]
    person = find_person(request) or Person.objects.create()
    request.session[GUEST] = person.pk
    return person
