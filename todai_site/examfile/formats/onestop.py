"""OneStopQA (Berzak, Malmaud and Levy, ACL 2020) as the Hugging Face hub has it: a question a row, in Parquet."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field

from todai_site.examfile.files import File
from todai_site.examfile.formats import Report
from todai_site.examfile.formats.race_rows import parquet_rows
from todai_site.examfile.messages import gettext as _
from todai_site.examfile.validation import parse_as

SOURCE = "OneStopQA (Berzak, Malmaud and Levy, ACL 2020)"
TERMS = "CC BY-SA 4.0"
LEVELS = ("Adv", "Int", "Ele")


class Row(BaseModel):
    title: str
    paragraph: str
    level: int | str
    paragraph_index: int
    question: str
    answers: list[str] = Field(min_length=2)  # the right one first


def recognises(file: File) -> bool:
    return "paragraph_index" in next(parquet_rows(file, list(Row.model_fields)), {})


def read(file: File, report: Report) -> Iterator[dict[str, Any]]:
    """An exam for each article at each level, and a problem for each paragraph."""
    articles: dict[str, dict[tuple[int, str], list[Row]]] = defaultdict(lambda: defaultdict(list))
    for number, fields in enumerate(parquet_rows(file, list(Row.model_fields)), 1):
        row = parse_as(Row, fields, file.name, _("row %(number)s") % {"number": number})
        level = dict[int | str, str](enumerate(LEVELS)).get(row.level, row.level)
        articles[f"{row.title} ({level})"][row.paragraph_index, row.paragraph].append(row)
    for name, paragraphs in sorted(articles.items()):
        problems = [
            {
                "type": "reading",
                "id": str(number),
                "paragraphs": [text],
                "questions": [_question(str(label), row) for label, row in enumerate(rows, 1)],
            }
            for number, ((_index, text), rows) in enumerate(sorted(paragraphs.items()), 1)
        ]
        yield {"id": name, "title": name, "source": SOURCE, "license": TERMS, "problems": problems}


def _question(label: str, row: Row) -> dict[str, Any]:
    """Orders the options by a hash, so that their order gives nothing away and is the same at every import."""
    options = sorted(row.answers, key=lambda option: hashlib.sha256(f"{row.question}\n{option}".encode()).digest())
    return {"label": label, "text": row.question, "options": options, "answer": options.index(row.answers[0]) + 1}
