"""Finding the sentences that a question is about, so that a model reads 150 words of a passage rather than 900."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from solvers.methods.choices import Choice
from solvers.methods.method import NO_PASSAGE, CannotAnswer
from solvers.methods.stems import BOX, Stem, before_notes
from solvers.parameters import EncoderParameters
from solvers.pretrained import hub
from solvers.pretrained.encoder import Encoder
from solvers.pretrained.half import halved
from solvers.problems import Problem
from solvers.questions import GAP
from solvers.scores import Span
from solvers.sentence_search import leading, word_matches
from solvers.text import Sentence, passage_sentences

NEIGHBOURS_SHARE = 0.3  # of a sentence's relevance, since a question often rests on two that follow each other
LONGEST_PIECE = 600  # characters. A table or a list has no full stops


def standardised(rows: np.ndarray) -> np.ndarray:
    return np.asarray((rows - rows.mean(axis=-1, keepdims=True)) / (rows.std(axis=-1, keepdims=True) + 1e-9))


def sentences_of(task: Problem) -> list[Sentence]:
    """Without those that hold a blank: notes to be completed are part of the question."""
    found = [
        Sentence(each.part, each.start + at, each.start + at + len(piece), piece)
        for each in passage_sentences(enumerate(task.parts[: before_notes(task)], 1))
        for at in range(0, len(each.text), LONGEST_PIECE)
        if (piece := each.text[at : at + LONGEST_PIECE])
    ]
    if not found:
        raise CannotAnswer(NO_PASSAGE)
    marks = {f"[{label}]" for label in task.labels}
    return [each for each in found if not marks.intersection(BOX.findall(each.text))] or found


@dataclass(frozen=True)
class Relevance:
    sentences: list[Sentence]
    scores: np.ndarray

    def best(self, words: int) -> list[Sentence]:
        """The most relevant, until they hold so many words, in the passage's order."""
        ranked = np.argsort(-self.scores, kind="stable")
        lengths = [max(len(self.sentences[at].text.split()), len(self.sentences[at].text) // 10) for at in ranked]
        return [self.sentences[at] for at in sorted(ranked[: np.searchsorted(np.cumsum(lengths), words) + 1])]

    def excerpt(self, words: int) -> str:
        return " ".join(sentence.text for sentence in self.best(words))

    def evidence(self) -> list[Span]:
        return leading(self.sentences, self.scores)


def _with_neighbours(sentences: list[Sentence], scores: np.ndarray) -> Relevance:
    row = np.pad(scores, 1)
    return Relevance(sentences, scores + NEIGHBOURS_SHARE * (row[:-2] + row[2:]))


class Finder:
    def __init__(self, model: str) -> None:
        self.encoder = Encoder(EncoderParameters(model=model))
        halved(self.encoder.model)
        self._documents = lru_cache(maxsize=64)(lambda texts: self.encoder.embed(texts, "document")[0])

    def cosines(self, queries: Sequence[str], documents: Sequence[str]) -> np.ndarray:
        return np.asarray(self.encoder.embed(queries, "query")[0] @ self._documents(tuple(documents)).T)

    def matches(self, sentences: Sequence[Sentence], queries: Sequence[str]) -> np.ndarray:
        """Query × sentence, by meaning and by words."""
        by_words = np.array([word_matches(sentences, query) for query in queries])
        return np.asarray(standardised(self.cosines(queries, [s.text for s in sentences])) + standardised(by_words))

    def relevance(self, task: Problem, stems: Sequence[Stem]) -> list[Relevance]:
        sentences = sentences_of(task)
        pairs = [(stem.text.replace(GAP, ""), stem.whole.replace(GAP, "")) for stem in stems]
        queries = list(dict.fromkeys(query for pair in pairs for query in pair))
        found = dict(zip(queries, self.matches(sentences, queries), strict=True))
        return [_with_neighbours(sentences, found[alone] + found[with_lead]) for alone, with_lead in pairs]

    def for_options(self, task: Problem, choice: Choice) -> tuple[Relevance, list[Relevance]]:
        """What bears on the choice among them all, and on each one."""
        sentences, stem = sentences_of(task), Stem(choice.stem.whole)
        rows = self.matches(sentences, [stem.text.replace(GAP, ""), *map(stem.filled, choice.options), *choice.options])
        asked, (filled, alone) = rows[0], np.split(rows[1:], 2)
        together = _with_neighbours(sentences, filled.mean(axis=0) + (asked + alone.max(axis=0)) / 2)
        return together, [_with_neighbours(sentences, row) for row in filled + alone / 2 + asked / 3]


@lru_cache(maxsize=2)
def _loaded(model: str, revision: str) -> Finder:
    return Finder(model)


def finder(model: str) -> Finder:
    hub.fetch(model)
    return _loaded(model, hub.revision(model))
