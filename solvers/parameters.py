"""Each solver's parameters. The web process imports this, so it imports no model library."""

from typing import Literal, NamedTuple

from pydantic import Field

from solvers import store
from solvers.assignment import Rule
from solvers.problems import Frozen
from solvers.questions import Context
from solvers.vectors import sources

Part = Literal["whole", "first", "last", "first-and-last", "closest"]
SHIPPED_VECTORS = "wikipedia-100"
SHIPPED_IDF = "wikipedia-idf"


class Source(NamedTuple):
    """A model that a configuration relies on."""

    revision: str
    trained_on: list[str]


def stored(name: str, kind: store.Kind) -> Source:
    _, manifest = store.find(name, kind)
    return Source(manifest.revision, manifest.trained_on)


class Parameters(Frozen):
    def sources(self) -> list[Source]:
        return []

    @property
    def rule(self) -> Rule:
        return "mean"


class RandomParameters(Parameters):
    seed: int = Field(default=0, ge=0)


class SimilarityParameters(Parameters):
    """The defaults are the title paper's best cell."""

    idf: bool = True
    part: Part = "closest"
    shared_words: Literal["removed", "kept"] = "removed"
    assignment: Rule = "mean"
    vectors: str = SHIPPED_VECTORS
    idf_model: str = SHIPPED_IDF

    def sources(self) -> list[Source]:
        return [Source(*sources.describe(self.vectors)), stored(self.idf_model, "idf")]

    @property
    def rule(self) -> Rule:
        return self.assignment


class W2vParameters(Parameters):
    context: Context = "since-blank"
    vectors: str = SHIPPED_VECTORS

    def sources(self) -> list[Source]:
        return [Source(*sources.describe(self.vectors))]
