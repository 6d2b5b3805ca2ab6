"""A sweep that is under way when something goes wrong."""

from pathlib import Path

import psutil

from tests.operations import inside
from tests.processes import wait_for

DEADLY_SEED = 13


class Sweep:
    """Of `random` with some seeds, on problems enough for two jobs: so two calls of the solver for each seed."""

    def __init__(self, site, seeds=range(1, 11)):
        self.site, self.log = site, Path(site.env["CALL_LOG"])
        self.needed_calls = 2 * len(seeds)
        self.runs = site.call(inside.start_sweep, "many", 60, list(seeds))

    def calls(self):
        """The process id of each."""
        return [int(line.split()[1]) for line in self.log.read_text().splitlines()] if self.log.exists() else []

    def under_way(self, calls=4):
        wait_for(lambda: len(self.calls()) >= calls)
        assert len(self.calls()) < self.needed_calls, "the sweep ended before the fault"
        return self

    def worker(self):
        return psutil.Process(self.calls()[-1])

    def outcomes(self):
        return set(self.site.call(inside.outcomes, self.runs))


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
