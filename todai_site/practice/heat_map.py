"""A robot's paragraph × heading scores, as a shaded table."""

from collections.abc import Sequence
from typing import NamedTuple

from solvers.problems import TitleProblem
from solvers.scores import Answer
from todai_site.examfile.keys import Key


class Cell(NamedTuple):
    score: float
    heat: float  # from 0 at the table's lowest score to 1 at its highest
    assigned: bool
    key: bool


class Row(NamedTuple):
    paragraph: int
    cells: list[Cell]


def heat_map(content: TitleProblem, key: Key, answers: Sequence[Answer]) -> list[Row]:
    scores = [score for answer in answers for score in answer["scores"]]
    if not scores:
        return []
    lowest, spread = min(scores), max(scores) - min(scores) or 1
    return [
        Row(
            blank.paragraph,
            [
                Cell(score, (score - lowest) / spread, option == answer["choice"], option == blank_key.answer)
                for option, score in enumerate(answer["scores"], 1)
            ],
        )
        for blank, blank_key, answer in zip(content.blanks, key.blanks, answers, strict=True)
    ]
