"""Words and sentences."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import sentencex

from solvers.scores import Span
from solvers.sharing import shared

WORD = re.compile(r"[^\W\d_]+(?:'t\b)?|\d+")


class Sentence(NamedTuple):
    part: int  # paragraph or turn number, from 1
    start: int
    end: int
    text: str

    def span(self, weight: float = 1.0) -> Span:
        return self.part, self.start, self.end, weight


def words(text: str) -> list[str]:
    return WORD.findall(text.replace("’", "'"))


def lower_words(text: str) -> list[str]:
    return words(text.lower())


@shared
def sentences(part: int, text: str) -> tuple[Sentence, ...]:
    """The sentences that hold a word; a text with none is one sentence."""
    found, position = [], 0
    for piece in map(str.strip, sentencex.segment("en", text)):
        start = text.find(piece, position)
        if start >= 0 and WORD.search(piece):
            position = start + len(piece)
            found.append(Sentence(part, start, position, piece))
    return tuple(found) or (Sentence(part, 0, len(text), text),)


def passage_sentences(parts: Iterable[tuple[int, str]]) -> list[Sentence]:
    return [sentence for part, text in parts for sentence in sentences(part, text)]
