"""Faults under `serve`, on SQLite."""

import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from tests.operations import inside
from tests.operations.faults import CALLS, DEADLY_SEED, Sweep, gone
from tests.processes import wait_for

pytestmark = pytest.mark.stack


def test_serve_replaces_a_killed_worker_and_the_sweep_completes(embedded):
    with embedded.serving():
        sweep = Sweep(embedded)
        sweep.held().kill()
        assert sweep.outcomes() == {"correct"}
    assert len(set(sweep.calls())) == 2
    assert len(sweep.calls()) <= CALLS + 3, "more than one slice was done again"


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
def test_a_stopped_serve_leaves_no_orphan_and_the_next_completes_the_sweep(embedded, how):
    with embedded.serving():
        sweep = Sweep(embedded)
        worker = sweep.held()
        children = psutil.Process(embedded.process.pid).children(recursive=True)
        assert worker in children
        embedded.process.send_signal(how)
        assert embedded.process.wait(30) == (-how if how == signal.SIGKILL else 0)
        wait_for(lambda: all(map(gone, children)), 10)
        assert "Traceback" not in embedded.log.read_text()
    with embedded.serving():
        assert sweep.outcomes() == {"correct"}


def test_a_sweep_survives_the_death_of_serve_and_its_worker_at_once(embedded):
    with embedded.serving():
        sweep = Sweep(embedded)
        worker = sweep.held()
        worker.suspend()  # so that neither can tidy up after the other
        embedded.process.kill()
        with suppress(psutil.NoSuchProcess):
            worker.kill()
    with embedded.serving():
        assert sweep.outcomes() == {"correct"}


def test_a_job_that_kills_every_worker_fails_and_says_so(embedded):
    with embedded.serving():
        [deadly] = embedded.call(inside.start_sweep, "few", 1, [DEADLY_SEED])
        harmless = embedded.call(inside.start_sweep, "few", 1, [1])
        [outcome] = embedded.call(inside.outcomes, [deadly])
        assert outcome.startswith("failed: The worker stopped during this job 3 times")
        assert embedded.call(inside.outcomes, harmless) == ["correct"]
        assert embedded.log.read_text().count("Starting another") == 3


def test_a_job_that_hangs_fails_and_says_so(embedded):
    embedded.env["TODAI_SLICE_TIMEOUT"] = "5"
    (Path(embedded.env["SABOTAGE_DIR"]) / "hold-seed-5").touch()
    with embedded.serving():
        [outcome] = embedded.call(inside.outcomes, embedded.call(inside.start_sweep, "few", 1, [5]))
        assert outcome.startswith("failed:") and "TODAI_SLICE_TIMEOUT" in outcome
        assert "in sabotaged_score" in embedded.log.read_text()
        assert embedded.call(inside.outcomes, embedded.call(inside.start_sweep, "few", 1, [1])) == ["correct"]


def test_a_slice_that_makes_progress_outlasts_the_timeout(embedded):
    embedded.env["TODAI_SLICE_TIMEOUT"] = "5"
    (Path(embedded.env["SABOTAGE_DIR"]) / "beating").touch()
    with embedded.serving():
        sweep = Sweep(embedded)
        worker = sweep.held()
        time.sleep(8)
        assert not gone(worker)
        assert sweep.outcomes() == {"correct"}


def test_a_sweep_outlasts_a_database_that_is_locked_for_ten_seconds(embedded):
    with embedded.serving():
        sweep = Sweep(embedded)
        sweep.held()
        with closing(sqlite3.connect(embedded.folder / "arena.sqlite3", timeout=30)) as database:
            database.execute("BEGIN EXCLUSIVE")
            sweep.let_go()
            time.sleep(10)
        assert sweep.outcomes() == {"correct"}
    assert len(sweep.calls()) == CALLS


@contextmanager
def small_disk(site):
    """Puts the site's data folder on 64 MB that only its own processes see. Yields our way in."""
    site.folder.mkdir()
    script = 'mount -t tmpfs -o size=64m tmpfs "$0" && echo mounted && exec cat'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, site.folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this system allows no private mounts")
        site.prefix = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        yield Path(f"/proc/{holder.pid}/root{site.folder}")


def test_a_full_disk_is_reported_and_the_sweep_goes_on_when_there_is_room(embedded):
    with small_disk(embedded) as disk, embedded.serving():
        sweep = Sweep(embedded)
        sweep.held()
        embedded.call(inside.empty_the_write_ahead_log)
        with pytest.raises(OSError, match="No space"):
            (disk / "filler").write_bytes(bytes(64 << 20))
        sweep.let_go()
        wait_for(lambda: "disk is full" in embedded.log.read_text())
        assert embedded.health()["disk"] == "low"
        time.sleep(8)  # longer than a worker may be silent
        (disk / "filler").unlink()
        assert all(outcome == "correct" or "disk is full" in outcome for outcome in sweep.outcomes())
        assert embedded.call(inside.outcomes, embedded.call(inside.start_sweep, "few", 1, [1])) == ["correct"]
