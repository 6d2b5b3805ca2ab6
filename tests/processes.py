"""The product as real processes, and a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest

MANAGE = [sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py")]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return result


class Site:
    """One installation, with its data folder."""

    def __init__(self, folder, **variables):
        self.folder = Path(folder)
        self.env = {**os.environ, "TODAI_DATA_DIR": str(folder), "DATABASE_URL": "", "REDIS_URL": "", **variables}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "serve.log"

    def run(self, *arguments, check=True):
        result = subprocess.run([*MANAGE, *map(str, arguments)], env=self.env, capture_output=True, text=True)
        assert not check or result.returncode == 0, result.stderr
        return result

    def python(self, code):
        """Runs code against this site's database, with the models imported, and returns what it prints."""
        return self.run("shell", "-v", "0", "-c", code).stdout.strip()

    def answers(self):
        try:
            return urllib.request.urlopen(f"{self.url}/static/icon.svg", timeout=5).status == 200
        except OSError:
            assert self.process.poll() is None, self.log.read_text()
            return False

    @contextmanager
    def serving(self, *arguments):
        with self.log.open("w") as log:
            command = [*MANAGE, "serve", "--port", str(self.port), *arguments]
            self.process = subprocess.Popen(command, env=self.env, stdout=log, stderr=log)
        try:
            wait_for(self.answers)
            yield self
        finally:
            self.process.terminate()
            self.process.wait(30)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        path = next(filter(None, map(shutil.which, names)), playwright.chromium.executable_path)
        if not Path(path).exists():
            assert not os.environ.get("CI"), "CI must have Chromium"
            pytest.skip("no Chromium: install it, or run `.venv/bin/playwright install chromium`")
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()
