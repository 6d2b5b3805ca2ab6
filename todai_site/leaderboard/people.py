"""People's first attempts as arrays. Only the problems whose answers have changed are read again."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import Count, QuerySet, Sum

from todai_site.exams.models import Collection
from todai_site.leaderboard.items import Asked, Items
from todai_site.leaderboard.memo import slot
from todai_site.leaderboard.stats import Array
from todai_site.practice.models import Answer

ROW = np.dtype([("person", np.int64), ("blank", np.int32), ("choice", np.int16)])  # choice 0: left empty
REREAD_ALL_FROM = 500  # changed problems


@dataclass(frozen=True, eq=False)
class People:
    items: Items
    rows: Array

    @cached_property
    def is_right(self) -> Array:
        return np.asarray(self.rows["choice"] == self.items.key[self.rows["blank"]])

    @cached_property
    def right(self) -> Array:
        return np.bincount(self.rows["blank"][self.is_right], minlength=len(self.items.key))

    @cached_property
    def _sheets(self) -> tuple[Array, Array]:
        """By problem, how many people were asked all its blanks, and how many got them all right."""
        count = len(self.items.problems)
        sheets = self.rows["person"] * count + self.items.problem_of[self.rows["blank"]]

        def whole(some: Array) -> Array:
            distinct, blanks = np.unique(some, return_counts=True)
            problems = distinct % count
            return np.bincount(problems[blanks == self.items.sizes[problems]], minlength=count)

        return whole(sheets), whole(sheets[self.is_right])

    @cached_property
    def asked(self) -> Asked:
        return Asked(np.bincount(self.rows["blank"], minlength=len(self.items.key)), self._sheets[0])

    @property
    def full_credit(self) -> Array:
        return self._sheets[1]

    def votes(self, rows: Array | slice = slice(None)) -> Array:
        """Blank × option, with those who left it empty in column 0."""
        width = int(self.items.options.max()) + 1
        cells = self.rows["blank"][rows] * width + self.rows["choice"][rows]
        return np.bincount(cells, minlength=len(self.items.key) * width).reshape(-1, width)

    def count(self, asked: Asked) -> int:
        return len(np.unique(self.rows["person"][asked.blanks[self.rows["blank"]] > 0]))


@dataclass(frozen=True, eq=False)
class _Unmarked:
    layout: int
    rows: Array
    stamps: dict[int, tuple[int, int]]  # by problem id


def people_of(collection: Collection, problem_type: str, items: Items) -> People:
    answers = Answer.objects.first_tries().filter(problem__in=collection.problems().filter(type=problem_type))
    # A first try is never edited, so the count and the sum of the ids tell whether the set has changed.
    stamp = answers.aggregate(count=Count("pk"), ids=Sum("pk"))
    kept = slot("answers", collection.pk, problem_type)
    unmarked = kept.get((items.layout, stamp), lambda: _update(kept.value, answers, items))
    return slot("people", collection.pk, problem_type).get((items, unmarked), lambda: People(items, unmarked.rows))


def _update(old: _Unmarked | None, answers: QuerySet[Answer], items: Items) -> _Unmarked:
    by_problem = answers.values_list("problem").annotate(count=Count("pk"), ids=Sum("pk"))
    stamps = {pk: (count, ids) for pk, count, ids in by_problem}
    if old and old.layout == items.layout:
        changed = np.array([stamps.get(entry.pk) != old.stamps.get(entry.pk) for entry in items.problems])
        if changed.sum() < REREAD_ALL_FROM:
            fresh = _read(answers.filter(problem__in=[items.problems[at].pk for at in np.flatnonzero(changed)]), items)
            unchanged = old.rows[~changed[items.problem_of][old.rows["blank"]]]
            return _Unmarked(items.layout, np.concatenate([unchanged, fresh]), stamps)
    return _Unmarked(items.layout, _read(answers, items), stamps)


def _read(answers: QuerySet[Answer], items: Items) -> Array:
    blanks = ((entry.pk, label) for entry in items.problems for label in entry.labels)
    index = {blank: at for at, blank in enumerate(blanks)}
    rows = answers.values_list("attempt__person", "problem", "label", "choice").iterator()
    return np.fromiter(
        ((person, index[pk, label], choice or 0) for person, pk, label, choice in rows if (pk, label) in index), ROW
    )
