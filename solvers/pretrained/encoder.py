"""A sentence encoder: cosines between headings and paragraphs, or between options and sentences."""

from collections.abc import Sequence

import numpy as np
from sentence_transformers import SentenceTransformer

from solvers.parameters import EncoderParameters
from solvers.pretrained import windows
from solvers.pretrained.loading import device_name, loading
from solvers.probability import centred, probabilities
from solvers.problems import Problem, QuestionProblem, TitleProblem
from solvers.questions import GAP, items
from solvers.scores import Scores, Span
from solvers.support import supporting_sentences
from solvers.text import passage_sentences
from solvers.vectors.table import unit

# From cosines to logits. These are not fitted; benchmarks/fit_weights.py would give the factors.
TITLE_SCALE, QUESTION_SCALE = 15.0, 5.0


class Encoder:
    def __init__(self, parameters: EncoderParameters) -> None:
        self.context, self.device = parameters.context, device_name()
        with loading(parameters.model) as folder:
            self.model = SentenceTransformer(str(folder), device=self.device, trust_remote_code=False)

    def score(self, problems: Sequence[Problem]) -> list[Scores]:
        return [self._titles(each) if isinstance(each, TitleProblem) else self._questions(each) for each in problems]

    def _fits(self, text: str) -> bool:
        return len(self.model.tokenizer.encode(text)) <= (self.model.max_seq_length or 512)

    def _embed(self, texts: Sequence[str]) -> tuple[np.ndarray, list[int]]:
        """Unit vectors, and the number of parts in which each text was read."""
        parts = [windows.windows(text, self._fits) for text in texts]
        counts = [len(each) for each in parts]
        flat = [part for each in parts for part in each]
        vectors = self.model.encode(flat, batch_size=4 if max(map(len, flat)) > 400 else 16, show_progress_bar=False)
        return unit(np.add.reduceat(unit(vectors.astype(np.float64)), np.cumsum([0, *counts[:-1]]))), counts

    def _titles(self, problem: TitleProblem) -> Scores:
        paragraphs, counts = self._embed([problem.paragraphs[blank.paragraph - 1] for blank in problem.blanks])
        matrix = centred(paragraphs @ self._embed(problem.options)[0].T).round(5).tolist()
        notes = {blank: windows.note(count) for blank, count in enumerate(counts) if count > 1}
        evidence = supporting_sentences(problem)
        return Scores(matrix, probabilities(problem, matrix, TITLE_SCALE), evidence, notes=notes)

    def _questions(self, problem: QuestionProblem) -> Scores:
        sentences = passage_sentences(enumerate(problem.parts, start=1))
        vectors, counts = self._embed([sentence.text for sentence in sentences])
        matrix, closest, notes = [], [], {}
        for blank, item in enumerate(items(problem, self.context)):
            rows = [row for row, sentence in enumerate(sentences) if sentence.part in dict(item.parts)]
            stem = item.question if GAP in item.question else f"{item.question} {GAP}"
            cosines = vectors[rows] @ self._embed([stem.replace(GAP, option) for option in item.options])[0].T
            matrix.append(cosines.max(axis=0).round(5).tolist())
            closest.append([sentences[rows[index]] for index in cosines.argmax(axis=0)])
            if (most := max(counts[row] for row in rows)) > 1:
                notes[blank] = windows.note(most)

        def evidence(blank: int, option: int) -> list[Span]:
            return [closest[blank][option].span()]

        return Scores(matrix, probabilities(problem, matrix, QUESTION_SCALE), evidence, notes=notes)
