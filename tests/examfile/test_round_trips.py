"""What is written reads back the same, and what is damaged gives a message."""

import functools
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.examfile import writers
from tests.examfile.pages import HEADINGS, PARAGRAPHS, listed, read
from tests.examfile.strategies import distinct, exams
from tests.factories import exam_data
from todai_site.examfile.exam import ReadingProblem, parse_exam
from todai_site.examfile.formats import exam_json, spreadsheet
from todai_site.examfile.messages import ExamError
from todai_site.examfile.reading import Reader

WHOLE = {
    "exam.json": exam_json.write,
    "exam.csv": lambda exam: spreadsheet.write([exam], "csv"),
    "exam.xlsx": lambda exam: spreadsheet.write([exam], "xlsx"),
}


def page(problem):
    asked = [
        f"{q.text}\n{listed('<A>) ', q.options)}\nAnswer: {writers.LETTERS[q.answer - 1]}" for q in problem.questions
    ]
    return "\n\n".join([*problem.paragraphs, listed("<1>. ", asked)])


# These hold reading problems only, without labels, points or explanations.
READING = {
    "7.txt": writers.race_file,
    "test.jsonl": lambda problem: writers.as_json_lines(writers.race_rows(problem)),
    "test.parquet": lambda problem: writers.as_parquet(writers.race_rows(problem)),
    "dev.json": writers.dream_file,
    "paper.zip": lambda problem: writers.zipped(writers.torobo_files(problem)),
    "paper.tar.gz": lambda problem: writers.tarred(writers.torobo_files(problem)),
    "page.md": lambda problem: page(problem).encode(),
    "page.docx": lambda problem: writers.word_file(page(problem)),
}
WORDS = ["river", "café", "R&D", "x<y", "it's", "“so”", "well-known", "12", "town", "a", "I", "of", "3.5%", "(yes)"]


def sentences(least, most, end):
    return st.lists(st.sampled_from(WORDS), min_size=least, max_size=most).map(lambda w: f"The {' '.join(w)}{end}")


@st.composite
def reading_problems(draw):
    questions = []
    for label in range(1, draw(st.integers(2, 4))):
        options = draw(distinct(sentences(1, 4, ""), 2, 5))
        answer = draw(st.integers(1, len(options)))
        questions.append({"label": label, "text": draw(sentences(2, 8, "?")), "options": options, "answer": answer})
    return ReadingProblem(id="1", paragraphs=draw(distinct(sentences(8, 30, "."), 1, 3)), questions=questions)


@pytest.mark.parametrize("name", WHOLE)
@settings(max_examples=40)
@given(exam=exams())
def test_any_exam_reads_back_the_same(name, exam):
    assert read(WHOLE[name](exam), name) == exam


@pytest.mark.parametrize("name", READING)
@settings(max_examples=15)
@given(problem=reading_problems())
def test_any_reading_problem_reads_back_the_same(name, problem):
    [found] = read(READING[name](problem), name).problems
    assert (found.paragraphs, found.questions) == (problem.paragraphs, problem.questions)


@functools.cache
def sample(name):
    exam = parse_exam(exam_data(), "test")
    return WHOLE[name](exam) if name in WHOLE else READING[name](exam.problems[1])


@pytest.mark.parametrize("name", [*WHOLE, *READING])
@settings(max_examples=40)
@given(start=st.floats(0, 1), length=st.sampled_from([0, 1, 5, 40, 10**6]), junk=st.binary(max_size=3))
def test_a_damaged_file_gives_exams_or_a_message_that_names_it(name, start, length, junk):
    data = sample(name)
    at = int(start * len(data))
    try:
        assert Reader().read_bytes(name, data[:at] + junk + data[at + length :])
    except ExamError as error:
        assert name in str(error) or "paper-answers.xml" in str(error)


LINES = [
    *listed("<A>. ", PARAGRAPHS).split("\n"),
    *listed("<i>. ", HEADINGS).split("\n"),
    *["", "A", "1", "1.", "①", "② b", "① a ② b", "Answers", "Answer: B", "A ii", "1. B", "ii v i", "Example: A i"],
    *["List of Headings", "Questions 1-4", "Passage 2", "1. Why?", "1 Paragraph A", "Ann: So [1].", "Ben: No.", "[1]"],
    *[
        "(1) [52]",
        "(2) [53]",
        "Complete the summary.",
        "Explanation: so.",
        "問1",
        "Ann:",
        "Paragraph B",
        "A) x",
        "B) y",
    ],
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=25))
def test_any_jumble_of_lines_gives_an_exam_or_a_message(lines):
    with suppress(ExamError):
        assert read("\n".join(lines)).problems
