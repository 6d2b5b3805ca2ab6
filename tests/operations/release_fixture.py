"""Before a release, `python -m tests.operations.release_fixture` records a small data folder of that version as SQL.

test_upgrading.py opens every one of them with the code of the day. A released one is never written again.
"""

import sqlite3
import tempfile
import tomllib
from contextlib import closing
from pathlib import Path

from tests.processes import ROOT, Site

RELEASES = Path(__file__).parent / "releases"


def main():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    with tempfile.TemporaryDirectory() as folder:
        site = Site(folder, DATABASE_URL="", REDIS_URL="")
        site.run("migrate")
        site.python("from tests.operations.old_school import fill; fill()")
        with closing(sqlite3.connect(site.folder / "arena.sqlite3")) as database:
            (RELEASES / f"{version}.sql").write_text("\n".join(database.iterdump()) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
