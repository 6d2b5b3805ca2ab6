import os
from pathlib import Path

import pytest

from tests.operations.faults import DEADLY_SEED
from tests.processes import ROOT, Site
from tests.services import Postgres, Redis, running
from tests.stack import Stack


@pytest.fixture
def sabotage(tmp_path):
    """Variables for a site whose workers can be sabotaged, and are soon taken for dead."""
    return {
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent / "sabotage"), str(ROOT)]),
        "DEADLY_SEED": str(DEADLY_SEED),
        "SABOTAGE_DIR": str(tmp_path),
        "TODAI_WORKER_TIMEOUT": "6",
    }


@pytest.fixture
def embedded(tmp_path, sabotage):
    with Site(tmp_path / "data", DATABASE_URL="", REDIS_URL="", **sabotage) as site:
        yield site


@pytest.fixture
def school(tmp_path, sabotage):
    """With servers of its own, which a test may stop."""
    with running(Postgres) as postgres, running(Redis) as redis, Stack(tmp_path, postgres, redis, **sabotage) as site:
        yield site
