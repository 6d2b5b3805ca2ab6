"""Cores that each take their own prompts finish sooner than cores that share one."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch

from solvers.pretrained.loading import device_name

MAX_STREAMS = 4


@contextmanager
def streams(tasks: int) -> Iterator[Callable[..., Future[Any]]]:
    """Gives a `submit`. Tasks begin in order, so one may wait for an earlier one."""
    cores = torch.get_num_threads()
    count = min(cores, tasks, MAX_STREAMS) if device_name() == "cpu" else 1

    def take_share() -> None:
        torch.get_num_threads()  # a thread's first call into torch resets its count
        torch.set_num_threads(cores // count)

    try:
        with ThreadPoolExecutor(count, initializer=take_share) as pool:
            yield lambda task, *arguments: pool.submit(torch.inference_mode()(task), *arguments)
    finally:
        torch.set_num_threads(cores)  # which threads made later inherit
