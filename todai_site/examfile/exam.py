"""The exam, with its keys. Every file format yields this type, and all validation is on it."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictInt, StringConstraints, ValidationError, model_validator

from todai_site.examfile.messages import ExamError
from todai_site.examfile.messages import gettext as _

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Name = Annotated[Text, StringConstraints(max_length=200)]
Points = Annotated[float, Field(ge=0, le=10_000, allow_inf_nan=False)]
Options = Annotated[list[Text], Field(min_length=2)]
Scoring = Literal["all", "each"]
T = TypeVar("T")


def repeated(values: Iterable[T]) -> T | None:
    return next((value for value, count in Counter(values).items() if count > 1), None)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class _Blank(_Strict):
    label: Name
    answer: StrictInt | None = None
    explanation: str | None = None
    explanation_ja: str | None = None
    evidence: str | None = None

    def check_key(self, options: int) -> None:
        if self.answer is not None and not 1 <= self.answer <= options:
            raise ValueError(
                _("the key of blank %(label)s is %(answer)s, but its options run from 1 to %(options)s")
                % {"label": self.label, "answer": self.answer, "options": options}
            )


class TitleBlank(_Blank):
    paragraph: StrictInt


class OpinionQuestion(_Blank):
    options: Options
    points: Points | None = None


class ReadingQuestion(OpinionQuestion):
    text: Text


class GivenTitle(_Strict):
    paragraph: StrictInt
    title: Text


class Turn(_Strict):
    speaker: str
    text: Text


def _check_labels(blanks: Iterable[_Blank]) -> None:
    if label := repeated(blank.label for blank in blanks):
        raise ValueError(_("the label %(label)s is used twice") % {"label": label})


def _check_questions(questions: list[OpinionQuestion] | list[ReadingQuestion]) -> None:
    _check_labels(questions)
    for question in questions:
        question.check_key(len(question.options))


class TitleProblem(_Strict):
    type: Literal["title"] = "title"
    id: Name
    paragraphs: list[Text] = Field(min_length=1)
    options: Options
    given: list[GivenTitle] = []
    blanks: list[TitleBlank] = Field(min_length=1)
    scoring: Scoring = "all"
    points: Points | None = None

    @model_validator(mode="after")
    def check(self) -> Self:
        _check_labels(self.blanks)
        for blank in self.blanks:
            blank.check_key(len(self.options))
        if len(self.blanks) > len(self.options):
            raise ValueError(_("there are more blanks than headings"))
        if heading := repeated(blank.answer for blank in self.blanks if blank.answer):
            labels = ", ".join(blank.label for blank in self.blanks if blank.answer == heading)
            raise ValueError(
                _("heading %(heading)s is the key of two blanks (%(labels)s)") % {"heading": heading, "labels": labels}
            )
        numbers = [blank.paragraph for blank in self.blanks] + [given.paragraph for given in self.given]
        for number in numbers:
            if not 1 <= number <= len(self.paragraphs):
                raise ValueError(_("there is no paragraph %(number)s") % {"number": number})
        if twice := repeated(numbers):
            raise ValueError(_("paragraph %(number)s has more than one blank or given title") % {"number": twice})
        return self


class OpinionProblem(_Strict):
    type: Literal["opinion"] = "opinion"
    id: Name
    turns: list[Turn] = Field(min_length=1)
    questions: list[OpinionQuestion] = Field(min_length=1)

    @model_validator(mode="after")
    def check(self) -> Self:
        _check_questions(self.questions)
        for question in self.questions:
            count = sum(turn.text.count(f"[{question.label}]") for turn in self.turns)
            if count == 0:
                raise ValueError(_("no turn holds [%(label)s]") % {"label": question.label})
            if count > 1:
                raise ValueError(_("[%(label)s] stands in the turns more than once") % {"label": question.label})
        return self


class ReadingProblem(_Strict):
    type: Literal["reading"] = "reading"
    id: Name
    paragraphs: list[Text] = Field(min_length=1)
    questions: list[ReadingQuestion] = Field(min_length=1)

    @model_validator(mode="after")
    def check(self) -> Self:
        _check_questions(self.questions)
        return self


ExamProblem = TitleProblem | OpinionProblem | ReadingProblem


class Exam(_Strict):
    id: Name
    title: Text
    source: str = ""
    license: str = ""
    problems: list[Annotated[ExamProblem, Field(discriminator="type")]] = Field(min_length=1)

    @model_validator(mode="after")
    def check(self) -> Self:
        if twice := repeated(problem.id for problem in self.problems):
            raise ValueError(_("the problem id %(id)s is used twice") % {"id": twice})
        return self


def parse_exam(data: Any, file: str) -> Exam:
    try:
        return Exam.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        steps, place = list(first["loc"]), [file]
        if steps[:1] == ["problems"] and isinstance(index := (steps[1:] or [None])[0], int):
            raw = data["problems"][index]
            place.append(_("problem %(id)s") % {"id": raw.get("id", index + 1) if isinstance(raw, dict) else index + 1})
            steps = steps[3:]
        if steps:
            place.append(" ".join(str(step + 1) if isinstance(step, int) else step for step in steps))
        raise ExamError(f"{', '.join(place)}: {first['msg'].removeprefix('Value error, ')}") from None
