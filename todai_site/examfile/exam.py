"""The exam, with its keys. Every file format yields this type, and all validation is on it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, Self, TypeVar, cast

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictInt, StringConstraints, model_validator

from todai_site.examfile import limits
from todai_site.examfile.messages import gettext as _
from todai_site.examfile.validation import parse_as

T = TypeVar("T")


def repeated(values: Iterable[T]) -> T | None:
    return next((value for value, count in Counter(values).items() if count > 1), None)


def _distinct(options: list[str]) -> list[str]:
    if len(set(options)) < len(options):
        twice = repeated(options)
        first, second, *_others = (number for number, option in enumerate(options, 1) if option == twice)
        raise ValueError(_("options %(first)s and %(second)s are the same") % {"first": first, "second": second})
    return options


def _check_length(passage: Iterable[str]) -> None:
    text = " ".join(passage)
    if len(text) > limits.CHARACTERS_A_PASSAGE or len(text.split()) > limits.WORDS_A_PASSAGE:
        raise ValueError(
            _("the passage is longer than the limit of %(words)s words or %(characters)s characters")
            % {"words": limits.WORDS_A_PASSAGE, "characters": limits.CHARACTERS_A_PASSAGE}
        )


def _text(shortest: int, longest: int | None) -> StringConstraints:
    # No database stores the character zero.
    return StringConstraints(strip_whitespace=True, min_length=shortest, max_length=longest, pattern=r"^[^\x00]*$")


_NEWLINES = AfterValidator(lambda text: text.replace("\r\n", "\n").replace("\r", "\n"))
Text = Annotated[str, _text(1, None), _NEWLINES]
Line = Annotated[str, _text(1, limits.CHARACTERS_AN_OPTION), _NEWLINES]
Name = Annotated[str, _text(1, 200)]
Note = Annotated[str, _text(0, limits.CHARACTERS_A_NOTE), _NEWLINES]
OptionalNote = Annotated[Note | None, AfterValidator(lambda note: note or None)]
Points = Annotated[float, Field(ge=0, le=10_000, allow_inf_nan=False)]
Options = Annotated[list[Line], Field(min_length=2, max_length=limits.OPTIONS), AfterValidator(_distinct)]
NOTES = ("explanation", "explanation_ja", "evidence")
Scoring = Literal["all", "each"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class _Blank(_Strict):
    label: Name
    answer: StrictInt | None = None
    explanation: OptionalNote = None
    explanation_ja: OptionalNote = None
    evidence: OptionalNote = None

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

    @model_validator(mode="after")
    def check(self) -> Self:
        self.check_key(len(self.options))
        return self


class ReadingQuestion(OpinionQuestion):
    text: Line


class GivenTitle(_Strict):
    paragraph: StrictInt
    title: Line


class Turn(_Strict):
    speaker: Annotated[str, _text(0, 200)]
    text: Text


def _check_labels(blanks: Iterable[_Blank]) -> None:
    if label := repeated(blank.label for blank in blanks):
        raise ValueError(_("the label %(label)s is used twice") % {"label": label})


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
        _check_length(self.paragraphs)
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
        self.blanks.sort(key=lambda blank: blank.paragraph)
        self.given.sort(key=lambda given: given.paragraph)
        return self


class OpinionProblem(_Strict):
    type: Literal["opinion"] = "opinion"
    id: Name
    turns: list[Turn] = Field(min_length=1)
    questions: list[OpinionQuestion] = Field(min_length=1, max_length=limits.BLANKS_A_PROBLEM)

    @model_validator(mode="after")
    def check(self) -> Self:
        _check_length(turn.text for turn in self.turns)
        _check_labels(self.questions)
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
    questions: list[ReadingQuestion] = Field(min_length=1, max_length=limits.BLANKS_A_PROBLEM)

    @model_validator(mode="after")
    def check(self) -> Self:
        _check_length(self.paragraphs)
        _check_labels(self.questions)
        return self


ExamProblem = TitleProblem | OpinionProblem | ReadingProblem


class Exam(_Strict):
    id: Name
    title: Line
    source: Note = ""
    license: Note = ""
    problems: list[Annotated[ExamProblem, Field(discriminator="type")]] = Field(min_length=1)

    @model_validator(mode="after")
    def check(self) -> Self:
        if twice := repeated(problem.id for problem in self.problems):
            raise ValueError(_("the problem id %(id)s is used twice") % {"id": twice})
        return self


def parse_exam(data: Any, file: str) -> Exam:
    return parse_as(Exam, data, file)


def blanks_of(problem: ExamProblem) -> Sequence[TitleBlank | OpinionQuestion]:
    return problem.blanks if isinstance(problem, TitleProblem) else problem.questions


def options_of(problem: ExamProblem, blank: TitleBlank | OpinionQuestion) -> list[str]:
    return problem.options if isinstance(problem, TitleProblem) else cast(OpinionQuestion, blank).options
