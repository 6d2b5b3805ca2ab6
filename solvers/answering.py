"""From a configuration and problems to answers: load the solver, score, assign."""

import pkgutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from solvers.assignment import Rule, assign
from solvers.pretrained import hub
from solvers.problems import Problem, TitleProblem
from solvers.registry import Config
from solvers.scores import Answer, Scores, Solver


@dataclass(frozen=True)
class Solution:
    answers: list[Answer]
    seconds: float  # this problem's share of its batch, without loading models
    device: str


Solve = Callable[[Config, Sequence[Problem]], list[Solution]]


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


def prepare(config: Config, progress: Callable[[int, int], None] | None = None) -> None:
    """Fetch and load all that the configuration needs."""
    hub.fetch_all(config.parameters.downloads(), progress)
    for each in [member.config for member in config.members] or [config]:
        _load(each, each.provenance().revision)


def steps(config: Config, blanks: Sequence[int]) -> Iterator[slice]:
    """Cut problems, given as their numbers of blanks, into stretches that are each worth one call."""
    start, count = 0, 0
    for index, more in enumerate(blanks):
        if count and count + more > config.spec.step:
            yield slice(start, index)
            start, count = index, 0
        count += more
    if count:
        yield slice(start, len(blanks))


def solve(config: Config, problems: Sequence[Problem], solve_member: Solve | None = None) -> list[Solution]:
    """One solution for each problem. All must be of types that the configuration answers.

    A combination gets its members' solutions from `solve_member`, which may have them in store.
    """
    if not problems:
        return []
    if config.members:
        return _solve_combination(config, problems, solve_member or solve)
    solver = _load(config, config.provenance().revision)
    start = time.perf_counter()
    rule = config.parameters.rule
    answers = [choose(*pair, rule) for pair in zip(problems, solver.score(problems), strict=True)]
    per_blank = (time.perf_counter() - start) / sum(map(len, answers))
    return [Solution(each, per_blank * len(each), solver.device) for each in answers]


def _solve_combination(config: Config, problems: Sequence[Problem], solve_member: Solve) -> list[Solution]:
    terms: list[list[tuple[float, Solution]]] = [[] for _ in problems]
    for member in config.members:
        places = [place for place, problem in enumerate(problems) if problem.type == member.type]
        solved = solve_member(member.config, [problems[place] for place in places]) if places else []
        for place, solution in zip(places, solved, strict=True):
            terms[place].append((member.weight, solution))

    combine = pkgutil.resolve_name(config.spec.path)
    solutions = []
    for problem, parts in zip(problems, terms, strict=True):
        start = time.perf_counter()
        scores = combine(problem, [(weight, part.answers) for weight, part in parts])
        answers = choose(problem, scores, config.parameters.rule)
        seconds = time.perf_counter() - start + sum(part.seconds for _, part in parts)
        solutions.append(Solution(answers, seconds, parts[0][1].device))
    return solutions
