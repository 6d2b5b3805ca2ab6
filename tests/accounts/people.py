from django.test import Client

from todai_site.practice import sitting
from todai_site.practice.models import Person
from todai_site.practice.people import GUEST

PASSWORD = "seven quiet herons"


def sign_up(client, path, name, **fields):
    return client.post(path, {"username": name, "password1": PASSWORD, "password2": PASSWORD, **fields})


def sign_in(client, name, **fields):
    return client.post("/account/login/", {"username": name, "password": PASSWORD, **fields})


def sit(person, collection):
    attempt, _ = sitting.start(person, list(collection.problems()))
    attempt.answers.update(choice=2)
    sitting.submit(attempt)
    return attempt


def guest_with_history(collection):
    client = Client()
    session = client.session
    session[GUEST] = sit(Person.objects.create(), collection).person_id
    session.save()
    return client
