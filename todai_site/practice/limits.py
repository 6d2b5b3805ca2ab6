"""How much a visitor may store. A whole school behind one address stays far below these."""

import ipaddress
from datetime import datetime, timedelta

from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from todai_site.practice.models import Attempt, Person, Unlock

DAILY_GUESTS_PER_NETWORK = 1_000
DAILY_GUEST_ATTEMPTS_PER_NETWORK = 10_000
DAILY_GUEST_UNLOCKS_PER_NETWORK = 30_000
ATTEMPTS_PER_GUEST = 200
UNLOCKS_PER_GUEST = 1_000
DAILY_ATTEMPTS_PER_MEMBER = 500
OPEN_REPORTS_PER_GUEST = 10
OPEN_REPORTS_PER_MEMBER = 100


class LimitReached(Exception):
    """Its message is shown to the visitor."""


def network_of(request: HttpRequest) -> str:
    """A keyed hash of the visitor's address, or of its /64, since one IPv6 host has all of those."""
    address = request.META.get("REMOTE_ADDR", "")
    if ":" in address and "." not in address:
        address = str(ipaddress.ip_network((address.partition("%")[0], 64), strict=False))
    return salted_hmac("guest network", address).hexdigest()[:32]


def _a_day_ago() -> datetime:
    return timezone.now() - timedelta(days=1)


def _network_is_full() -> LimitReached:
    return LimitReached(_("Too many guests have practised from this network today. Sign in, or come back tomorrow."))


def _guest_is_full() -> LimitReached:
    return LimitReached(_("This is as much as a guest can store. Sign in to keep your history and go on."))


def allow_guest(network: str) -> None:
    if Person.objects.filter(network=network, created__gte=_a_day_ago()).count() >= DAILY_GUESTS_PER_NETWORK:
        raise _network_is_full()


def allow_attempt(person: Person) -> None:
    today = Attempt.objects.filter(started__gte=_a_day_ago())
    if person.user_id:
        if today.filter(person=person).count() >= DAILY_ATTEMPTS_PER_MEMBER:
            raise LimitReached(_("You have started as many attempts as one day allows. Come back tomorrow."))
    elif person.attempts.count() >= ATTEMPTS_PER_GUEST:
        raise _guest_is_full()
    elif today.filter(person__network=person.network).count() >= DAILY_GUEST_ATTEMPTS_PER_NETWORK:
        raise _network_is_full()


def allow_reveal(person: Person) -> None:
    if person.user_id:
        return
    if person.unlocks.count() >= UNLOCKS_PER_GUEST:
        raise _guest_is_full()
    today = Unlock.objects.filter(person__network=person.network, created__gte=_a_day_ago())
    if today.count() >= DAILY_GUEST_UNLOCKS_PER_NETWORK:
        raise _network_is_full()


def allow_report(person: Person) -> None:
    limit = OPEN_REPORTS_PER_MEMBER if person.user_id else OPEN_REPORTS_PER_GUEST
    if person.reports.filter(closed=False).count() >= limit:
        raise LimitReached(_("You have many reports waiting. You can send more once staff have read them."))
