"""How a reader is shaped and trained. The web process imports this, so it imports no torch."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, ValidationError

from solvers.parameters import SHIPPED_VECTORS
from solvers.problems import Frozen
from solvers.scores import SolverError

Architecture = Literal["gar", "sar"]
RecipeName = Literal["quick", "paper"]


class Recipe(Frozen):
    """The defaults are the `quick` recipe."""

    architecture: Architecture
    layers: int = Field(default=1, ge=1, le=3)
    units: int = Field(default=64, ge=2, le=512)  # in each direction
    use_question: bool = True  # off: the last attention is uniform
    vectors: str = SHIPPED_VECTORS
    vocabulary: int = Field(default=30_000, ge=10)
    optimizer: Literal["adam", "sgd"] = "adam"  # Adam's rate warms up, then falls to zero; SGD's is constant
    rate: float = Field(default=0.006, gt=0, le=10)
    embedding_pace: float = Field(default=0.2, ge=0, le=1)  # their share of the rate: at 1 they memorise the data
    dropout: float = Field(default=0.15, ge=0, lt=1)
    matching_start: bool = True
    batch: int = Field(default=96, ge=1)  # questions
    epochs: int = Field(default=4, ge=1, le=1000)
    seed: int = Field(default=1013, ge=0, lt=2**31)


PAPER = {
    "units": 128,
    "vocabulary": 50_000,
    "optimizer": "sgd",
    "rate": 0.1,
    "embedding_pace": 1,
    "dropout": 0.5,
    "matching_start": False,
    "batch": 32,
}


def recipe(name: RecipeName, architecture: Architecture, changes: Mapping[str, Any] | None = None) -> Recipe:
    values = {**(PAPER if name == "paper" else {}), **(changes or {}), "architecture": architecture}
    try:
        made = Recipe.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise SolverError(f"The recipe's “{first['loc'][0]}”: {first['msg']}.") from None
    if name == "paper" and "epochs" not in values:
        return made.model_copy(update={"epochs": 50 if (made.layers, made.units) == (2, 256) else 100})
    return made
