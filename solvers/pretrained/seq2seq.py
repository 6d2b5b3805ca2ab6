"""A sequence-to-sequence model reads lettered options, and one decoder step scores the letters."""

import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax

from solvers.parameters import Seq2SeqParameters
from solvers.pretrained import hub, runtimes, windows
from solvers.pretrained.prompts import Prompt, prompts
from solvers.probability import centred, probabilities
from solvers.problems import Problem, TitleProblem
from solvers.scores import Scores
from solvers.support import supporting_sentences


@dataclass(frozen=True)
class Asked:
    prompt: Prompt
    windows: list[list[int]]  # as tokens; none where the prompt cannot be put to the model


class Seq2Seq:
    def __init__(self, parameters: Seq2SeqParameters) -> None:
        self.parameters = parameters
        loaded = runtimes.load(parameters.model, hub.revision(parameters.model), parameters.precision)
        self.runtime, self.tokenizer, self.limit = loaded
        self.device = self.runtime.device
        spelt = {letter: self.tokenizer.encode(letter, add_special_tokens=False) for letter in string.ascii_uppercase}
        self.letter_tokens = {letter: tokens[0] for letter, tokens in spelt.items() if len(tokens) == 1}
        self.letters = list(self.letter_tokens)

    def _tokens(self, prompt: Prompt) -> list[int]:
        return list(self.tokenizer.encode(prompt.text(self.letters)))

    def _ask(self, prompt: Prompt) -> Asked:
        if len(prompt.options) > len(self.letters):
            return Asked(prompt, [])
        if len(tokens := self._tokens(prompt)) <= self.limit:
            return Asked(prompt, [tokens])
        if len(self._tokens(prompt.about(""))) > self.limit * 3 // 4:
            return Asked(prompt, [])
        parts = windows.windows(prompt.passage, lambda part: len(self._tokens(prompt.about(part))) <= self.limit)
        return Asked(prompt, [self._tokens(prompt.about(part)) for part in parts])

    def score(self, problems: Sequence[Problem]) -> list[Scores]:
        context, views = self.parameters.context, self.parameters.title_views
        asked = [[self._ask(prompt) for prompt in prompts(problem, context, views)] for problem in problems]
        everything = [tokens for each in asked for one in each for tokens in one.windows]
        logits = iter(self.runtime.logits(everything, list(self.letter_tokens.values())) if everything else [])
        return [self._scores(problem, each, logits) for problem, each in zip(problems, asked, strict=True)]

    def _scores(self, problem: Problem, asked: list[Asked], logits: Iterator[np.ndarray]) -> Scores:
        views: dict[int, list[list[float]]] = defaultdict(list)
        inputs: dict[int, list[str]] = defaultdict(list)
        notes = {}
        for one in asked:
            blank, count = one.prompt.blank, len(one.prompt.options)
            if not one.windows:
                notes[blank] = "The question and its options are more than the model takes."
                continue
            rows = [log_softmax(next(logits)[:count].astype(np.float64)) for _ in one.windows]
            # The part that holds the answer is taken to be the one that the model is surest of.
            views[blank].append(one.prompt.in_problem_order(max(rows, key=max).tolist()))
            inputs[blank].append(one.prompt.text(self.letters))
            if len(rows) > 1:
                notes[blank] = windows.note(len(rows))

        means = [
            np.mean(views[blank], axis=0) if views[blank] else np.array([]) for blank in range(len(problem.labels))
        ]
        if isinstance(problem, TitleProblem) and all(map(len, means)):
            means = list(centred(np.array(means)))
        matrix = [row.round(4).tolist() for row in means]
        evidence = supporting_sentences(problem)
        joined = {blank: "\n\n".join(texts) for blank, texts in inputs.items()}
        return Scores(matrix, probabilities(problem, matrix), evidence, inputs=joined, notes=notes)
