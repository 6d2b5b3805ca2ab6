"""What workers can do. Each package registers its own kinds of job and its chores, as its app becomes ready."""

from collections.abc import Callable
from dataclasses import dataclass

from todai_site.jobs.models import Job


def _nothing(*anything: object) -> None:
    pass


@dataclass(frozen=True)
class Kind:
    # The function that does one slice and ends it with `queue.end_slice`. A dotted path, since it may import torch.
    do_slice: str
    # In the transaction that changes the job's row, and before it: takes the locks that must come first.
    lock: Callable[[Job], object] = _nothing
    on_failed: Callable[[Job, str], None] = _nothing  # in that same transaction, with the cause
    on_done: Callable[[], None] = _nothing  # once the last slice is committed
    pruned: bool = False  # whether a finished job is deleted after a day, since its row then says nothing


KINDS: dict[str, Kind] = {}
CHORES: dict[Callable[[], object], float] = {}  # with the seconds between two turns
RUSHES: list[Callable[[], bool]] = []  # while one is true, the machine is needed, and only learners' jobs are done
