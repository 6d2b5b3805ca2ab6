"""Intervals and tests. Every array has one entry a problem, since the blanks of one passage are not independent."""

from collections.abc import Sequence
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv, ndtr, ndtri, stdtrit  # scipy.stats would slow the site's start

Array = NDArray[Any]
ALPHA = 0.05
EXACT_UP_TO = 100  # problems on which two rows differ


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def _jackknife_variance(hits: Array, counts: Array) -> float:
    """Of the overall rate, from leaving out each problem in turn."""
    without = (hits.sum() - hits) / (counts.sum() - counts)
    return float((len(counts) - 1) * without.var())


def _t(problems: int) -> float:
    return float(stdtrit(problems - 1, 1 - ALPHA / 2))


def rate(hits: Array, counts: Array, items: int) -> Estimate:
    """Jeffreys' interval, at the number of independent items that would vary as much as these problems do.

    That number is at most `items`. It is at least the number of problems, which is all that a perfect score shows.
    """
    hits, counts = hits[counts > 0], counts[counts > 0].astype(float)
    value = float(hits.sum() / counts.sum())
    size = fewest = float(counts.sum() ** 2 / (counts**2).sum())
    if len(counts) > 1 and 0 < value < 1:
        variance = _jackknife_variance(hits, counts) * (_t(len(counts)) / ndtri(1 - ALPHA / 2)) ** 2
        size = max(fewest, min(items, value * (1 - value) / variance) if variance else items)
    return Estimate(value, _lower_bound(value * size, size), 1 - _lower_bound((1 - value) * size, size))


def _lower_bound(hits: float, size: float) -> float:
    """Jeffreys' is too tight at the edges, where it gives way to zero and to Clopper and Pearson's."""
    if round(hits, 6) <= 1:
        return 0.0
    return float((ALPHA / 2) ** (1 / size) if hits == size else betaincinv(hits + 0.5, size - hits + 0.5, ALPHA / 2))


def difference(gains: Array, counts: Array) -> Estimate:
    """Of two rates on the same items. One imagined item won and one lost keep the interval from having no width."""
    gains, counts = gains[counts > 0], counts[counts > 0]
    value = float(gains.sum() / counts.sum())
    padded_gains, padded_counts = np.append(gains, [1, -1]), np.append(counts, [1, 1])
    centre = float(padded_gains.sum() / padded_counts.sum())
    margin = _t(len(padded_counts)) * sqrt(_jackknife_variance(padded_gains, padded_counts))
    return Estimate(value, max(-1.0, min(centre - margin, value)), min(1.0, max(centre + margin, value)))


def paired_p(gains: Array) -> float:
    """The two-sided sign-flip test on whole numbers. For gains of ±1 it is McNemar's exact test.

    It sums the null distribution up, because SciPy's samples it, and so cannot reach a corrected threshold.
    """
    sizes = np.abs(gains[gains != 0]).astype(np.int64)
    observed = abs(int(gains.sum()))
    if not observed:
        return 1.0
    if len(sizes) > EXACT_UP_TO:
        return float(2 * ndtr(-observed / sqrt((sizes**2).sum())))
    lost = (int(sizes.sum()) - observed) // 2
    ways = np.zeros(lost + 1)  # to lose problems worth 0, 1, … in all
    ways[0] = 1
    for size in sizes[sizes <= lost].tolist():
        ways[size:] += ways[:-size].copy()
    return min(1.0, float(2 * ways.sum() / 2.0 ** len(sizes)))


def pairs(rows: int) -> int:
    return rows * (rows - 1) // 2


def tiers(ranked: Sequence[Array]) -> list[int]:
    """A tier runs from its leader to the last row that the test cannot separate from that leader.

    The scores choose the leaders, so Bonferroni's correction counts all pairs of rows, not only those tested.
    """
    threshold = ALPHA / max(1, pairs(len(ranked)))
    numbers: list[int] = []
    while (leader := len(numbers)) < len(ranked):
        below = reversed(range(leader, len(ranked)))
        last = next(row for row in below if paired_p(ranked[leader] - ranked[row]) > threshold)
        while last + 1 < len(ranked) and ranked[last + 1].sum() == ranked[last].sum():
            last += 1
        numbers += [numbers[-1] + 1 if numbers else 1] * (last + 1 - leader)
    return numbers


def ranks(scores: Sequence[Any]) -> list[int]:
    """For scores in order, best first: 1, 2, 2, 4."""
    first: dict[Any, int] = {}
    return [first.setdefault(score, place) for place, score in enumerate(scores, 1)]
