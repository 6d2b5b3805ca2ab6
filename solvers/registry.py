"""The solvers by name, and configurations of them. Code is named by dotted path and imported when needed."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from solvers import parameters as schemas
from solvers.problems import PROBLEM_TYPES, ProblemType
from solvers.scores import SolverError

TITLES: tuple[ProblemType, ...] = ("title",)
QUESTIONS: tuple[ProblemType, ...] = ("opinion", "reading")


@dataclass(frozen=True)
class Spec:
    path: str
    schema: type[schemas.Parameters]
    types: tuple[ProblemType, ...]
    version: int = 1  # raise it when the same parameters would give other scores
    step: int = 128  # problems for one call: what it answers in a second or two


SOLVERS = {
    "random": Spec("solvers.chance:Chance", schemas.RandomParameters, PROBLEM_TYPES),
    "title-similarity": Spec("solvers.title.similarity:Similarity", schemas.SimilarityParameters, TITLES),
    "w2v": Spec("solvers.w2v:W2v", schemas.W2vParameters, QUESTIONS),
}


@dataclass(frozen=True)
class Config:
    """A solver with all its parameters."""

    solver: str
    parameters: schemas.Parameters

    @property
    def spec(self) -> Spec:
        return SOLVERS[self.solver]

    @property
    def values(self) -> dict[str, Any]:
        return self.parameters.model_dump(mode="json")

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.solver, self.values], sort_keys=True).encode()).hexdigest()[:32]

    def provenance(self) -> schemas.Source:
        """The solver's version with its models' revisions, and all that those were trained on."""
        sources = self.parameters.sources()
        revision = " ".join([f"v{self.spec.version}", *(source.revision for source in sources)])
        return schemas.Source(revision, sorted({name for source in sources for name in source.trained_on}))

    def changed(self, values: Mapping[str, Any]) -> "Config":
        return configure(self.solver, {**self.values, **values})


def configure(solver: str, values: Mapping[str, Any] | None = None) -> Config:
    if solver not in SOLVERS:
        raise SolverError(f"There is no solver named “{solver}”. The solvers are {', '.join(SOLVERS)}.")
    try:
        return Config(solver, SOLVERS[solver].schema.model_validate(values or {}))
    except ValidationError as error:
        first = error.errors()[0]
        known = ", ".join(SOLVERS[solver].schema.model_fields)
        cause = f"it has no such parameter, only {known}" if first["type"] == "extra_forbidden" else first["msg"]
        raise SolverError(f"{solver}, parameter {'.'.join(map(str, first['loc']))}: {cause}.") from None
