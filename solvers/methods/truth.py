"""True, false or not given: a model judges the statement against the sentences closest to it."""

from abc import abstractmethod

import numpy as np
from scipy.special import log_softmax

from solvers.methods.excerpts import finder
from solvers.methods.forms import verdicts_of
from solvers.methods.method import TOO_LONG, Method
from solvers.methods.parameters import InferenceParameters, VerdictParameters
from solvers.methods.stems import stem_of
from solvers.pretrained.pairs import inference_classifier
from solvers.pretrained.writer import Writer
from solvers.probability import probabilities
from solvers.problems import Problem
from solvers.question_types import gettext_noop
from solvers.scores import OTHER_FORM, How, Scores, how

SENTENCES = (
    gettext_noop("It found the sentences closest to the statement, and judged that they support it."),
    gettext_noop("It found the sentences closest to the statement, and judged that they contradict it."),
    gettext_noop("It found the sentences closest to the statement, and judged that they do not settle it."),
)


class Judge(Method):
    words: int  # of the passage, for one statement

    def __init__(self, parameters: VerdictParameters) -> None:
        self.finder = finder(parameters.finder)
        self.leaning = np.array([0, parameters.towards_false, parameters.towards_not_given])

    @abstractmethod
    def verdict(self, excerpt: str, statement: str) -> np.ndarray | None:
        """The logits of true, false and not given. None if the texts are too long."""

    def score_task(self, task: Problem) -> Scores:
        stems = [stem_of(task, box) for box in task.boxes]
        found = self.finder.relevance(task, stems)
        meanings = [verdicts_of(task.options_of(blank)) for blank in range(len(stems))]
        matrix, notes = [], {}
        for blank, (stem, relevance, meaning) in enumerate(zip(stems, found, meanings, strict=True)):
            logits = self.verdict(relevance.excerpt(self.words), stem.text) if meaning else None
            matrix.append([] if logits is None else log_softmax(logits + self.leaning)[meaning].round(3).tolist())
            if logits is None:
                notes[blank] = TOO_LONG if meaning else OTHER_FORM

        def said(blank: int, option: int) -> How:
            return how(SENTENCES[meanings[blank][option]])

        return Scores(matrix, probabilities(task, matrix), lambda at, _: found[at].evidence(), notes=notes, how=said)


class AskedVerdict(Judge):
    """An instruction-tuned model, asked in the words in which Flan learnt inference."""

    words = 150

    def __init__(self, parameters: VerdictParameters) -> None:
        super().__init__(parameters)
        self.writer = Writer(parameters.model)
        self.device = self.writer.device

    def verdict(self, excerpt: str, statement: str) -> np.ndarray | None:
        source = self.writer.read(
            f'{excerpt}\n\nBased on the paragraph above can we conclude that "{statement}"?\n\n'
            "OPTIONS:\n- Yes\n- It's impossible to say\n- No"
        )
        return None if source is None else self.writer.openings(source, ["Yes", "No", "It's impossible to say"])


class ClassifiedVerdict(Judge):
    """A classifier that was trained for natural-language inference."""

    words = 110

    def __init__(self, parameters: InferenceParameters) -> None:
        super().__init__(parameters)
        self.classifier = inference_classifier(parameters.model)
        self.device = self.classifier.device

    def verdict(self, excerpt: str, statement: str) -> np.ndarray | None:
        takes = self.classifier.takes(excerpt, statement)
        return self.classifier.verdicts([(excerpt, statement)])[0] if takes else None
