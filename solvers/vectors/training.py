"""Building word vectors and IDF weights from documents."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from safetensors.numpy import save_file
from sklearn.feature_extraction.text import TfidfVectorizer

from solvers import store
from solvers.scores import SolverError
from solvers.text import lower_words

MIN_COUNT = 5


def train_vectors(
    documents: Iterable[str], name: str, trained_on: list[str], size: int = 100, epochs: int = 5, words: int = 40_000
) -> None:
    """Skip-gram vectors, centred and normalised, of which the commonest `words` are kept in eight bits."""
    store.check_free(name)
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(scratch) / "corpus.txt"
        with corpus.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(lower_words(line)) + "\n" for text in documents for line in text.splitlines())
        model = Word2Vec(
            sg=1, vector_size=size, window=8, sample=1e-4, min_count=MIN_COUNT, workers=os.cpu_count() or 1
        )
        try:
            model.build_vocab(corpus_file=str(corpus))
            model.train(corpus_file=str(corpus), total_words=model.corpus_total_words, epochs=epochs)
        except RuntimeError as error:
            raise SolverError(f"The data is too small: no word occurs {MIN_COUNT} times.") from error

    matrix = model.wv.vectors[:words]
    matrix = matrix - matrix.mean(axis=0)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-9)
    details = {"size": size, "epochs": epochs, "words": len(matrix), "corpus_words": model.corpus_total_words}
    with store.new_model(name, store.Manifest(kind="vectors", trained_on=trained_on, details=details)) as folder:
        # One scale for the whole table: a cosine does not see it, so it need not be stored.
        np.save(folder / "vectors.npy", np.round(matrix * 127 / np.abs(matrix).max()).astype(np.int8))
        store.write_words(folder, model.wv.index_to_key[:words])


def train_idf(documents: Iterable[str], name: str, trained_on: list[str], words: int = 40_000) -> None:
    """log((1 + documents) / (1 + documents with the word)), so a word found everywhere weighs nothing."""
    store.check_free(name)
    vectorizer = TfidfVectorizer(analyzer=lower_words, max_features=words, dtype=np.float32)
    try:
        count = vectorizer.fit_transform(documents).shape[0]
    except ValueError as error:
        raise SolverError("The data holds no words.") from error
    details = {"documents": count, "words": len(vectorizer.idf_)}
    with store.new_model(name, store.Manifest(kind="idf", trained_on=trained_on, details=details)) as folder:
        save_file({"idf": (vectorizer.idf_ - 1).astype(np.float16)}, folder / "idf.safetensors")
        store.write_words(folder, vectorizer.get_feature_names_out().tolist())
