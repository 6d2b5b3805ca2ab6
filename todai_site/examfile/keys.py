"""Splitting a problem into what anyone may see and its key, and joining the two again."""

from pydantic import BaseModel, TypeAdapter

from solvers.problems import PROBLEM, Problem
from todai_site.examfile.exam import NOTES, ExamProblem, Scoring, TitleProblem

KEY_FIELDS = {"answer", "points", *NOTES}
_EXAM_PROBLEM = TypeAdapter[ExamProblem](ExamProblem)


class BlankKey(BaseModel):
    label: str
    options: int  # how many, so that chance needs no text
    answer: int | None = None
    points: float | None = None
    explanation: str | None = None
    explanation_ja: str | None = None
    evidence: str | None = None


class Key(BaseModel):
    blanks: list[BlankKey]
    scoring: Scoring = "each"
    points: float | None = None  # of a whole title problem

    @property
    def complete(self) -> bool:
        return all(blank.answer is not None for blank in self.blanks)


def _blanks_field(problem_type: str) -> str:
    return "blanks" if problem_type == "title" else "questions"


def split(problem: ExamProblem) -> tuple[Problem, Key]:
    content = problem.model_dump(exclude={"id"})
    key: dict[str, object] = {name: content.pop(name) for name in ("scoring", "points") if name in content}
    key["blanks"] = [
        {
            "label": blank["label"],
            "options": len(problem.options if isinstance(problem, TitleProblem) else blank["options"]),
            **{name: blank.pop(name) for name in KEY_FIELDS if name in blank},
        }
        for blank in content[_blanks_field(problem.type)]
    ]
    return PROBLEM.validate_python(content), Key.model_validate(key)


def join(problem_id: str, content: Problem, key: Key) -> ExamProblem:
    data = {"id": problem_id, **content.model_dump(exclude_defaults=True), "type": content.type}
    if content.type == "title":
        data |= {"scoring": key.scoring, "points": key.points}
    for blank, blank_key in zip(data[_blanks_field(content.type)], key.blanks, strict=True):
        blank |= blank_key.model_dump(include=KEY_FIELDS, exclude_none=True)
    return _EXAM_PROBLEM.validate_python(data)
