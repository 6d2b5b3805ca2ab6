"""What the boards keep in the process's memory. Each load checks a stamp from the database, so nothing goes stale."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from threading import Lock
from typing import Any, TypeVar

from django.db.models.signals import post_save
from django.dispatch import receiver

from todai_site.exams.models import Collection

T = TypeVar("T")


class Slot:
    def __init__(self) -> None:
        self.lock = Lock()
        self.stamp: object = None
        self.value: Any = None

    def get(self, stamp: object, build: Callable[[], T]) -> T:
        """`build` may start from the old `value`."""
        with self.lock:
            if self.value is None or self.stamp != stamp:
                self.value, self.stamp = build(), stamp
            value: T = self.value
            return value


@lru_cache(maxsize=256)
def slot(*key: Hashable) -> Slot:
    return Slot()


@receiver(post_save, sender=Collection)
def forget_all(created: bool, **kwargs: Any) -> None:
    """A new collection can have the id and the revision of one that was rolled back."""
    if created:
        slot.cache_clear()
