"""Opinion and reading questions in one shape: a passage, a question and its options."""

from dataclasses import dataclass
from typing import Literal

from solvers.problems import OpinionProblem, QuestionProblem

Context = Literal["since-blank", "all-turns"]
GAP = "___"


@dataclass(frozen=True)
class Item:
    parts: tuple[tuple[int, str], ...]  # (paragraph or turn number from 1, its text)
    question: str
    options: tuple[str, ...]


def items(problem: QuestionProblem, context: Context) -> list[Item]:
    numbered = tuple(enumerate(problem.parts, start=1))
    if not isinstance(problem, OpinionProblem):
        return [Item(numbered, question.text, question.options) for question in problem.questions]

    asking = [problem.turn_of(label) for label in problem.labels]
    result = []
    for question, turn in zip(problem.questions, asking, strict=True):
        start = max((other + 1 for other in asking if other < turn), default=0)
        # A blank that opens the discussion, or follows another at once, has no turns of its own.
        passage = (numbered[start:turn] if context == "since-blank" else ()) or numbered[:turn] or numbered
        text = problem.turns[turn].text.replace(f"[{question.label}]", GAP)
        result.append(Item(passage, text, question.options))
    return result
