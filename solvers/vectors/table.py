"""Looking up word vectors and IDF weights."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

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

    def sum(self, words: Iterable[str], idf: Idf | None = None) -> Vector:
        """Unknown words are left out, so a text of none but those is the zero vector."""
        known = [(row, idf[word] if idf else 1.0) for word in words if (row := self.row(word)) is not None]
        weights = np.array([weight for _, weight in known], dtype=np.float64)
        return np.asarray(weights @ self.matrix[[row for row, _ in known]])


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
