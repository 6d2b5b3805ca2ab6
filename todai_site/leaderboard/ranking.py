"""The people's ranking: only those who chose to appear, and only by nickname."""

from collections import Counter
from typing import NamedTuple

from django.db.models import QuerySet

from todai_site.exams.models import Collection, Problem
from todai_site.leaderboard import stats
from todai_site.practice.models import Answer, Person


class Standing(NamedTuple):
    rank: int
    nickname: str
    correct: int
    blanks: int
    is_you: bool

    @property
    def accuracy(self) -> float:
        return self.correct / self.blanks


def standings(collections: QuerySet[Collection], you: Person | None) -> list[Standing]:
    """By blanks right at the first attempt, and then by accuracy."""
    people = Person.objects.filter(ranked=True).exclude(nickname="")
    nicknames = dict(people.values_list("pk", "nickname"))
    answers = Answer.objects.first_tries().filter(
        attempt__person__in=people, problem__retired=False, attempt__exam__collection__in=collections
    )
    problems = Problem.objects.filter(pk__in=answers.values("problem")).only("key_data")
    keys = {(problem.pk, blank.label): blank.answer for problem in problems for blank in problem.key.blanks}
    correct: Counter[int] = Counter()
    blanks: Counter[int] = Counter()
    for person, problem, label, choice in answers.values_list("attempt__person", "problem", "label", "choice"):
        if (key := keys.get((problem, label))) and person in nicknames:
            blanks[person] += 1
            correct[person] += choice == key
    order = sorted(blanks, key=lambda pk: (-correct[pk], blanks[pk], nicknames[pk]))
    ranks = stats.ranks([(correct[pk], correct[pk] / blanks[pk]) for pk in order])
    return [
        Standing(rank, nicknames[pk], correct[pk], blanks[pk], you is not None and pk == you.pk)
        for rank, pk in zip(ranks, order, strict=True)
    ]
