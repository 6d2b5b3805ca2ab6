"""Each option as a statement, which a classifier for inference judges against the sentences closest to it."""

import re

from scipy.special import logsumexp

from solvers.methods.choices import Choice, choice_of, stand_in
from solvers.methods.excerpts import Relevance, finder
from solvers.methods.method import TOO_LONG, Method
from solvers.methods.parameters import ClassifierParameters
from solvers.pretrained.pairs import inference_classifier
from solvers.probability import probabilities
from solvers.problems import Problem
from solvers.question_types import gettext_noop
from solvers.questions import GAP
from solvers.scores import How, Scores, how

SENTENCE = gettext_noop("It checked each option against the closest sentences, and this one had the best support.")
NEGATED = gettext_noop("It checked each option against the closest sentences, and this one had the least support.")
EXCERPT_WORDS = 70
ASKS_FOR_A_STATEMENT = re.compile(r"\b[Ww]hich (of the|is|state)")


def statement(choice: Choice, option: str) -> str:
    asked = choice.stem.whole
    if option.endswith(".") and (choice.stem.text == GAP or (GAP not in asked and ASKS_FOR_A_STATEMENT.search(asked))):
        return option
    return choice.stem._replace(text=asked).filled(option)


class SupportedOption(Method):
    def __init__(self, parameters: ClassifierParameters) -> None:
        self.finder, self.classifier = finder(parameters.finder), inference_classifier(parameters.model)
        self.device = self.classifier.device

    def _row(self, choice: Choice, found: list[Relevance]) -> list[float]:
        """The log-odds that each option follows. Nothing if a text is too long."""
        pairs = [
            (closest.excerpt(EXCERPT_WORDS), statement(choice, option))
            for closest, option in zip(found, choice.options, strict=True)
        ]
        if not all(self.classifier.takes(*pair) for pair in pairs):
            return []
        verdicts = self.classifier.verdicts(pairs)
        odds = verdicts[:, 0] - logsumexp(verdicts[:, 1:], axis=1)
        return list((-odds if choice.negated else odds).round(3).tolist())

    def score_task(self, task: Problem) -> Scores:
        asking = [stand_in(task, box).position for box in task.boxes]
        choices = {at: choice_of(task, task.boxes[at]) for at in asking}
        found = {at: self.finder.for_options(task, choice)[1] for at, choice in choices.items()}
        rows = {at: self._row(choice, found[at]) for at, choice in choices.items()}
        matrix = [rows[at] for at in asking]

        def said(blank: int, option: int) -> How:
            return how(NEGATED if choices[asking[blank]].negated else SENTENCE)

        return Scores(
            matrix,
            probabilities(task, matrix),
            lambda blank, option: found[asking[blank]][option].evidence(),
            notes={blank: TOO_LONG for blank, row in enumerate(matrix) if not row},
            how=said,
        )
