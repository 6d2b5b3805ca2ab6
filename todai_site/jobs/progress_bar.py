"""Following jobs from the command line."""

import time
from collections.abc import Callable
from contextlib import ExitStack

from django.db import connection
from tqdm import tqdm

from todai_site.jobs.models import BATCH, Worker
from todai_site.jobs.supervisor import child_worker
from todai_site.jobs.worker import DATABASE_ERRORS

POLL_SECONDS = 0.1
PATIENCE_SECONDS = 60  # with a database that is away


def follow(description: str, look: Callable[[], float | None]) -> None:
    """Show `look`'s fraction until it gives None. Where no worker is alive, run one meanwhile."""
    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    # By default tqdm waits for a step as large as its last, and resumed work begins with a leap.
    with ExitStack() as stack, tqdm(total=1.0, desc=description, bar_format=shape, mininterval=1, miniters=0) as bar:
        own_worker, heard = False, time.monotonic()
        while True:
            try:
                fraction = look()
                if not own_worker and fraction is not None and not Worker.objects.serving(BATCH).exists():
                    stack.enter_context(child_worker())
                    own_worker = True
            except DATABASE_ERRORS:
                if time.monotonic() - heard > PATIENCE_SECONDS:
                    raise
                connection.close()
            else:
                heard = time.monotonic()
                bar.update((1.0 if fraction is None else min(fraction, 1.0)) - bar.n)
                if fraction is None:
                    return
            time.sleep(POLL_SECONDS if bar.format_dict["elapsed"] < 10 else 1)
