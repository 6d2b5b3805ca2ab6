import re

from django.test import Client

from solvers.presets import preset
from tests.factories import exam_data, make_collection
from tests.practice.steps import KEY, problem, robot_answers, sit, start
from tests.practice.walking import walk
from todai_site.practice.models import Person
from todai_site.runs.launching import start_runs

NASTY = '<script>"{{ 6|add:1 }}<b>'
FIXED = {"type", "scoring"}


def nasty(value, name=""):
    """The exam with markup in every string, its blanks' labels included."""
    if isinstance(value, dict):
        return {key: nasty(each, key) for key, each in value.items()}
    if isinstance(value, list):
        return [nasty(each) for each in value]
    if not isinstance(value, str) or name in FIXED:
        return value
    return value + NASTY if name == "label" else re.sub(r"(\d)]", rf"\1{NASTY}]", value) + NASTY


def test_markup_in_any_text_is_escaped_at_every_address(owner, db):
    collection = make_collection(NASTY, [nasty(exam_data())])
    exam = collection.exams.get()
    start_runs(collection, [preset("random"), preset("w2v")], sweep=NASTY)
    robot_answers(exam)
    choices = {label + NASTY: choice for label, choice in KEY.items()}
    for client in (owner, Client()):
        sit(client, exam, {**choices, "47" + NASTY: 1})
    start(owner, exam)
    owner.post(f"/problems/{problem(exam, '6A' + NASTY).pk}/report/", {"label": "47" + NASTY, "comment": NASTY})
    Person.objects.update(nickname=NASTY, ranked=True)

    pages = {request: r.body for request, r in walk(owner).items() if r["Content-Type"].startswith("text/html")}
    assert [request for request, page in pages.items() if '<script>"' in page or "}}<b>" in page] == []
    assert [request for request, page in pages.items() if re.search(r"&quot;7|&amp;lt;script", page)] == []
    for address in ("/exams/", f"/exams/{exam.pk}/answers/", "/progress/", "/reports/"):
        assert "&lt;script&gt;&quot;{{ 6|add:1 }}&lt;b&gt;" in pages["get", address]
