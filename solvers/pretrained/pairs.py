"""A classifier that reads two texts together, such as a premise and a claim, or a query and a paragraph."""

from functools import lru_cache

import numpy as np
import torch
import transformers

from solvers.pretrained import hub
from solvers.pretrained.half import half_device, halved
from solvers.pretrained.loading import loading
from solvers.scores import SolverError

LONGEST = 512
VERDICTS = ("entailment", "contradiction", "neutral")


class PairClassifier:
    def __init__(self, name: str) -> None:
        with loading(name) as folder:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            kind = transformers.AutoModelForSequenceClassification
            model = kind.from_pretrained(folder, dtype="auto", trust_remote_code=False)
        self.labels = [label.lower() for _, label in sorted(model.config.id2label.items())]
        self.model, self.device = halved(model), half_device()

    def takes(self, first: str, second: str) -> bool:
        return len(self.tokenizer(first, second).input_ids) <= LONGEST

    @torch.inference_mode()
    def logits(self, first: str, second: str) -> np.ndarray:
        tokens = self.tokenizer(first, second, return_tensors="pt", truncation=True, max_length=LONGEST)
        return np.asarray(self.model(**tokens.to(self.model.device)).logits[0].cpu(), dtype=np.float64)


class InferenceClassifier(PairClassifier):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        if sorted(self.labels) != sorted(VERDICTS):
            raise SolverError(f"The model “{name}” does not have the labels {', '.join(VERDICTS)}.")

    def verdict(self, premise: str, claim: str) -> np.ndarray:
        """The logits of true, false and not given."""
        return self.logits(premise, claim)[list(map(self.labels.index, VERDICTS))]


@lru_cache(maxsize=1)
def _loaded(name: str, revision: str) -> InferenceClassifier:
    return InferenceClassifier(name)


def inference_classifier(name: str) -> InferenceClassifier:
    hub.fetch(name)
    return _loaded(name, hub.revision(name))
