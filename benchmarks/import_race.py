"""Imports RACE into an empty site, and reports the time, the peak memory and how quick the exam list then is.

python -m benchmarks.import_race RACE.tar.xz
"""

import os
import resource
import subprocess
import sys
import tempfile
import time

LIST = """
import time
from django.test import Client
client = Client(headers={"host": "localhost"})
client.get("/exams/")
for address in ("/exams/", "/exams/?page=1000", "/exams/?q=10023"):
    start = time.perf_counter()
    status = client.get(address).status_code
    print(f"{address}: status {status} in {1000 * (time.perf_counter() - start):.0f} ms")
"""


def main(path: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        env = {**os.environ, "TODAI_DATA_DIR": folder, "DATABASE_URL": "", "REDIS_URL": ""}

        def run(*arguments: str) -> list[str]:
            command = [sys.executable, "-m", "todai_site", *arguments]
            return subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()

        start = time.perf_counter()
        *skipped, summary = run("import_exams", path, "--skip-malformed", "--visibility", "everyone")
        seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        print(f"{summary}\nSkipped: {len(skipped)}. {seconds:.1f} s, peak memory {peak / 1024:.0f} MB")
        print(*run("shell", "-v", "0", "-c", LIST), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
