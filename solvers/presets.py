"""Configurations that have names, and grids of configurations."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, get_args

from solvers import store
from solvers.assignment import Method
from solvers.digests import digest_of
from solvers.parameters import Part
from solvers.registry import SOLVERS, Config, configure
from solvers.scores import SolverError

BASE, LARGE = "google/flan-t5-base", "google/flan-t5-large"
E5, MPNET = "intfloat/e5-small-v2", "sentence-transformers/all-mpnet-base-v2"
DECODER = "HuggingFaceTB/SmolLM2-1.7B"
_FINDER = {"finder": MPNET}  # champion's titles need it anyway
_LARGE = {"model": LARGE, **_FINDER}
_LARGE_TWICE = {**_LARGE, "views": 2}


def _sum_of(*terms: tuple[str, float, str, dict[str, Any]]) -> Config:
    members = [
        {"type": kind, "weight": weight, "solver": solver, "parameters": configure(solver, values).identity}
        for kinds, weight, solver, values in terms
        for kind in kinds.split()
    ]
    return configure("combination", {"members": members})


_MODERN_TITLES = (
    ("title", 1.09, "seq2seq", {"model": BASE, "title_views": 2}),
    ("title", 0.18, "likelihood", {"model": BASE}),
    ("title", 61, "encoder", {"model": E5}),
)
_CHAMPION_TITLES = (
    ("title", 1.49, "seq2seq", {"model": LARGE, "title_views": 2}),
    ("title", 0.56, "seq2seq", {"model": BASE, "title_views": 2}),
    ("title", 13.7, "encoder", {"model": MPNET}),
)
PRESETS = {
    **{name: configure(name) for name in ("random", "title-similarity", "title-svm", "w2v", "sar", "gar", "encoder")},
    # The weights are rounded from benchmarks/fit_weights.py, on the tuning splits. They also calibrate the confidence.
    "modern": _sum_of(
        *_MODERN_TITLES,
        ("opinion", 0.81, "seq2seq", {"model": BASE}),
        ("reading", 0.75, "lettered", {}),
        ("gap", 0.55, "gap-likelihood", {}),
        ("truth", 0.84, "asked-verdict", {"towards_false": 1.0, "towards_not_given": 0.55}),
        ("truth", 0.5, "lettered", {}),
        ("unneeded", 0.2, "unneeded-sentence", {}),
        ("sound", 1.3, "odd-word", {}),
        ("order", 0.4, "word-order", {}),
        ("order", 0.85, "event-order", {}),
        ("match", 2.4, "closest-part", {}),
        ("match", 0.33, "ranked-part", {}),
        ("match", 1.2, "lettered", {}),
        ("several", 0.6, "lettered", {}),
        ("several", 0.6, "paraphrase", {}),
        ("words", 1, "passage-words", {}),
    ),
    "champion": _sum_of(
        *_CHAMPION_TITLES,
        ("opinion", 0.75, "seq2seq", {"model": LARGE, "question_views": 2}),
        ("reading", 0.78, "lettered", _LARGE_TWICE),
        ("reading", 0.16, "supported-option", _FINDER),
        ("gap", 0.55, "gap-likelihood", {"model": DECODER}),
        ("gap", 0.4, "lettered", _LARGE_TWICE),
        ("truth", 0.35, "asked-verdict", _LARGE),
        ("truth", 0.28, "inference", {**_FINDER, "towards_false": 2.9, "towards_not_given": -2.4}),
        ("truth", 0.5, "lettered", _LARGE_TWICE),
        ("unneeded", 0.2, "unneeded-sentence", {"model": DECODER}),
        ("sound", 1.3, "odd-word", {}),
        ("order", 0.35, "word-order", {"model": DECODER}),
        ("order", 0.9, "event-order", {**_LARGE, "trust": 0.7}),
        ("match", 1.6, "closest-part", {"model": MPNET}),
        ("match", 0.9, "ranked-part", {}),
        ("match", 1.3, "lettered", _LARGE_TWICE),
        ("several", 0.6, "lettered", _LARGE_TWICE),
        ("several", 0.42, "supported-option", _FINDER),
        ("several", 1.0, "paraphrase", {}),
        ("words", 1, "passage-words", {**_LARGE, "decoder": DECODER}),
    ),
}


def preset(name: str) -> Config:
    """A preset, or a solver with its defaults."""
    if name in PRESETS:
        return PRESETS[name]
    if name in SOLVERS:
        return configure(name)
    raise SolverError(f"There is no preset named “{name}”. The presets are {', '.join(PRESETS)}.")


def offered(solver: str, field: str) -> list[str]:
    """The installed models that a web form may offer for a parameter."""
    if field == "model" and solver in ("gar", "sar"):
        readers = {name: store.find(name, "reader")[1] for name in store.names("reader")}
        return [name for name, manifest in readers.items() if manifest.details["recipe"]["architecture"] == solver]
    kinds: dict[str, store.Kind] = {"vectors": "vectors", "idf_model": "idf", "classifiers": "attributes"}
    return store.names(kinds[field]) if field in kinds else []


def value_text(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, str) and "{question}" in value:
        return f"#{digest_of(value)[:6]}"  # a prompt's template is too long for a name
    return "+".join(map(str, value)) if isinstance(value, list) else str(value)


def label(config: Config) -> str:
    """A preset's name, or the solver with the parameters that differ from its defaults."""
    for name, other in PRESETS.items():
        if other == config:
            return name
    if config.members:
        solvers = " + ".join(dict.fromkeys(member.solver for member in config.members))
        return f"{solvers} ({config.digest[:6]})"
    changed = config.parameters.model_dump(mode="json", exclude_defaults=True)
    pairs = [f"{key}={value_text(value)}" for key, value in changed.items()]
    return f"{config.solver} ({', '.join(pairs)})" if pairs else config.solver


def grid(base: Config, axes: Mapping[str, Sequence[Any]]) -> list[Config]:
    return [base.changed(dict(zip(axes, cell, strict=True))) for cell in product(*axes.values())]


def paper_title(values: Mapping[str, Any] | None = None) -> list[Config]:
    """The title paper's 60 cells and its three classifier variants. `values` can name other vectors."""
    # Assignment varies fastest, since its three rules share one matrix.
    axes = {
        "idf": (True, False),
        "shared_words": ("removed", "kept"),
        "part": get_args(Part),
        "assignment": get_args(Method),
    }
    variants = {"attributes": ("history", "benefit", "history+benefit")}
    return grid(configure("title-similarity", values), axes) + grid(configure("title-svm", values), variants)
