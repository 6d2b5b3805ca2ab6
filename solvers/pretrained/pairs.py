"""A classifier that reads two texts together, such as a premise and a claim, or a query and a paragraph."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
import transformers

from solvers import heartbeat
from solvers.pretrained import hub
from solvers.pretrained.half import half_device, halved
from solvers.pretrained.loading import loading
from solvers.scores import SolverError

LONGEST, TOGETHER = 512, 5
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

    def logits(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """Pair × label."""
        return np.vstack([self._batch(pairs[at : at + TOGETHER]) for at in range(0, len(pairs), TOGETHER)])

    @torch.inference_mode()
    def _batch(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        heartbeat.beat()
        tokens = self.tokenizer(list(pairs), return_tensors="pt", padding=True, truncation=True, max_length=LONGEST)
        return np.asarray(self.model(**tokens.to(self.model.device)).logits.cpu(), dtype=np.float64)


class InferenceClassifier(PairClassifier):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        if sorted(self.labels) != sorted(VERDICTS):
            raise SolverError(f"The model “{name}” does not have the labels {', '.join(VERDICTS)}.")

    def verdicts(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """For each premise and claim, the logits of true, false and not given."""
        return self.logits(pairs)[:, list(map(self.labels.index, VERDICTS))]


@lru_cache(maxsize=1)
def _loaded(name: str, revision: str) -> InferenceClassifier:
    return InferenceClassifier(name)


def inference_classifier(name: str) -> InferenceClassifier:
    hub.fetch(name)
    return _loaded(name, hub.revision(name))
