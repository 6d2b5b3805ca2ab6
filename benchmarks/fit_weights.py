"""The weights of a combination's members, by maximum likelihood on the tuning splits.

    python -m benchmarks.fit_weights FOLDER PRESET [--questions 200]

FOLDER is laid out as docs/results.md says. Title weights are fitted on the tuning headings, and the weight for
questions on a sample of the even files of RACE's development split. A preset that is no combination gets the factor
that would calibrate its scores.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.site import set_up_django
from solvers.assignment import assign
from solvers.presets import PRESETS, label
from solvers.probability import matching_marginals

Scored = tuple[np.ndarray, list[int]]  # member × blank × option, and the keys from 0


def fit(scored: Sequence[Scored], titles: bool) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        total = 0.0
        for scores, keys in scored:
            logits = np.tensordot(weights, scores, 1)
            chances = matching_marginals(logits) if titles else softmax(logits, axis=1)
            total -= np.log(chances[range(len(keys)), keys] + 1e-4).sum()  # a few unofficial keys are wrong
        return total

    spread = np.mean([scores.std(axis=(1, 2)) for scores, _ in scored], axis=0)
    found = minimize(lambda x: loss(x / spread), np.full(len(spread), 0.5), bounds=[(0, None)] * len(spread), tol=1e-5)
    return np.asarray(found.x / spread)


def marks(scored: Sequence[Scored], weights: np.ndarray, titles: bool) -> str:
    right = []
    for scores, keys in scored:
        logits = np.tensordot(weights, scores, 1)
        right.append(np.array(assign(logits.tolist(), "mean") if titles else logits.argmax(axis=1)) == keys)
    return f"{sum(map(sum, right))} / {sum(map(len, right))}, full credit {sum(map(all, right))} / {len(right)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("preset", choices=PRESETS)
    parser.add_argument("--questions", type=int, default=200)
    parser.add_argument("--every", type=int, default=1, help="2 takes every second headings problem")
    parser.add_argument("--only", choices=["title", "reading"])
    options = parser.parse_args()
    set_up_django()
    from todai_site.papers import recording

    config = PRESETS[options.preset]
    for kind in (kind for kind in ("title", "reading") if kind in config.types and options.only in (None, kind)):
        if kind == "title":
            data = list(recording.read(options.folder, *recording.TUNING_HEADINGS))[:: options.every]
        else:
            race = recording.race_development(options.folder, reporting=False)
            shuffled = random.Random(0).sample(race, len(race))
            data = shuffled[: np.searchsorted(np.cumsum([len(key.blanks) for _, key in shuffled]), options.questions)]
        members = [member.config for member in config.members if member.type == kind] or [config]
        solved = zip(*(recording.solutions(member, data) for member in members), strict=True)
        scored = [
            (
                np.array([[answer["scores"] for answer in each.answers] for each in row]),
                [(b.answer or 0) - 1 for b in key.blanks],
            )
            for row, (_, key) in zip(solved, data, strict=True)
        ]
        weights = fit(scored, kind == "title")
        for member, weight, alone in zip(members, weights, np.eye(len(members)), strict=True):
            print(f"{kind}: weight {weight:.3f}, alone {marks(scored, alone, kind == 'title')}: {label(member)}")
        print(f"{kind}: together {marks(scored, weights, kind == 'title')}", flush=True)


if __name__ == "__main__":
    main()
