"""The one grader, for people and robots."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from todai_site.examfile.keys import Key


@dataclass(frozen=True)
class Marks:
    right: dict[str, bool]  # by label, for the blanks that have a key
    points: float
    possible: float

    @property
    def correct(self) -> int:
        return sum(self.right.values())

    @property
    def full_credit(self) -> bool:
        return bool(self.right) and all(self.right.values())


@dataclass(frozen=True)
class Totals:
    problems: int
    full_credit: int
    blanks: int
    correct: int
    points: float
    possible: float


def grade(key: Key, choices: Mapping[str, int | None]) -> Marks:
    """`choices` maps labels to options, from 1. A blank with no choice is wrong; one with no key is not marked."""
    share = 1.0 if key.points is None else key.points / len(key.blanks)
    keyed = [blank for blank in key.blanks if blank.answer is not None]
    right = {blank.label: choices.get(blank.label) == blank.answer for blank in keyed}
    worth = {blank.label: share if blank.points is None else blank.points for blank in keyed}
    lost_all = key.scoring == "all" and not all(right.values())
    points = 0.0 if lost_all else sum(worth[label] for label in right if right[label])
    return Marks(right, round(points, 9), round(sum(worth.values()), 9))


def total(marks: Iterable[Marks]) -> Totals:
    marked = [each for each in marks if each.right]
    return Totals(
        problems=len(marked),
        full_credit=sum(each.full_credit for each in marked),
        blanks=sum(len(each.right) for each in marked),
        correct=sum(each.correct for each in marked),
        points=round(sum(each.points for each in marked), 6),
        possible=round(sum(each.possible for each in marked), 6),
    )
