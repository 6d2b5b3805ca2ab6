import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from tests.factories import exam_data, finished_run, make_collection
from tests.leaderboard.helpers import rows_of
from todai_site.runs.models import Run


def output(choice=2, **answer):
    return json.dumps({"seconds": 3, "answers": [{"problem": "3C", "label": "32", "choice": choice, **answer}]})


def upload(client, collection, *texts, name="mine"):
    files = [SimpleUploadedFile(f"{n}.json", text.encode()) for n, text in enumerate(texts)]
    return client.post("/submit/", {"collection": collection.pk, "name": name, "answers": files}, follow=True).text


def test_a_submitted_system_ranks_and_its_unanswered_blanks_are_wrong(staff, collection):
    assert "which count as wrong: 1" in upload(staff, collection, output())
    row = rows_of(staff, collection)["mine"]
    assert [row[name] for name in ("type", "submitted", "rank", "correct", "blanks")] == ["opinion", True, 1, 1, 2]
    assert row["seconds_per_question"] == 3


def test_what_solve_prints_ties_with_the_same_solvers_run(staff, collection, tmp_path):
    exam, printed = tmp_path / "exam.json", io.StringIO()
    exam.write_text(json.dumps(exam_data()))
    call_command("solve", exam, "--solver", "title-similarity", "--json", stdout=printed)
    finished_run(collection, "title-similarity")
    upload(staff, collection, printed.getvalue())
    assert [(row["rank"], row["correct"]) for row in rows_of(staff, collection).values()] == [(1, 3), (1, 3)]


def test_submitting_under_the_same_name_replaces_the_row(staff, collection):
    upload(staff, collection, output())
    upload(staff, collection, output(1))
    assert [row["correct"] for row in staff.get("/api/leaderboard/town").json()["rows"]] == [0]


def test_exams_with_the_same_problem_ids_are_told_apart_by_name(staff):
    other = exam_data("city")
    other["problems"][0]["turns"][0]["text"] = "What about the car park?"
    both = make_collection(exams=[exam_data(), other])
    assert "Name the exam" in upload(staff, both, output())
    upload(staff, both, output(exam="town"), output(exam="city"))
    assert rows_of(staff, both)["mine"]["correct"] == 2


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["{"], "not valid JSON"),
        (["[]"], "not the JSON that"),
        ([output(0)], "run from 1 to 3"),
        ([output(True)], "answers 1 choice"),
        ([output(confidence=61)], "answers 1 confidence"),
        ([output(label="99")], "no exam has a blank"),
        ([output(1), output(2)], "has two answers"),
        ([], "required"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(staff, collection, texts, message):
    assert message in upload(staff, collection, *texts)
    assert not Run.objects.exists()
