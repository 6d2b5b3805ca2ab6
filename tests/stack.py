"""The services of docker-compose.yml as plain processes, on a real PostgreSQL and Redis."""

import shlex
import sys
from contextlib import contextmanager

import yaml

from tests.processes import MANAGE, ROOT, Site, new_database, wait_for

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
PROGRAMS = {"todai": MANAGE, "gunicorn": [sys.executable, "-m", "gunicorn"]}


class Stack(Site):
    def __init__(self, folder, postgres, redis, **variables):
        self.postgres, self.redis = postgres, redis
        servers = {"DATABASE_URL": new_database(postgres.url), "REDIS_URL": redis.url}
        super().__init__(folder, **servers, **variables)

    def service(self, name):
        command = SERVICES[name]["command"].replace("0.0.0.0:8000", f"127.0.0.1:{self.port}")
        program, *arguments = shlex.split(command)
        return self.spawn(*PROGRAMS[program], *arguments)

    @contextmanager
    def working(self, *workers):
        """With no web server and no samples."""
        with self:
            self.run("migrate")
            for name in workers:
                self.service(name)
            yield self

    @contextmanager
    def up(self, *workers):
        with self:
            assert self.service("prepare").wait() == 0, self.log.read_text()
            self.process = self.service("web")
            for name in workers:
                self.service(name)
            wait_for(self.answers)
            yield self
