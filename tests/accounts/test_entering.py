from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from tests.accounts.people import PASSWORD, guest_with_history, sign_in, sign_up, sit
from todai_site.accounts.links import first_owner_path
from todai_site.accounts.models import Invitation
from todai_site.practice.models import Attempt, Person

pytestmark = pytest.mark.django_db


@pytest.fixture
def link(owner):
    return Invitation.objects.create().get_absolute_url()


@pytest.fixture
def hana():
    return User.objects.create_user("hana", password=PASSWORD)


def test_the_owner_link_works_once(client):
    path = first_owner_path()
    sign_up(client, path, "first")
    assert get_user(client).is_superuser and get_user(client).is_staff
    assert sign_up(Client(), path, "second").status_code == 403
    assert first_owner_path() is None
    assert User.objects.count() == 1


def test_a_weak_password_does_not_use_up_the_owner_link(client):
    path = first_owner_path()
    assert sign_up(client, path, "first", password1="password", password2="password").context["form"].errors
    assert first_owner_path() == path


def test_one_invitation_makes_a_whole_class_students(link):
    for name in ("hana", "太郎"):
        sign_up(Client(), link, name, is_staff="on", is_superuser="on")
    assert set(User.objects.filter(is_staff=False).values_list("username", flat=True)) == {"hana", "太郎"}


def test_an_old_invitation_is_refused(client, link):
    Invitation.objects.update(created=timezone.now() - timedelta(days=15))
    assert sign_up(client, link, "hana").status_code == 403


def test_sign_up_needs_an_invitation_unless_the_setting_opens_it(client, settings):
    first_owner_path()
    assert sign_up(client, "/account/join/", "hana").status_code == 403
    settings.OPEN_SIGN_UP = True
    sign_up(client, "/account/join/", "hana")
    assert get_user(client).username == "hana" and not get_user(client).is_staff


def test_a_name_that_differs_only_in_case_is_taken(client, link, hana):
    assert "username" in sign_up(client, link, "Hana").context["form"].errors


def test_a_guest_must_say_whose_the_history_is(collection, hana):
    guest = guest_with_history(collection)
    assert list(sign_in(guest, "hana").context["form"].errors) == ["keep_history"]
    sign_in(guest, "hana", keep_history="yes")
    assert Attempt.objects.get().person.user == hana


@pytest.mark.parametrize("way_out", ["/account/logout/", "/account/delete/"])
def test_history_that_members_leave_out_stays_with_the_browser(collection, hana, way_out):
    User.objects.create_user("taro", password=PASSWORD)
    guest = guest_with_history(collection)
    for name in ("hana", "taro"):
        sign_in(guest, name, keep_history="no")
    assert guest.get("/account/export/").json()["attempts"] == []
    guest.post(way_out, {"password": PASSWORD})
    assert len(guest.get("/account/export/").json()["attempts"]) == 1


@pytest.mark.parametrize("name", ["hana", "taro"])
def test_signing_in_over_a_members_login_takes_only_the_guests_history(collection, hana, name):
    User.objects.create_user("taro", password=PASSWORD)
    attempt = sit(Person.objects.create(user=hana), collection)
    browser = guest_with_history(collection)
    sign_in(browser, "hana", keep_history="no")
    sign_in(browser, name, keep_history="yes")
    assert Attempt.objects.get(pk=attempt.pk).person.user == hana
    assert Attempt.objects.exclude(pk=attempt.pk).get().person.user.username == name


def test_a_login_ends_with_the_browser_unless_the_device_is_ones_own(hana):
    assert sign_in(Client(), "hana").cookies["sessionid"]["max-age"] == ""
    assert sign_in(Client(), "hana", stay="on").cookies["sessionid"]["max-age"] > 0


def test_signing_in_leads_on_only_within_the_site(hana):
    assert sign_in(Client(), "hana", next="/progress/").url == "/progress/"
    assert sign_in(Client(), "hana", next="https://elsewhere.example/").url == "/"


def test_guessing_locks_one_name_for_minutes_and_not_the_classroom(hana):
    User.objects.create_user("taro", password=PASSWORD)
    for _ in range(8):
        sign_in(Client(), "hana", password="guess")
    assert sign_in(Client(), "hana").status_code == 429
    assert sign_in(Client(), "taro").status_code == 302
    assert sign_in(Client(REMOTE_ADDR="127.0.0.2"), "hana").status_code == 302
    assert "guess" not in AccessAttempt.objects.get().post_data
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=6))
    assert sign_in(Client(), "hana").status_code == 302


@pytest.mark.parametrize("name", ["x" * 5000, "nul\0", ""])
def test_an_impossible_name_is_only_a_failed_login(client, name):
    assert sign_in(client, name).context["form"].errors
