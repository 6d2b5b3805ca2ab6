"""RACE (Lai et al., EMNLP 2017) in its official layout: one JSON object a `.txt` file, in `SPLIT/LEVEL/`."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel

from todai_site.examfile.files import File
from todai_site.examfile.formats import Report
from todai_site.examfile.formats.exam_json import is_json_object
from todai_site.examfile.messages import fault, placed
from todai_site.examfile.messages import gettext as _
from todai_site.examfile.validation import parse_as

SOURCE = "RACE (Lai et al., EMNLP 2017)"
TERMS = "Non-commercial research only, derived data included"
SPLITS = ("train", "dev", "test")
LEVELS = ("high", "middle")


class Passage(BaseModel):
    id: str = ""
    article: str
    questions: list[str]
    options: list[list[str]]
    answers: list[str] | None = None


def recognises(file: File) -> bool:
    return is_json_object(file) and "article" in file.json


def read(file: File, report: Report) -> Iterator[dict[str, Any]]:
    passage = parse_as(Passage, file.json, file.name)
    answers = [""] * len(passage.questions) if passage.answers is None else passage.answers
    if not len(passage.questions) == len(passage.options) == len(answers):
        raise fault(file.name, _("its lists of questions, options and answers differ in length"))
    if not passage.questions:
        report(placed(file.name, _("the passage has no questions")))
        return
    split, level = file.path.parent.parent.name, file.path.parent.name
    if split in SPLITS and level in LEVELS:
        code = f"{split}/{level}/{file.path.stem}"
    else:
        code = code_of(passage.id or file.path.stem)
    yield race_exam(code, passage.article, zip(passage.questions, passage.options, answers, strict=True))


def code_of(example_id: str) -> str:
    """`high19088.txt` gives `high/19088`."""
    return re.sub(r"^(high|middle)(?=\w)", r"\1/", example_id.removesuffix(".txt"))


def race_exam(code: str, article: str, questions: Iterable[tuple[str, list[str], str]]) -> dict[str, Any]:
    problem = {
        "type": "reading",
        "id": "1",
        "paragraphs": [line for line in article.split("\n") if line.strip()],
        "questions": [
            {"label": str(number), "text": text, "options": options, "answer": _key(answer.strip())}
            for number, (text, options, answer) in enumerate(questions, 1)
        ],
    }
    return {"id": code, "title": f"RACE {code}", "source": SOURCE, "license": TERMS, "problems": [problem]}


def _key(letter: str) -> int | str | None:
    """Anything but a letter is passed on for the exam type to refuse."""
    return ord(letter.upper()) - ord("A") + 1 if re.fullmatch("[A-Za-z]", letter) else letter or None
