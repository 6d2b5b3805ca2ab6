import pytest

from tests.factories import exam_data
from todai_site.examfile.exam import parse_exam
from todai_site.examfile.grading import Totals, grade, total
from todai_site.examfile.keys import split

RIGHT = {"52": 4, "53": 1, "54": 3}


def key_of(index, **changes):
    data = exam_data()
    data["problems"][index] |= changes
    return split(parse_exam(data, "test").problems[index])[1]


@pytest.mark.parametrize(
    ("changes", "choices", "points", "possible"),
    [
        ({}, RIGHT, 6, 6),
        ({}, {**RIGHT, "54": 2}, 0, 6),
        ({"scoring": "each"}, {**RIGHT, "54": 2}, 4, 6),
        ({"scoring": "each", "points": None}, {**RIGHT, "54": None}, 2, 3),
        ({"scoring": "each", "points": 1}, RIGHT, 1, 1),
    ],
)
def test_a_title_problem_gives_its_points_all_at_once_or_in_shares(changes, choices, points, possible):
    marks = grade(key_of(2, **changes), choices)
    assert (marks.points, marks.possible, marks.full_credit) == (points, possible, choices == RIGHT)


def test_an_unanswered_blank_is_wrong():
    marks = grade(key_of(0), {"32": 2})
    assert (marks.right, marks.points, marks.possible) == ({"32": True, "33": False}, 6, 12)


def test_a_blank_without_a_key_is_not_marked():
    key = key_of(1)
    key.blanks[0].answer = None
    marks = grade(key, {"47": None})
    assert (marks.right, marks.full_credit, total([marks]).problems) == ({}, False, 0)


def test_totals_count_problems_and_blanks():
    marks = [grade(key_of(0), {"32": 2, "33": 3}), grade(key_of(1), {"47": 3}), grade(key_of(2), RIGHT)]
    assert total(marks) == Totals(problems=3, full_credit=2, blanks=6, correct=5, points=13, possible=19)
