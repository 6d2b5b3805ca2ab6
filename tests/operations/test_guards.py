import logging
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from tests.accounts.people import guest_with_history, sign_in
from todai_site.operations.chores import forget_the_unreachable
from todai_site.practice.models import Person
from todai_site.redaction import RedactingFormatter

pytestmark = pytest.mark.django_db


def test_only_members_may_send_a_large_request(client, student):
    def upload(who):
        return who.post("/account/", {"file": SimpleUploadedFile("large", bytes(300_000))}).status_code

    assert (upload(client), upload(student)) == (413, 200)


@pytest.mark.parametrize("path", ["/members/?q=a%00b", "/leaderboard/a%00b/"])
def test_a_character_that_postgresql_refuses_is_a_bad_request(owner, path):
    assert owner.get(path).status_code == 400


@pytest.mark.parametrize(("behind_proxy", "address"), [(True, "127.0.0.3"), (False, "127.0.0.1")])
def test_a_visitor_cannot_choose_the_address_that_limits_count(client, settings, behind_proxy, address):
    settings.BEHIND_PROXY = behind_proxy
    client.defaults["HTTP_X_FORWARDED_FOR"] = "127.0.0.2, 127.0.0.3"
    sign_in(client, "nobody")
    assert AccessAttempt.objects.get().ip_address == address


def test_guests_and_sessions_go_once_nobody_can_open_them(collection, student):
    guest_with_history(collection)
    member = Person.objects.create(user=student.user)
    long_ago = timezone.now() - timedelta(days=91)
    Person.objects.update(seen=long_ago)
    Session.objects.update(expire_date=long_ago)
    guest_with_history(collection)
    forget_the_unreachable()
    assert (Person.objects.guests().count(), Session.objects.count()) == (1, 1)
    assert Person.objects.filter(pk=member.pk).exists()


def test_logs_hide_secrets_even_in_tracebacks(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://arena:grey%20heron@db.example/arena")
    error = ValueError("password 'grey heron' refused")
    details = {"msg": "Error: %s", "args": ("/account/join/egret-9_x/",), "exc_info": (ValueError, error, None)}
    [formatter] = [h.formatter for h in logging.root.handlers if isinstance(h.formatter, RedactingFormatter)]
    line = formatter.format(logging.makeLogRecord(details))
    assert line.endswith("Error: /account/join/[hidden]\nValueError: password '[hidden]' refused")
