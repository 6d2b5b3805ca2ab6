"""Every address of the site, found from the URLconf, so that one added later is walked too."""

import html
import re
from itertools import product
from urllib.parse import quote, urljoin

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import URLResolver, get_resolver
from django.urls.resolvers import RoutePattern

from todai_site.exams.models import Collection, Exam, Problem
from todai_site.practice.models import Attempt
from todai_site.runs.models import Configuration, Run, Sweep
from todai_site.runs.robots import ROBOTS

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
LINK = re.compile(r'(?:href|hx-get)="([/?][^"#]*)')


def routes(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        assert isinstance(entry.pattern, RoutePattern), f"{entry} is a regular expression, which cannot be walked"
        route = prefix + str(entry.pattern)
        yield from routes(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route]


def values_by_parameter():
    def ids(*models):
        return sorted({pk for model in models for pk in model.objects.values_list("pk", flat=True)})

    anything = ids(Collection, Exam, Problem, Run, Sweep, Configuration, User)
    names = list(Collection.objects.values_list("name", flat=True))
    return {
        "pk": anything,
        "id": anything,
        "attempt_id": ids(Attempt),
        "problem_id": ids(Problem),
        "sweep": ids(Sweep),
        "name": names,
        "collection": names,
        "slug": list(ROBOTS),
        "suffix": ["csv", "json", "tex", "md"],
        "token": ["unissued"],
        "uidb64": ["MQ"],
    }


def addresses():
    values = values_by_parameter()
    for route in routes():
        names = PARAMETER.findall(route)
        assert all(values.get(name) for name in names), f"say in values_by_parameter how to fill in {route}"
        for chosen in product(*(values[name] for name in names)):
            yield PARAMETER.sub("{}", route).format(*(quote(str(value)) for value in chosen))


def fetch(client, method, address):
    """Whatever the request changes is undone."""
    cookies = client.cookies.output(header="", attrs=[])
    with transaction.atomic():
        response = getattr(client, method)(address)
        response.body = b"".join(response).decode(errors="replace")
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.load(cookies.replace("\r\n", ";"))
    return response


def walk(client):
    """The reply to a GET of each address and of each link on those pages, and to an empty POST of each address."""
    listed = list(addresses())
    replies = {("get", address): fetch(client, "get", address) for address in listed}
    links = {urljoin(page, html.unescape(link)) for (_, page), r in replies.items() for link in LINK.findall(r.body)}
    for link in sorted(links - set(listed)):
        if not link.startswith("/static/"):
            replies["get", link] = fetch(client, "get", link)
    return replies | {("post", address): fetch(client, "post", address) for address in listed}
