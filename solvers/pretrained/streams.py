"""Cores that each take their own prompts finish sooner than cores that share one."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch

from solvers.pretrained.loading import device_name

ENOUGH_STREAMS = 4  # each has a prompt in memory


@contextmanager
def streams(tasks: int) -> Iterator[Callable[..., Future[Any]]]:
    """Gives a `submit`."""
    cores = torch.get_num_threads()
    share = max(cores // min(tasks, ENOUGH_STREAMS), 1) if device_name() == "cpu" else cores

    def take_share() -> None:
        torch.get_num_threads()  # a thread's first call into torch resets its count
        torch.set_num_threads(share)

    try:
        with ThreadPoolExecutor(cores // share, initializer=take_share) as pool:
            yield lambda task, *arguments: pool.submit(torch.inference_mode()(task), *arguments)
    finally:
        torch.set_num_threads(cores)  # which threads made later inherit
