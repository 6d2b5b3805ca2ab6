"""Examiners put the key in other words, and bait the wrong options with the passage's own. Models take that bait."""

from statistics import fmean

from solvers.methods.choices import choice_of
from solvers.methods.method import NO_PASSAGE, CannotAnswer, Method
from solvers.parameters import Parameters
from solvers.probability import probabilities
from solvers.problems import Problem
from solvers.question_types import gettext_noop
from solvers.scores import Scores, how
from solvers.text import lower_words

SENTENCE = gettext_noop("Wrong options often copy the passage's words, and this one copies the fewest.")
SHORTEST = 4  # letters, of a word that counts


def new_share(option: str, known: set[str]) -> float:
    return round(fmean([word not in known for word in lower_words(option) if len(word) >= SHORTEST] or [0.5]), 4)


class Paraphrase(Method):
    def __init__(self, parameters: Parameters) -> None:
        pass

    def score_task(self, task: Problem) -> Scores:
        if not (known := set(lower_words(" ".join(task.parts)))):
            raise CannotAnswer(NO_PASSAGE)
        choices = [choice_of(task, box) for box in task.boxes]
        matrix = [[new_share(option, known) for option in choice.options] for choice in choices]
        return Scores(matrix, probabilities(task, matrix), how=lambda *_: how(SENTENCE))
