"""Trained models travel between machines through Django's default storage."""

from contextlib import suppress

from django.core.files import File
from django.core.files.storage import default_storage

from solvers import store

FOLDER = "models"


def publish(name: str) -> None:
    # The manifest goes last: it says that the rest is there.
    for path in sorted((store.models_dir() / name).iterdir(), key=lambda path: path.name == store.MANIFEST):
        target = f"{FOLDER}/{name}/{path.name}"
        default_storage.delete(target)
        with path.open("rb") as file:
            default_storage.save(target, File(file))


def pull_missing() -> None:
    """Copy to this machine the models that others have published."""
    published: list[str] = []
    with suppress(FileNotFoundError):
        published = default_storage.listdir(FOLDER)[0]
    for name in (name for name in published if store.NAME.fullmatch(name) and not store.locate(name)):
        files = default_storage.listdir(f"{FOLDER}/{name}")[1]
        if store.MANIFEST in files:
            with store.staged(store.models_dir() / name) as folder:
                for file in files:
                    with default_storage.open(f"{FOLDER}/{name}/{file}") as source:
                        (folder / file).write_bytes(source.read())
