"""On a worker's PYTHONPATH, this slows the `random` solver down so that a fault can meet a run halfway."""

import os
import signal
import sys
import time

if "worker" in sys.orig_argv:
    from solvers.chance import Chance

    score = Chance.score

    def slow_score(self, problems):
        if str(self.seed) == os.environ["DEADLY_SEED"]:
            os.kill(os.getpid(), signal.SIGKILL)
        if self.seed:
            with open(os.environ["CALL_LOG"], "a") as log:  # noqa: PTH123
                print(self.seed, os.getpid(), file=log)
            time.sleep(float(os.environ["CALL_SECONDS"]))
        return score(self, problems)

    Chance.score = slow_score
