"""Problems as a solver sees them. These types have no field that could hold a key."""

import hashlib
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

ProblemType = Literal["title", "opinion", "reading"]
PROBLEM_TYPES: tuple[ProblemType, ...] = ("title", "opinion", "reading")


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class GivenTitle(Frozen):
    paragraph: int
    title: str


class TitleBlank(Frozen):
    label: str
    paragraph: int


class Turn(Frozen):
    speaker: str
    text: str


class Question(Frozen):
    label: str
    options: tuple[str, ...]
    text: str = ""


class _Problem(Frozen):
    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:32]

    def __hash__(self) -> int:
        return hash(self.digest)


class TitleProblem(_Problem):
    type: Literal["title"] = "title"
    paragraphs: tuple[str, ...]
    options: tuple[str, ...]
    given: tuple[GivenTitle, ...] = ()
    blanks: tuple[TitleBlank, ...]

    @property
    def parts(self) -> tuple[str, ...]:
        return self.paragraphs

    @cached_property
    def labels(self) -> list[str]:
        return [blank.label for blank in self.blanks]

    def options_of(self, blank: int) -> tuple[str, ...]:
        return self.options


class _QuestionProblem(_Problem):
    questions: tuple[Question, ...]

    @cached_property
    def labels(self) -> list[str]:
        return [question.label for question in self.questions]

    def options_of(self, blank: int) -> tuple[str, ...]:
        return self.questions[blank].options


class OpinionProblem(_QuestionProblem):
    type: Literal["opinion"] = "opinion"
    turns: tuple[Turn, ...]

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(turn.text for turn in self.turns)

    def turn_of(self, label: str) -> int:
        """The index of the turn that holds `[label]`."""
        return next(i for i, turn in enumerate(self.turns) if f"[{label}]" in turn.text)


class ReadingProblem(_QuestionProblem):
    type: Literal["reading"] = "reading"
    paragraphs: tuple[str, ...]

    @property
    def parts(self) -> tuple[str, ...]:
        return self.paragraphs


QuestionProblem = OpinionProblem | ReadingProblem
Problem = TitleProblem | OpinionProblem | ReadingProblem
PROBLEM = TypeAdapter[Problem](Annotated[Problem, Field(discriminator="type")])
