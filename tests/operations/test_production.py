"""The deployment behind a TLS proxy."""

import json
import os
import re
import runpy
import secrets
import shutil
import subprocess
from http.client import HTTPConnection

import pytest

from tests.needs import need_programs
from tests.operations import inside
from tests.processes import ROOT, Site

SITE_URL = "https://arena.example.org"


def test_django_finds_nothing_to_warn_of(tmp_path):
    site = Site(tmp_path, TODAI_SITE_URL=SITE_URL, TODAI_SECRET_KEY=secrets.token_urlsafe(50))
    del site.env["DJANGO_ALLOW_ASYNC_UNSAFE"]  # set for Playwright
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def compose_config(folder, variables):
    need_programs("docker-compose")
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
    command = ["docker-compose", "--profile", "gpu", "config", "--format", "json"]
    return subprocess.run(command, cwd=folder, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)


REQUIRED = {"TODAI_SITE_URL": SITE_URL, "TODAI_SECRET_KEY": "key", "POSTGRES_PASSWORD": "password"}


def test_the_compose_file_is_valid_and_publishes_one_port_on_loopback(tmp_path):
    services = json.loads(compose_config(tmp_path, REQUIRED | {"TODAI_OPEN_SIGN_UP": 1}).stdout)["services"]
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", [])] == ["127.0.0.1"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["prepare"]
    assert services["web"]["environment"]["TODAI_OPEN_SIGN_UP"] == "1"


@pytest.mark.parametrize("lacking", REQUIRED)
def test_the_compose_file_has_no_default_secret(tmp_path, lacking):
    result = compose_config(tmp_path, REQUIRED | {lacking: ""})
    assert result.returncode and lacking in result.stderr


@pytest.mark.parametrize(("cores", "asked", "processes"), [(1, 0, 2), (3, 0, 3), (64, 0, 4), (2, 10, 10), (8, 1, 1)])
def test_there_is_a_web_process_a_core_unless_the_operator_says_otherwise(monkeypatch, cores, asked, processes):
    monkeypatch.setattr(os, "cpu_count", lambda: cores)
    monkeypatch.setenv("WEB_CONCURRENCY", str(asked))
    assert runpy.run_module("todai_site.operations.gunicorn_settings")["workers"] == processes


@pytest.mark.stack
def test_the_compose_commands_make_a_healthy_site_whose_logs_hold_no_secret(school):
    school.env |= {"TODAI_SITE_URL": SITE_URL, "TODAI_SECRET_KEY": secrets.token_urlsafe(50)}

    def get(path, protocol):
        connection = HTTPConnection("127.0.0.1", school.port)
        connection.request("GET", path, headers={"Host": "arena.example.org", "X-Forwarded-Proto": protocol})
        return connection.getresponse()

    with school.up():
        assert school.run("worker", "--check", check=False).returncode == 1
        school.service("interactive")
        school.service("batch")
        school.call(inside.wait_for_workers, 2)
        school.run("worker", "--check")
        assert school.health()["workers"] == {"interactive": 1, "batch": 1}
        path, token = re.fullmatch(rf"{SITE_URL}(/account/join/(.+)/)\n", school.run("owner_link").stdout).groups()
        assert get(path, "http").headers["Location"] == SITE_URL + path
        page = get(path, "https")
        assert page.status == 200 and "Secure" in page.headers["Set-Cookie"]
        assert "max-age" in page.headers["Strict-Transport-Security"]
        assert get("/static/css/base.css", "https").status == 200
        school.postgres.stop()
        assert get(path, "https").status == 503
    password = re.search(r":(\w+)@", school.postgres.url)[1]
    for secret in (token, password, school.env["TODAI_SECRET_KEY"]):
        assert secret not in school.log.read_text()
