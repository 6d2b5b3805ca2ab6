"""Finding the exams in a file or folder."""

import json
from pathlib import Path

from todai_site.examfile.exam import Exam, parse_exam
from todai_site.examfile.messages import ExamError


def read_exams(path: Path, encoding: str = "utf-8-sig") -> list[Exam]:
    exams = []
    for file in sorted(path.glob("*.json")) if path.is_dir() else [path]:
        try:
            exams.append(parse_exam(json.loads(file.read_text(encoding=encoding)), str(file)))
        except (OSError, ValueError) as error:
            raise ExamError(f"{file}: {error}") from None
    return exams
