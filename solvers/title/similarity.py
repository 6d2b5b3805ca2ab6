"""The title paper's method: the cosine between IDF-weighted sums of word vectors."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import softmax

from solvers.parameters import Part, SimilarityParameters
from solvers.problems import TitleProblem
from solvers.scores import Scores, Span
from solvers.sharing import shared
from solvers.text import sentences, words
from solvers.vectors.table import Idf, Vector, Vectors, load_idf, load_vectors, unit

# Turns cosines into probabilities; fitted for the preset on the tuning split of the headings.
TEMPERATURE = 0.3


def without_shared_words(headings: list[list[str]]) -> list[list[str]]:
    """Drop the words found in two or more headings. A heading that would be left empty keeps its words."""
    counts = Counter(word for heading in headings for word in {word.lower() for word in heading})
    return [[word for word in heading if counts[word.lower()] == 1] or heading for heading in headings]


def sentences_in(part: Part, count: int) -> list[int]:
    ends = {"first": [0], "last": [count - 1], "first-and-last": sorted({0, count - 1})}
    return ends.get(part, list(range(count)))


@shared
def sentence_sums(problem: TitleProblem, vectors: Vectors, idf: Idf | None) -> list[Vector]:
    """For each blank, sentence × dimension."""
    paragraphs = [sentences(blank.paragraph, problem.paragraphs[blank.paragraph - 1]) for blank in problem.blanks]
    return [np.array([vectors.sum(words(sentence.text), idf) for sentence in paragraph]) for paragraph in paragraphs]


@shared
def heading_vectors(options: tuple[str, ...], vectors: Vectors, idf: Idf | None, remove_shared: bool) -> Vector:
    headings = [words(option) for option in options]
    if remove_shared:
        headings = without_shared_words(headings)
    return unit(np.array([vectors.sum(heading, idf) for heading in headings]))


@shared
def compare(problem: TitleProblem, vectors: Vectors, idf: Idf | None, remove_shared: bool, part: Part) -> Scores:
    headings = heading_vectors(problem.options, vectors, idf, remove_shared)
    sums = sentence_sums(problem, vectors, idf)
    used = [paragraph[sentences_in(part, len(paragraph))] for paragraph in sums]
    cosines = [unit(paragraph) @ headings.T for paragraph in used]  # for each blank, sentence × heading
    if part == "closest":
        matrix = np.array([paragraph.max(axis=0) for paragraph in cosines])
    else:
        matrix = unit(np.array([paragraph.sum(axis=0) for paragraph in used])) @ headings.T

    @cache
    def evidence(blank: int, option: int) -> list[Span]:
        """Of the sentences that were compared, the one closest to the heading."""
        number = problem.blanks[blank].paragraph
        paragraph = sentences(number, problem.paragraphs[number - 1])
        closest = paragraph[sentences_in(part, len(paragraph))[cosines[blank][:, option].argmax()]]
        return [(number, closest.start, closest.end, 1.0)]

    return Scores(matrix.round(6).tolist(), softmax(matrix / TEMPERATURE, axis=1).round(4).tolist(), evidence)


class Similarity:
    device = "cpu"

    def __init__(self, parameters: SimilarityParameters) -> None:
        self.parameters = parameters
        self.vectors = load_vectors(parameters.vectors)
        self.idf = load_idf(parameters.idf_model) if parameters.idf else None

    def score(self, problems: Sequence[TitleProblem]) -> list[Scores]:
        remove_shared = self.parameters.shared_words == "removed"
        return [compare(problem, self.vectors, self.idf, remove_shared, self.parameters.part) for problem in problems]
