import pytest

from tests.examfile.pages import read
from tests.factories import PARAGRAPHS, exam_data
from todai_site.examfile.exam import parse_exam


@pytest.fixture
def exam(collection):
    return f"/exams/{collection.exams.get().pk}/"


@pytest.mark.parametrize("suffix", ["json", "csv", "xlsx"])
def test_staff_export_an_exam_without_loss(staff, student, exam, suffix):
    assert read(staff.get(f"{exam}export.{suffix}").content, f"x.{suffix}") == parse_exam(exam_data(), "test")
    assert student.get(f"{exam}export.{suffix}").status_code == 403


def test_the_paper_has_a_shared_passage_once_and_no_key(staff, exam):
    page = staff.get(f"{exam}print/").text
    assert page.count(PARAGRAPHS[2]) == 1 and "Anglers" not in page


def test_the_printed_key_holds_only_what_the_visitor_may_see(staff, student, collection, exam):
    assert staff.get(f"{exam}print/key/").text.count('class="bubble"') == 6
    assert 'class="bubble"' not in student.get(f"{exam}print/key/").text
    student.post(f"{exam}reveal/", {"problem": collection.problems().get(code="6A").pk})
    page = student.get(f"{exam}print/key/").text
    assert page.count('class="bubble"') == 1 and "Anglers" in page
