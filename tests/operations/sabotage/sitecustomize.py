"""On a worker's PYTHONPATH, this lets a test watch the `random` solver, hold it in mid-slice, or make it deadly."""

import os
import signal
import sys
import time
from pathlib import Path

if "worker" in sys.orig_argv:
    from solvers import heartbeat
    from solvers.chance import Chance

    score, folder = Chance.score, Path(os.environ["SABOTAGE_DIR"])

    def sabotaged_score(self, problems):
        if str(self.seed) == os.environ["DEADLY_SEED"]:
            os.kill(os.getpid(), signal.SIGKILL)
        if self.seed:
            with (folder / "calls").open("a") as log:
                print(os.getpid(), file=log)
            time.sleep(0.4)  # so that a job takes several slices
            while (folder / f"hold-seed-{self.seed}").exists():
                (folder / f"held-{os.getpid()}").touch()
                time.sleep(0.1)
                if (folder / "beating").exists():
                    heartbeat.beat()
        return score(self, problems)

    Chance.score = sabotaged_score
