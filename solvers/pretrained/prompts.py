"""Blanks as lettered multiple-choice prompts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from solvers.problems import OpinionProblem, Problem, TitleProblem
from solvers.questions import Context, Item, items

TITLE_QUESTIONS = (
    "What is the best title for this paragraph?",
    "What is the paragraph mainly about?",
    "Which heading best summarizes the main idea of the paragraph?",
    "The paragraph mainly tells us about ___.",
)


@dataclass(frozen=True)
class Prompt:
    blank: int
    passage: str
    question: str
    options: tuple[str, ...]  # as the problem has them
    order: tuple[int, ...]  # as they are shown

    def text(self, letters: Sequence[str]) -> str:
        options = "\n".join(f"{letter}: {self.options[i]}" for letter, i in zip(letters, self.order, strict=False))
        question = self.question.replace("___", "_")
        return (
            f"Read the article and select the best answer.\nArticle: {self.passage}\n"
            f"Question: {question}\nOptions: {options}\nAnswer:"
        )

    def about(self, passage: str) -> "Prompt":
        return replace(self, passage=passage)

    def in_problem_order(self, shown: Sequence[float]) -> list[float]:
        return [shown[self.order.index(option)] for option in range(len(self.options))]


def heading_order(count: int, view: int) -> tuple[int, ...]:
    """Forwards, backwards, then both again from the middle."""
    start = count // 2 if view >= 2 else 0
    order = tuple((start + step) % count for step in range(count))
    return order[::-1] if view % 2 else order


def _question_prompt(problem: Problem, blank: int, item: Item) -> Prompt:
    lines, question = [text for _, text in item.parts], item.question
    if isinstance(problem, OpinionProblem):
        lines = [f"{problem.turns[number - 1].speaker}: {text}" for number, text in item.parts]
        question = f"{problem.turns[problem.turn_of(problem.labels[blank])].speaker}: {question}"
    return Prompt(blank, "\n".join(lines), question, item.options, tuple(range(len(item.options))))


def prompts(problem: Problem, context: Context, title_views: int = 1) -> list[Prompt]:
    if not isinstance(problem, TitleProblem):
        return [_question_prompt(problem, blank, item) for blank, item in enumerate(items(problem, context))]
    return [
        Prompt(
            index,
            problem.paragraphs[blank.paragraph - 1],
            TITLE_QUESTIONS[view],
            problem.options,
            heading_order(len(problem.options), view),
        )
        for index, blank in enumerate(problem.blanks)
        for view in range(title_views)
    ]
