"""The example in the spreadsheet template: one model-written problem of each type."""

from todai_site.examfile.exam import Exam, parse_exam

_PARAGRAPHS = [
    "Many schools now keep a garden. This essay looks at two reasons why.",
    "A garden teaches science. Students measure the rain and watch seeds grow.",
    "It also feeds the school. Last year, one class grew the tomatoes for every lunch in July.",
]


def example_exam() -> Exam:
    headings = {
        "type": "title",
        "id": "1",
        "paragraphs": _PARAGRAPHS,
        "options": ["Food for lunch", "The cost of tools", "An outdoor laboratory"],
        "given": [{"paragraph": 1, "title": "Introduction"}],
        "blanks": [{"label": "1", "paragraph": 2, "answer": 3}, {"label": "2", "paragraph": 3, "answer": 1}],
    }
    question = {
        "label": "3",
        "text": "What did one class grow?",
        "options": ["Rice", "Tomatoes", "Roses", "Beans"],
        "answer": 2,
        "explanation": "The last paragraph names them.",
        "evidence": "one class grew the tomatoes",
    }
    discussion = {
        "type": "opinion",
        "id": "3",
        "turns": [
            {"speaker": "Ben", "text": "Nobody waters the garden in August, so everything dies."},
            {"speaker": "Ann", "text": "So you are saying that [4]?"},
        ],
        "questions": [{"label": "4", "options": ["it rains too much", "the holidays are a problem"], "answer": 2}],
    }
    reading = {"type": "reading", "id": "2", "paragraphs": _PARAGRAPHS, "questions": [question]}
    return parse_exam({"id": "my-exam", "title": "School gardens", "problems": [headings, reading, discussion]}, "")
