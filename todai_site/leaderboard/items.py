"""A collection's problems of one type as arrays, and the grader's rules applied to all of them at once."""

from dataclasses import dataclass
from functools import cached_property
from math import perm, prod
from typing import NamedTuple

import numpy as np

from todai_site.examfile.keys import Key
from todai_site.exams.models import Collection, ProblemType
from todai_site.leaderboard.memo import slot
from todai_site.leaderboard.stats import Array


class Entry(NamedTuple):
    pk: int
    exam_id: int
    code: str
    digest: str
    labels: tuple[str, ...]  # of the blanks that have a key


@dataclass(frozen=True, eq=False)
class Asked:
    """How often each blank counts, and each problem as a whole. On people's items, that is how often they met it."""

    blanks: Array
    problems: Array


@dataclass(frozen=True, eq=False)
class Tally:
    """Marks by problem."""

    correct: Array
    blanks: Array
    full_credit: Array
    problems: Array
    points: float
    possible: float


class Items:
    def __init__(self, problem_type: str, problems: list[tuple[int, int, str, str, Key]]) -> None:
        self.problems: list[Entry] = []
        blanks, all_or_nothing, luck = [], [], []
        for pk, exam, code, digest, key in problems:
            if not (keyed := [blank for blank in key.blanks if blank.answer is not None]):
                continue
            self.problems.append(Entry(pk, exam, code, digest, tuple(blank.label for blank in keyed)))
            share = 1.0 if key.points is None else key.points / len(key.blanks)
            blanks += [
                (blank.answer, blank.options, share if blank.points is None else blank.points) for blank in keyed
            ]
            all_or_nothing.append(key.scoring == "all")
            options = [blank.options for blank in keyed]
            luck.append(1 / (perm(options[0], len(keyed)) if problem_type == ProblemType.TITLE else prod(options)))

        table = np.array(blanks, dtype=float).reshape(-1, 3)
        self.key, self.options, self.worth = table[:, 0].astype(np.int16), table[:, 1].astype(int), table[:, 2]
        self.all_or_nothing = np.array(all_or_nothing, dtype=bool)
        self.luck = np.array(luck)  # the chance of full credit by guessing
        self.sizes = np.array([len(entry.labels) for entry in self.problems], dtype=int)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.problem_of = np.repeat(np.arange(len(self.problems)), self.sizes)
        self.exams = np.array([entry.exam_id for entry in self.problems], dtype=int)
        self.layout = hash(tuple(self.problems))  # unlike the collection's revision, it outlasts a corrected key

    @cached_property
    def labels(self) -> list[str]:
        return [label for entry in self.problems for label in entry.labels]

    def name(self, blank: int) -> str:
        return f"{self.problems[self.problem_of[blank]].code}/{self.labels[blank]}"

    def by_problem(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, dtype=np.int32)

    def once_each(self) -> Asked:
        return Asked(np.ones(len(self.key), dtype=np.int32), np.ones(len(self.problems), dtype=np.int32))

    def within(self, asked: Asked, exam: int | None) -> Asked:
        if exam is None:
            return asked
        inside = self.exams == exam
        return Asked(asked.blanks * inside[self.problem_of], asked.problems * inside)


class Marker:
    """Marks many rows on the same blanks."""

    def __init__(self, items: Items, asked: Asked) -> None:
        self.items, self.asked = items, asked
        self.blanks = items.by_problem(asked.blanks)
        self.blank_worth = items.worth * ~items.all_or_nothing[items.problem_of]
        self.problem_worth = np.add.reduceat(items.worth, items.starts) * items.all_or_nothing
        self.possible = self._points(asked.blanks, asked.problems)

    def _points(self, right: Array, full_credit: Array) -> float:
        return round(float((right * self.blank_worth).sum() + (full_credit * self.problem_worth).sum()), 6)

    def tally(self, right: Array, full_credit: Array) -> Tally:
        """From how often each blank was right, and each problem wholly right."""
        right, full_credit = right * (self.asked.blanks > 0), full_credit * (self.asked.problems > 0)
        points = self._points(right, full_credit)
        return Tally(self.items.by_problem(right), self.blanks, full_credit, self.asked.problems, points, self.possible)

    def mark(self, choices: Array) -> Tally:
        right = choices == self.items.key
        whole = self.items.by_problem(right) == self.items.sizes
        return self.tally(right * self.asked.blanks, whole * self.asked.problems)

    @cached_property
    def chance_accuracy(self) -> float:
        return float((self.asked.blanks / self.items.options).sum() / self.asked.blanks.sum())

    @cached_property
    def chance_full_credit(self) -> float:
        """The expected number of problems."""
        return float((self.asked.problems * self.items.luck).sum())


def items_of(collection: Collection, problem_type: str) -> Items:
    def read() -> Items:
        rows = collection.problems().filter(type=problem_type).values_list("pk", "exam", "code", "digest", "key_data")
        return Items(problem_type, [(*row[:4], Key.model_validate(row[4])) for row in rows])

    return slot("items", collection.pk, problem_type).get(collection.revision, read)


class Contents(NamedTuple):
    types: list[ProblemType]
    description: str  # the collection's name and its exams' sources


def contents_of(collection: Collection) -> Contents:
    def read() -> Contents:
        present = set(collection.problems().order_by().values_list("type", flat=True).distinct())
        sources = collection.exams.order_by().values_list("source", flat=True).distinct()
        return Contents([kind for kind in ProblemType if kind in present], "\n".join([collection.name, *sources]))

    return slot("contents", collection.pk).get(collection.revision, read)
