"""Where word vectors come from: a trained model, one of gensim's downloads, or a word2vec or GloVe file."""

import hashlib
from pathlib import Path

from solvers import store
from solvers.scores import SolverError

DOWNLOADS = {"word2vec-google-news-300": "Google News"}


def describe(source: str) -> tuple[str, list[str]]:
    """The source's revision, and what it was trained on."""
    if store.locate(source):
        _, manifest = store.find(source, "vectors")
        return manifest.revision, manifest.trained_on
    if source in DOWNLOADS:
        return source, [DOWNLOADS[source]]
    path = Path(source)
    if not path.is_file():
        known = ", ".join([*store.names("vectors"), *DOWNLOADS])
        raise SolverError(f"The vectors “{source}” are neither a file nor one of: {known}.")
    stat = path.stat()
    return hashlib.sha256(f"{path.resolve()} {stat.st_size} {stat.st_mtime_ns}".encode()).hexdigest()[:12], [path.name]
