"""Fetching and first loading pretrained models beside a worker's slices, so that no learner waits for a download."""

import threading
from dataclasses import dataclass, field

from solvers.answering import prepare
from solvers.registry import Config

WAIT_SECONDS = 0.5


@dataclass
class Preparation:
    config: Config
    fraction: float = 0.0
    error: Exception | None = None
    ended: threading.Event = field(default_factory=threading.Event)

    def run(self) -> None:
        try:
            prepare(self.config, self.note)
        except Exception as error:  # handed to the job that waits for it
            self.error = error
        self.ended.set()

    def note(self, done: int, total: int) -> None:
        self.fraction = min(done / max(total, 1), 1.0)


_under_way: dict[Config, Preparation] = {}


def under_way(config: Config) -> bool:
    return config in _under_way


def prepare_in_background(config: Config) -> float | None:
    """Begin or go on. Gives the share downloaded so far, or None once the configuration is ready."""
    if config not in _under_way:
        _under_way[config] = Preparation(config)
        threading.Thread(target=_under_way[config].run, daemon=True).start()
    preparation = _under_way[config]
    if not preparation.ended.wait(WAIT_SECONDS):
        return preparation.fraction
    del _under_way[config]
    if preparation.error:
        raise preparation.error
    return None
