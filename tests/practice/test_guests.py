from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.practice.steps import KEY, first_tries, problem, sit, start
from todai_site.practice import limits
from todai_site.practice.housekeeping import delete_idle_guests
from todai_site.practice.merging import merge
from todai_site.practice.models import Attempt, Person, Report


def test_merging_keeps_the_earlier_of_two_first_tries(client, student, exam):
    guests_first, members_second = sit(client, exam, KEY, "3C"), sit(student, exam, KEY, "3C")
    members_first, guests_second = sit(student, exam, KEY, "6A"), sit(client, exam, KEY)
    member = members_first.person
    for person in Person.objects.all():
        Report.objects.create(person=person, problem=problem(exam, "6A"), label="47")
    merge(guests_first.person, member)
    attempts = (guests_first, members_second, members_first, guests_second)
    assert [first_tries(attempt) for attempt in attempts] == [{"3C"}, set(), {"6A"}, {"6B"}]
    assert (member.attempts.count(), member.unlocks.count(), member.reports.count()) == (4, 3, 1)
    assert list(Person.objects.all()) == [member]


def test_a_key_revealed_as_a_guest_spoils_the_members_later_try(client, student, exam):
    client.post(f"/exams/{exam.pk}/reveal/")
    attempt = sit(student, exam, KEY)
    merge(Person.objects.guests().get(), attempt.person)
    assert first_tries(attempt) == set()


def test_a_school_behind_one_address_can_start(client, exam):
    network = start(client, exam).person.network
    others = Person.objects.bulk_create(Person(network=network) for _ in range(500))
    Attempt.objects.bulk_create(Attempt(person=person, exam=exam) for person in others)
    assert start(Client(), exam).person.network == network


@pytest.mark.parametrize("limit", ["DAILY_GUESTS_PER_NETWORK", "DAILY_GUEST_ATTEMPTS_PER_NETWORK"])
def test_a_network_past_its_limit_is_told_to_sign_in(student, exam, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "192.0.2.1"]
    replies = [Client(REMOTE_ADDR=address).post(f"/exams/{exam.pk}/start/") for address in addresses]
    assert [reply.status_code for reply in replies] == [302, 302, 429, 302]
    assert "Sign in, or come back tomorrow" in replies[2].text
    assert student.post(f"/exams/{exam.pk}/start/", REMOTE_ADDR=addresses[0]).status_code == 302


@pytest.mark.parametrize(
    ("limit", "action"),
    [("ATTEMPTS_PER_GUEST", "start"), ("UNLOCKS_PER_GUEST", "reveal"), ("DAILY_GUEST_UNLOCKS_PER_NETWORK", "reveal")],
)
def test_a_guest_can_store_only_so_much(client, exam, monkeypatch, limit, action):
    monkeypatch.setattr(limits, limit, 1)
    sit(client, exam, KEY, "3C")
    assert client.post(f"/exams/{exam.pk}/{action}/").status_code == 429


def test_a_guest_can_have_only_so_many_reports_waiting(client, exam, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_REPORTS_PER_GUEST", 1)
    sit(client, exam, KEY)
    for label in ("32", "33"):
        page = client.post(f"/problems/{problem(exam, '3C').pk}/report/", {"label": label}, follow=True)
    assert "many reports waiting" in page.text
    assert Report.objects.count() == 1


def test_only_guests_that_are_long_idle_are_deleted(client, student, exam):
    idle = sit(Client(), exam, KEY)
    sit(client, exam, KEY), sit(student, exam, KEY), Person.objects.create(sheet_name="On paper")
    Person.objects.update(seen=timezone.now() - timedelta(days=400))
    start(client, exam)
    assert delete_idle_guests() == 1
    assert Person.objects.count() == 3
    assert not Attempt.objects.filter(pk=idle.pk).exists()
