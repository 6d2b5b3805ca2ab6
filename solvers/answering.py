"""From a configuration and problems to answers: load the solver, score, assign."""

import pkgutil
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from solvers.assignment import Rule, assign
from solvers.problems import Problem, TitleProblem
from solvers.registry import Config
from solvers.scores import Answer, Scores, Solver


@dataclass(frozen=True)
class Solution:
    answers: list[Answer]
    seconds: float  # this problem's share of its batch, without loading models
    device: str


@lru_cache(maxsize=8)
def _load(config: Config, revision: str) -> Solver:
    solver: Solver = pkgutil.resolve_name(config.spec.path)(config.parameters)
    return solver


def choose(problem: Problem, scores: Scores, rule: Rule) -> list[Answer]:
    if isinstance(problem, TitleProblem):
        options = assign(scores.matrix, rule, {blank: placed["option"] for blank, placed in scores.placed.items()})
    else:
        options = [row.index(max(row)) if row else None for row in scores.matrix]

    answers = []
    for blank, (label, option) in enumerate(zip(problem.labels, options, strict=True)):
        answer: Answer = {
            "label": label,
            "choice": None if option is None else option + 1,
            "confidence": None if option is None else scores.probabilities[blank][option],
            "scores": scores.matrix[blank],
            "probabilities": scores.probabilities[blank],
            "evidence": [] if option is None else scores.evidence(blank, option),
        }
        if blank in scores.placed:
            answer["placed_by"] = scores.placed[blank]
        if blank in scores.inputs:
            answer["input"] = scores.inputs[blank]
        if blank in scores.notes:
            answer["note"] = scores.notes[blank]
        answers.append(answer)
    return answers


def solve(config: Config, problems: Sequence[Problem]) -> list[Solution]:
    """One solution for each problem. All must be of types that the solver answers."""
    if not problems:
        return []
    solver = _load(config, config.provenance().revision)
    start = time.perf_counter()
    rule = config.parameters.rule
    answers = [choose(*pair, rule) for pair in zip(problems, solver.score(problems), strict=True)]
    per_blank = (time.perf_counter() - start) / sum(map(len, answers))
    return [Solution(each, per_blank * len(each), solver.device) for each in answers]
