"""Work that the cells of a sweep share, such as splitting and embedding the same paragraphs."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
_caches: list[Any] = []


def shared(function: F) -> F:
    cached = lru_cache(maxsize=4096)(function)  # more than one step of a run needs
    _caches.append(cached)
    return cast(F, cached)


def forget_shared_work() -> None:
    """So that a new job's time is that of its own work."""
    for cache in _caches:
        cache.cache_clear()
