"""Configurations that have names, and grids of configurations."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, get_args

from solvers.assignment import Rule
from solvers.parameters import Part
from solvers.registry import SOLVERS, Config, configure
from solvers.scores import SolverError

PRESETS = {name: configure(name) for name in ("random", "title-similarity", "w2v")}


def preset(name: str) -> Config:
    """A preset, or a solver with its defaults."""
    if name in PRESETS:
        return PRESETS[name]
    if name in SOLVERS:
        return configure(name)
    raise SolverError(f"There is no preset named “{name}”. The presets are {', '.join(PRESETS)}.")


def label(config: Config) -> str:
    """A preset's name, or the solver with the parameters that differ from its defaults."""
    for name, other in PRESETS.items():
        if other == config:
            return name
    changed = config.parameters.model_dump(mode="json", exclude_defaults=True)
    shown = {True: "on", False: "off"}
    pairs = [f"{key}={shown[value] if isinstance(value, bool) else value}" for key, value in changed.items()]
    return f"{config.solver} ({', '.join(pairs)})" if pairs else config.solver


def grid(base: Config, axes: Mapping[str, Sequence[Any]]) -> list[Config]:
    return [base.changed(dict(zip(axes, cell, strict=True))) for cell in product(*axes.values())]


def paper_title(values: Mapping[str, Any] | None = None) -> list[Config]:
    """The title paper's grid. `values` sets what the grid leaves alone, such as the vectors."""
    # Assignment varies fastest, since its three rules share one matrix.
    axes = {
        "idf": (True, False),
        "shared_words": ("removed", "kept"),
        "part": get_args(Part),
        "assignment": get_args(Rule),
    }
    return grid(configure("title-similarity", values), axes)
