"""Looking up word vectors and IDF weights."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from solvers import store
from solvers.vectors.sources import describe

Vector = NDArray[np.float64]


class Idf:
    def __init__(self, folder: Path) -> None:
        weights = load_file(folder / "idf.safetensors")["idf"]
        self.weights: dict[str, float] = dict(zip(store.read_words(folder), weights.tolist(), strict=True))
        self.rarest = float(weights.max())

    def __getitem__(self, word: str) -> float:
        return self.weights.get(word.lower(), self.rarest)


class Vectors:
    def __init__(self, folder: Path) -> None:
        self.matrix = np.load(folder / "vectors.npy", mmap_mode="r")
        self.rows = {word: row for row, word in enumerate(store.read_words(folder))}

    def row(self, word: str) -> int | None:
        # GoogleNews tells "Apple" from "apple"; most other tables hold lower case alone.
        return self.rows.get(word, self.rows.get(word.lower()))

    def look_up(self, words: Iterable[str]) -> "Known":
        found = [(word, row) for word in words if (row := self.row(word)) is not None]
        return Known([word for word, _ in found], self.matrix[[row for _, row in found]])

    def sum(self, words: Iterable[str], idf: Idf | None = None) -> Vector:
        return self.look_up(words).sum(idf)


class Known(NamedTuple):
    """A text's words that have vectors. A text with none sums to the zero vector."""

    words: list[str]
    vectors: np.ndarray

    def sum(self, idf: Idf | None) -> Vector:
        weights = np.array([idf[word] for word in self.words]) if idf else np.ones(len(self.words))
        return np.asarray(weights @ self.vectors)


def unit(vectors: Vector) -> Vector:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-12))


def load_vectors(source: str) -> Vectors:
    folder = store.locate(source)
    if folder is None:
        folder = store.data_dir() / "converted" / describe(source)[0]
        if not folder.exists():
            from solvers.vectors.external import convert  # gensim takes a second to import

            convert(source, folder)
    return _vectors(folder)


def load_idf(name: str) -> Idf:
    return _idf(store.find(name, "idf")[0])


_vectors = lru_cache(maxsize=2)(Vectors)
_idf = lru_cache(maxsize=2)(Idf)
