"""A parameter may be a path on the server, whose folders are not for visitors to see."""

import hashlib
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any


def _is_path(value: Any) -> bool:
    return isinstance(value, str) and PurePath(value).is_absolute()


def without_folders(value: Any) -> Any:
    """A path becomes its last part, with a hash that tells apart two of one name."""
    if isinstance(value, dict):
        return {name: without_folders(each) for name, each in value.items()}
    if isinstance(value, list):
        return [without_folders(each) for each in value]
    return f"{PurePath(value).name}@{hashlib.sha256(value.encode()).hexdigest()[:6]}" if _is_path(value) else value


def _paths(parameters: dict[str, Any]) -> Iterator[str]:
    yield from filter(_is_path, parameters.values())
    for member in parameters.get("members", []):
        yield from _paths(member["parameters"])


def text_without_folders(text: str, parameters: dict[str, Any]) -> str:
    """For a name or a revision, which quotes these parameters."""
    for path in sorted(_paths(parameters), key=len, reverse=True):
        text = text.replace(path, without_folders(path))
    return text
