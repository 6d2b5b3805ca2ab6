"""Against a stand-in for the Hugging Face hub on this machine."""

import hashlib
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from tests.examfile import writers
from tests.factories import exam_data
from tests.processes import MANAGE, Site
from todai_site.examfile.exam import parse_exam

RACE = writers.as_parquet(writers.race_rows(parse_exam(exam_data(), "test").problems[1]))
FILES = dict.fromkeys([f"{name}-00000-of-00001.parquet" for name in ("all/test", "all/validation", "high/test")], RACE)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        path = urlsplit(self.path).path
        self.server.asked.append(path)
        if path.startswith("/api/datasets/ehovy/race/tree/"):
            body = json.dumps(
                [{"type": "file", "path": name, "size": len(RACE), "oid": "0"} for name in FILES]
            ).encode()
        else:
            body = FILES.get(path.removeprefix("/datasets/ehovy/race/resolve/").partition("/")[2], b"")
        self.send_response(200 if body else 404)
        headers = {"Content-Length": len(body), "ETag": hashlib.sha256(body).hexdigest(), "X-Repo-Commit": "a" * 40}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def fetch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fetch")
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        cache = {"HF_HOME": str(folder / "hub"), "HF_HUB_CACHE": str(folder / "hub"), "HF_HUB_OFFLINE": "0"}
        site = Site(folder, HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}", no_proxy="127.0.0.1", **cache)

        def run(name, answer):
            hub.asked = []
            command = [*MANAGE, "fetch_exams", name]
            return subprocess.run(command, env=site.env, input=answer, capture_output=True, text=True), hub.asked

        yield run
        hub.shutdown()


def test_nothing_is_fetched_until_the_terms_are_accepted(fetch):
    result, asked = fetch("race", "")
    assert "non-commercial research only" in result.stdout
    assert (result.returncode, asked) == (1, [])


def test_race_is_fetched_and_imported(fetch):
    result, _asked = fetch("race", "yes\n")
    assert "RACE (visible to members): 2 exams" in result.stdout, result.stderr


def test_a_failed_download_says_what_to_do(fetch):
    result, _asked = fetch("onestopqa", "y\n")
    assert result.returncode == 1
    assert "malmaud/onestop_qa: could not be fetched" in result.stderr and "Traceback" not in result.stderr
