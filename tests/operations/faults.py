"""A sweep that is under way when something goes wrong."""

from pathlib import Path

import psutil

from tests.operations import inside
from tests.processes import wait_for

DEADLY_SEED = 13
SEEDS = [1, 2, 3, 4, 5, 6]
CALLS = 2 * len(SEEDS)  # there are problems enough for two jobs


class Sweep:
    """Of `random`. A worker that reaches the fifth seed stays there, in mid-slice, until the sweep is let go."""

    def __init__(self, site):
        self.site, self.folder = site, Path(site.env["SABOTAGE_DIR"])
        self.hold = self.folder / "hold-seed-5"
        self.hold.touch()
        self.runs = site.call(inside.start_sweep, "many", 50, SEEDS)

    def held(self, count=1):
        """Waits until so many workers are held, and returns one of them."""
        wait_for(lambda: len(list(self.folder.glob("held-*"))) >= count)
        return psutil.Process(int(next(self.folder.glob("held-*")).name.removeprefix("held-")))

    def let_go(self):
        self.hold.unlink(missing_ok=True)

    def calls(self):
        """The process id of each call of the solver."""
        return (self.folder / "calls").read_text().split()

    def outcomes(self):
        self.let_go()
        return set(self.site.call(inside.outcomes, self.runs))


def gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
