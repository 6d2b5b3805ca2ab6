"""Events in order: where the passage tells each, corrected by asking a model of each pair which came first."""

from itertools import combinations, permutations

import numpy as np
from scipy.special import log_expit, logit, softmax

from solvers.methods.excerpts import Relevance, finder, sentences_of, standardised
from solvers.methods.method import TOO_LONG, CannotAnswer, Method
from solvers.methods.orders import best_with_each, places_of
from solvers.methods.parameters import EventParameters
from solvers.pretrained.pairs import PairClassifier
from solvers.pretrained.writer import Writer
from solvers.probability import centred, probabilities
from solvers.problems import Problem
from solvers.question_types import gettext_noop
from solvers.scores import OTHER_FORM, Scores, how

SENTENCE = gettext_noop("It found where the passage tells each event, and asked of each pair which happened first.")
MOST_EVENTS = 7
EVENT_WORDS = 60  # of the passage, for each event of a pair
SHARPNESS = 1.0  # from a sentence's relevance to the chance that it tells the event
OUT_OF_TURN = 0.1  # the chance that an event which is told later happened earlier


class EventOrder(Method):
    def __init__(self, parameters: EventParameters) -> None:
        self.finder, self.writer = finder(parameters.finder), Writer(parameters.model)
        self.trust = parameters.trust
        self.ranker, self.device = PairClassifier(parameters.ranker), self.writer.device

    def _logit(self, prompt: str, replies: list[str]) -> float:
        if (source := self.writer.read(prompt)) is None:
            raise CannotAnswer(TOO_LONG)
        return float(np.subtract(*self.writer.openings(source, replies)))

    def _asked_earlier(self, events: tuple[str, str], found: tuple[Relevance, Relevance]) -> float:
        """Both ways round, which cancels a liking for one letter."""
        text = " ".join(s.text for s in sorted({s for each in found for s in each.best(EVENT_WORDS)}))
        forwards, backwards = (
            self._logit(
                f"Read the article and select the best answer.\nArticle: {text}\n"
                f"Question: Which of the following happened first?\nOptions: A: {one}\nB: {other}\nAnswer:",
                ["A", "B"],
            )
            for one, other in (events, events[::-1])
        )
        return (forwards - backwards) / 2

    def _mentioned(self, event: str, found: Relevance) -> float:
        """The log-probability that the event happened at all."""
        asked = f'Based on the paragraph above can we conclude that "{event}"?\n\nOPTIONS:\n- Yes\n- No'
        return float(log_expit(self._logit(f"{found.excerpt(2 * EVENT_WORDS)}\n\n{asked}", ["Yes", "No"])))

    def score_task(self, task: Problem) -> Scores:
        events, count = task.options_of(0), len(task.labels)
        if places_of(task) or any(box.blank.options for box in task.boxes) or len(events) > MOST_EVENTS:
            raise CannotAnswer(OTHER_FORM)
        sentences = sentences_of(task)
        ranked = np.array([self.ranker.logits([(event, s.text) for s in sentences])[:, 0] for event in events])
        # Centring discounts a sentence that is close to every event, such as one that names the writer.
        close = self.finder.matches(sentences, events)
        matches = standardised(np.array([close, centred(close), ranked])).sum(axis=0)
        found, told = [Relevance(sentences, row) for row in matches], softmax(SHARPNESS * matches, axis=1)
        told_earlier = (told.cumsum(axis=1) - told / 2) @ told.T
        earlier = logit(OUT_OF_TURN + (1 - 2 * OUT_OF_TURN) * told_earlier)  # event × event
        for one, other in combinations(range(len(events)), 2):
            asked = self.trust * self._asked_earlier((events[one], events[other]), (found[one], found[other]))
            earlier[one, other] += asked
            earlier[other, one] -= asked
        spare = len(events) > count
        happened = [self._mentioned(*pair) if spare else 0.0 for pair in zip(events, found, strict=True)]
        fits = log_expit(earlier).tolist()
        orders = {
            order: sum(fits[one][other] for one, other in combinations(order, 2)) + sum(happened[at] for at in order)
            for order in permutations(range(len(events)), count)
        }
        matrix = best_with_each(orders, range(count), len(events))
        said = how(SENTENCE)
        return Scores(
            matrix, probabilities(task, matrix), lambda _, event: found[event].evidence(), how=lambda *_: said
        )
