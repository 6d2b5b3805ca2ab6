"""DREAM (Sun et al., TACL 2019): a JSON list of `[turns, questions, id]`, whose answers are the options' text."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, RootModel

from todai_site.examfile.files import File
from todai_site.examfile.formats import Report
from todai_site.examfile.messages import excerpt, fault
from todai_site.examfile.messages import gettext as _
from todai_site.examfile.validation import parse_as

SOURCE = "DREAM (Sun et al., TACL 2019)"
TERMS = "Non-commercial research only"


class Question(BaseModel):
    question: str
    choice: list[str]
    answer: str | None = None


Dialogues = RootModel[list[tuple[list[str], list[Question], str]]]


def recognises(file: File) -> bool:
    match file.json:
        case [[list(), list(), *_], *_]:
            return True
    return False


def read(file: File, report: Report) -> Iterator[dict[str, Any]]:
    problems = [
        {
            "type": "reading",
            "id": code,
            "paragraphs": [turn for turn in turns if turn.strip()],
            "questions": [_question(file, code, str(number), each) for number, each in enumerate(questions, 1)],
        }
        for turns, questions, code in parse_as(Dialogues, file.json, file.name).root
    ]
    name = file.path.stem
    yield {"id": f"dream-{name}", "title": f"DREAM {name}", "source": SOURCE, "license": TERMS, "problems": problems}


def _question(file: File, code: str, label: str, question: Question) -> dict[str, Any]:
    if question.answer is not None and question.answer not in question.choice:
        cause = _("the answer “%(answer)s” is none of its options") % {"answer": excerpt(question.answer)}
        raise fault(file.name, _("problem %(id)s") % {"id": code}, _("question %(label)s") % {"label": label}, cause)
    answer = None if question.answer is None else question.choice.index(question.answer) + 1
    return {"label": label, "text": question.question, "options": question.choice, "answer": answer}
