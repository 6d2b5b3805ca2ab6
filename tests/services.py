"""PostgreSQL and Redis on free loopback ports. `python -m tests.services COMMAND` runs tests against them."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.processes import free_port, wait_for


def _postgres_program(name):
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default=None)
    assert found, f"{name} is not installed: it comes with PostgreSQL's server"
    return found


class Postgres:
    def __init__(self, folder):
        self.folder, self.port, password = Path(folder), free_port(), secrets.token_hex(12)
        self.url = f"postgres://arena:{password}@127.0.0.1:{self.port}/postgres"
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        (self.folder / "password").write_text(password)
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "-U", "arena", "--pwfile=password", "-A", "scram-sha-256", "--locale=C.UTF-8", "--no-sync")

    def _run(self, program, *arguments, check=True):
        command = [_postgres_program(program), "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=check, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self._run("pg_ctl", "start", "--log", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--mode", "immediate", check=False)


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(self.listens)

    def stop(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def running(service):
    with tempfile.TemporaryDirectory(prefix="todai-service-") as folder:
        server = service(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()


if __name__ == "__main__":
    with running(Postgres) as postgres, running(Redis) as redis:
        variables = {"TEST_DATABASE_URL": postgres.url, "TEST_REDIS_URL": redis.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | variables))
