"""The parameters of the methods for whole exams. The web process imports this, so it imports no model library."""

from pydantic import Field

from solvers.parameters import Parameters, Source
from solvers.pretrained import hub

SMALL_DECODER, BASE = "HuggingFaceTB/SmolLM2-135M", "google/flan-t5-base"
E5, RANKER = "intfloat/e5-small-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
CLASSIFIER = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"


class ModelParameters(Parameters):
    model: str  # a name on the Hugging Face hub, or a local folder

    def downloads(self) -> list[str]:
        return [self.model]

    def sources(self) -> list[Source]:
        return [Source(hub.revision(model), hub.trained_on(model)) for model in self.downloads()]


class DecoderParameters(ModelParameters):
    model: str = SMALL_DECODER


class ExcerptParameters(ModelParameters):
    model: str = BASE
    finder: str = E5  # the sentence encoder that picks what the model reads

    def downloads(self) -> list[str]:
        return [self.model, self.finder]


class SpanParameters(ExcerptParameters):
    decoder: str = SMALL_DECODER  # says whether the sentence reads well

    def downloads(self) -> list[str]:
        return [*super().downloads(), self.decoder]


class EventParameters(ExcerptParameters):
    ranker: str = RANKER  # helps to find the sentence that tells an event
    trust: float = Field(default=0.3, ge=0, le=10)  # in the model's word on a pair, against the order of telling

    def downloads(self) -> list[str]:
        return [*super().downloads(), self.ranker]


class VerdictParameters(ExcerptParameters):
    # Added to the logits, against a model's habit of agreeing.
    towards_false: float = Field(default=0, allow_inf_nan=False)
    towards_not_given: float = Field(default=0, allow_inf_nan=False)


class InferenceParameters(VerdictParameters):
    model: str = CLASSIFIER


class ClassifierParameters(ExcerptParameters):
    model: str = CLASSIFIER


class RankerParameters(ModelParameters):
    model: str = RANKER


class FinderParameters(ModelParameters):
    model: str = E5


class LetteredParameters(ExcerptParameters):
    views: int = Field(default=1, ge=1, le=4)  # each has its own order of the options
