"""A sentence encoder: cosines between headings and paragraphs, or between options and sentences."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
from sentence_transformers import SentenceTransformer

from solvers import heartbeat
from solvers.parameters import EncoderParameters
from solvers.pretrained import windows
from solvers.pretrained.loading import device_name, loading
from solvers.probability import centred, probabilities
from solvers.problems import Problem
from solvers.questions import GAP, asks_for_headings, headings_of, items
from solvers.scores import Scores, Span
from solvers.sentence_search import supporting_sentences
from solvers.text import passage_sentences
from solvers.vectors.table import unit

# From cosines to logits. Fitted for the default model by benchmarks/fit_weights.py.
TITLE_SCALE, QUESTION_SCALE = 22.5, 5.7
# E5's model cards ask for these, but its files do not name them.
E5_PROMPTS = {"query": "query: ", "document": "passage: "}

Role = Literal["query", "document"]


class Encoder:
    def __init__(self, parameters: EncoderParameters) -> None:
        self.context, self.device = parameters.context, device_name()
        with loading(parameters.model) as folder:
            self.model = SentenceTransformer(str(folder), device=self.device, trust_remote_code=False)
        known = E5_PROMPTS if re.search(r"\be5-(small|base|large)", parameters.model) else {}
        self.prompts = {role: self.model.prompts.get(role) or known.get(role, "") for role in get_args(Role)}

    def score(self, problems: Sequence[Problem]) -> list[Scores]:
        return [self._titles(each) if asks_for_headings(each) else self._questions(each) for each in problems]

    def embed(self, texts: Sequence[str], role: Role) -> tuple[np.ndarray, list[int]]:
        """Unit vectors, and the number of parts in which each text was read."""
        heartbeat.beat()
        prompt, limit = self.prompts[role], self.model.max_seq_length or 512
        parts = [
            windows.windows(text, lambda part: len(self.model.tokenizer.encode(prompt + part)) <= limit)
            for text in texts
        ]
        counts = [len(each) for each in parts]
        flat = [part for each in parts for part in each]
        batch = 2 if max(map(len, flat)) > 400 else 16
        vectors = self.model.encode(flat, prompt=prompt or None, batch_size=batch, show_progress_bar=False)
        return unit(np.add.reduceat(unit(vectors.astype(np.float64)), np.cumsum([0, *counts[:-1]]))), counts

    def _titles(self, problem: Problem) -> Scores:
        paragraphs, counts = self.embed(headings_of(problem).texts, "document")
        matrix = centred(paragraphs @ self.embed(problem.options_of(0), "query")[0].T).round(5).tolist()
        notes = {blank: windows.note(count) for blank, count in enumerate(counts) if count > 1}
        evidence = supporting_sentences(problem)
        return Scores(matrix, probabilities(problem, matrix, TITLE_SCALE), evidence, notes=notes)

    def _questions(self, problem: Problem) -> Scores:
        asked = items(problem, self.context)
        sentences = passage_sentences(
            sorted({*enumerate(problem.parts, 1), *(part for item in asked for part in item.parts)})
        )
        vectors, counts = self.embed([sentence.text for sentence in sentences], "document")
        matrix, closest, notes = [], [], {}
        for blank, item in enumerate(asked):
            rows = [
                row
                for row, sentence in enumerate(sentences)
                if sentence.text in dict(item.parts).get(sentence.part, "")
            ]
            stem = item.question if GAP in item.question else f"{item.question} {GAP}"
            cosines = vectors[rows] @ self.embed([stem.replace(GAP, option) for option in item.options], "query")[0].T
            matrix.append(cosines.max(axis=0).round(5).tolist())
            closest.append([sentences[rows[index]] for index in cosines.argmax(axis=0)])
            if (most := max(counts[row] for row in rows)) > 1:
                notes[blank] = windows.note(most)

        def evidence(blank: int, option: int) -> list[Span]:
            return [closest[blank][option].span()]

        return Scores(matrix, probabilities(problem, matrix, QUESTION_SCALE), evidence, notes=notes)
