"""How an exam is laid out and paced."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby

from todai_site.exams.models import Problem

WORDS_A_MINUTE = 100
MINUTES_A_BLANK = 0.75


def by_passage(problems: Iterable[Problem]) -> list[list[Problem]]:
    """Neighbours that ask about one passage stand under it together, as on paper."""
    groups = groupby(problems, key=lambda problem: (problem.type == "opinion" and problem.pk, problem.content.parts))
    return [list(group) for _, group in groups]


def suggested_minutes(problems: Sequence[Problem]) -> int:
    words = sum(len(part.split()) for first, *_ in by_passage(problems) for part in first.content.parts)
    blanks = sum(len(problem.content.labels) for problem in problems)
    return math.ceil(words / WORDS_A_MINUTE + blanks * MINUTES_A_BLANK)
