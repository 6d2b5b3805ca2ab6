"""A pytest plugin, loaded before Django's settings, that keeps tests out of the user's own data."""

import atexit
import os
import shutil
import tempfile

for variable in [name for name in os.environ if name.startswith("TODAI_")]:
    del os.environ[variable]
os.environ["TODAI_DATA_DIR"] = tempfile.mkdtemp(prefix="todai-test-")
os.environ["TODAI_FETCH_MODELS"] = "0"
# Playwright keeps an event loop in the test's thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
for variable in ("DATABASE_URL", "REDIS_URL"):
    os.environ[variable] = os.environ.get(f"TEST_{variable}", "")
atexit.register(shutil.rmtree, os.environ["TODAI_DATA_DIR"], ignore_errors=True)
