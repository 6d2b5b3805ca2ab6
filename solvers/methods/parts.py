"""Matching by closeness: of a statement to a paragraph or a person, or of a completed sentence to the passage."""

import numpy as np

from solvers.methods.excerpts import Relevance, finder, sentences_of, standardised
from solvers.methods.forms import is_statement, parts_named
from solvers.methods.method import CannotAnswer, Method
from solvers.methods.parameters import FinderParameters, RankerParameters
from solvers.methods.stems import Stem, stem_of
from solvers.pretrained import windows
from solvers.pretrained.half import half_device
from solvers.pretrained.pairs import PairClassifier
from solvers.probability import probabilities
from solvers.problems import Problem
from solvers.question_types import gettext_noop
from solvers.scores import OTHER_FORM, How, Scores, Span, how
from solvers.sentence_search import best_matches
from solvers.text import Sentence, words

SENTENCE = gettext_noop("It compared the statement with every paragraph, and %(option)s came closest in meaning.")
NAME_SENTENCE = gettext_noop(
    "It compared the statement with what is said of each option, and “%(option)s” came closest."
)
COMPLETED_SENTENCE = gettext_noop(
    "It completed the sentence with each option, and with “%(option)s” it came closest to one in the passage."
)
NAME_SCALE = 0.65  # brings people to the scale of paragraphs
WHOLE_SHARE = 0.3  # of a paragraph's own closeness, beside that of its closest sentence


def named_parts(task: Problem) -> list[int]:
    if not (parts := parts_named(task, task.options_of(0))) or any(box.blank.options for box in task.boxes):
        raise CannotAnswer(OTHER_FORM)
    return parts


def about_each(task: Problem, sentences: list[Sentence]) -> np.ndarray:
    """Option × sentence: those that name it, and those that follow in the paragraph until another is named."""
    options = [set(words(option)) for option in task.options_of(0)]
    own = [{w for w in each if len(w) > 2 and sum(w in other for other in options) == 1} for each in options]
    heard = [{*words(s.text), task.passage[s.part - 1].speaker} for s in sentences]
    about = np.array([[not names.isdisjoint(each) for each in heard] for names in own])
    for at in range(1, len(sentences)):
        if not about[:, at].any() and sentences[at].part == sentences[at - 1].part:
            about[:, at] = about[:, at - 1]
    return about


class ClosestPart(Method):
    def __init__(self, parameters: FinderParameters) -> None:
        self.finder, self.device = finder(parameters.model), half_device()

    def score_task(self, task: Problem) -> Scores:
        stems, parts = [stem_of(task, box) for box in task.boxes], parts_named(task, task.options_of(0))
        own_options = any(box.blank.options for box in task.boxes)
        if own_options or not (parts or all(is_statement(stem.text) for stem in stems)):
            return self._completed(task, stems)
        return self._placed(task, [stem.text for stem in stems], parts)

    def _completed(self, task: Problem, stems: list[Stem]) -> Scores:
        sentences = sentences_of(task)
        closeness = [  # option × sentence
            self.finder.cosines(list(map(stem.filled, task.options_of(blank))), [each.text for each in sentences])
            for blank, stem in enumerate(stems)
        ]
        matrix = [((each.max(axis=1) - each.max()) / (each.std() + 1e-9)).round(3).tolist() for each in closeness]

        def evidence(blank: int, option: int) -> list[Span]:
            return Relevance(sentences, closeness[blank][option]).evidence()

        def said(blank: int, option: int) -> How:
            return how(COMPLETED_SENTENCE, option=task.options_of(blank)[option])

        return Scores(matrix, probabilities(task, matrix), evidence, how=said)

    def _placed(self, task: Problem, statements: list[str], parts: list[int]) -> Scores:
        sentences = sentences_of(task)
        in_part = np.array([[sentence.part == at + 1 for sentence in sentences] for at in parts])
        about = in_part if parts else about_each(task, sentences)
        closeness = standardised(self.finder.cosines(statements, [sentence.text for sentence in sentences]))
        rows = np.array([closeness[:, own].max(axis=1) if own.any() else np.zeros(len(statements)) for own in about]).T
        if parts:
            rows += WHOLE_SHARE * standardised(self.finder.cosines(statements, [task.parts[at] for at in parts]))
        matrix = (rows if parts else NAME_SCALE * rows).round(3).tolist()

        def evidence(blank: int, option: int) -> list[Span]:
            own = [sentence for sentence, counts in zip(sentences, about[option], strict=True) if counts]
            return Relevance(own, closeness[blank, about[option]]).evidence() if own else []

        def said(blank: int, option: int) -> How:
            return how(SENTENCE if parts else NAME_SENTENCE, option=task.options_of(0)[option])

        return Scores(matrix, probabilities(task, matrix), evidence, how=said)


class RankedPart(Method):
    """A cross-encoder reads the statement with each paragraph."""

    def __init__(self, parameters: RankerParameters) -> None:
        self.ranker = PairClassifier(parameters.model)
        self.device = self.ranker.device

    def _fit(self, statement: str, paragraph: str) -> float:
        pieces = windows.windows(paragraph, lambda piece: self.ranker.takes(statement[:300], piece))
        return round(float(self.ranker.logits([(statement[:300], piece) for piece in pieces])[:, 0].max()), 3)

    def score_task(self, task: Problem) -> Scores:
        parts, stems = named_parts(task), [stem_of(task, box).text for box in task.boxes]
        matrix = [[self._fit(stem, task.parts[at]) for at in parts] for stem in stems]

        def evidence(blank: int, option: int) -> list[Span]:
            return best_matches([(parts[option] + 1, task.parts[parts[option]])], stems[blank])

        def said(blank: int, option: int) -> How:
            return how(SENTENCE, option=task.options_of(blank)[option])

        return Scores(matrix, probabilities(task, matrix), evidence, how=said)
