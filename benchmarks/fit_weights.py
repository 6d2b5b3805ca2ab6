"""The weights of a combination's members, by maximum likelihood on the tuning splits.

    python -m benchmarks.fit_weights FOLDER PRESET [--only TYPE...] [--every N] [--questions 100]

FOLDER is laid out as docs/results.md says. Title weights are fitted on the tuning headings, and the others on the
tuning exams, with a sample of the even files of RACE's development split for reading. A preset that is no combination
gets the factor that would calibrate its scores.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.site import set_up_django
from solvers.answering import choose
from solvers.combination import combine
from solvers.presets import PRESETS, label
from solvers.problems import Problem
from solvers.question_types import ALL_TYPES
from solvers.scores import Answer, values_of
from todai_site.examfile.grading import grade, right_values
from todai_site.examfile.keys import Key

TUNING_EXAMS = ("center-2016", "center-2017", "common-2021", "common-2023")
TUNING_PASSAGES = ("ielts-tune", "cloze-tune")
# A type with a dozen tuning blanks, all of them right, would otherwise get certainty.
CAUTION = 0.1


class Scored(NamedTuple):
    task: Problem
    key: Key
    members: list[list[Answer]]


def fit(scored: Sequence[Scored]) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        total = 0.0
        for task, key, members in scored:
            keys = [right_values(question, blank) for question in key.questions for blank in question.blanks]
            chances = combine(task, list(zip(weights, members, strict=True))).probabilities
            for row, right in zip(chances, keys, strict=True):
                if row and right:
                    total -= np.mean(np.log([row[int(at) - 1] + 1e-3 for at in right]))  # a few keys are wrong
        return total + CAUTION * float(((weights * spread) ** 2).sum())

    rows = zip(*(each.members for each in scored), strict=True)
    spread = np.array(
        [np.mean([np.std(a["scores"]) for each in own for a in each if a["scores"]] or 1) for own in rows]
    )
    start, options = np.ones(len(spread)), {"xatol": 0.02, "fatol": 0.02}
    found = minimize(lambda x: loss(abs(x) / spread), start, method="Nelder-Mead", options=options)
    return np.asarray(abs(found.x) / spread)


def marks(scored: Sequence[Scored], weights: np.ndarray) -> str:
    """Of the blanks that were answered."""
    right, confidences = [], []
    for task, key, members in scored:
        terms = [term for term in zip(weights, members, strict=True) if term[0]]
        answers = [each for each in choose(task, combine(task, terms), "mean") if each["confidence"] is not None]
        right += grade(key, values_of(answers), asked_only=True).right.values()
        confidences += [answer["confidence"] for answer in answers]
    return f"{sum(right)} / {len(right)}, mean confidence {np.mean(confidences or 0):.2f}"


def tasks_of(data: Sequence[tuple[Problem, Key]], kind: str) -> list[tuple[Problem, Key]]:
    return [
        (task, Key(questions=[each for each in key.questions if each.blanks[0].label in task.labels]))
        for problem, key in data
        for task in problem.tasks([kind])
    ]


def tuning_data(kind: str, options: argparse.Namespace) -> list[tuple[Problem, Key]]:
    from todai_site.papers import recording

    if kind == "title":
        return list(recording.read(options.folder, *recording.TUNING_HEADINGS))[:: options.every]
    exams, passages = (
        tasks_of(recording.read(options.folder, *(f"whole-exams/{name}.json" for name in names)), kind)
        for names in (TUNING_EXAMS, TUNING_PASSAGES)
    )
    data = exams + passages[:: options.every]
    if kind == "reading":
        race = recording.race_development(options.folder, reporting=False)
        shuffled = random.Random(0).sample(race, len(race))
        data += shuffled[: np.searchsorted(np.cumsum([len(key.blanks) for _, key in shuffled]), options.questions)]
    return data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("preset", choices=PRESETS)
    parser.add_argument("--questions", type=int, default=100)
    parser.add_argument("--every", type=int, default=1, help="2 takes every second headings, IELTS or cloze task")
    parser.add_argument("--only", nargs="+", choices=ALL_TYPES, default=ALL_TYPES)
    options = parser.parse_args()
    set_up_django()
    from todai_site.papers.recording import solutions

    config = PRESETS[options.preset]
    for kind in (kind for kind in options.only if kind in config.types):
        data = tuning_data(kind, options)
        members = [member.config for member in config.members if member.type == kind] or [config]
        solved = zip(*(solutions(member, data) for member in members), strict=True)
        scored = [Scored(*pair, [each.answers for each in row]) for pair, row in zip(data, solved, strict=True)]
        weights = fit(scored)
        for member, weight, alone in zip(members, weights, np.diag(weights), strict=True):
            print(f"{kind}: weight {weight:.3f}, alone {marks(scored, alone)}: {label(member)}")
        print(f"{kind}: together {marks(scored, weights)}", flush=True)


if __name__ == "__main__":
    main()
