"""Times a guest's pages, without a network, on the public exams in TODAI_DATA_DIR. It leaves nothing behind.

python manage.py import_exams RACE.tar.xz --collection race --visibility everyone
python -m benchmarks.browsing
"""

# ruff: noqa: E402
import os
import statistics
import time

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "todai_site.settings"
django.setup()

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.test import Client

from todai_site.exams.models import Exam
from todai_site.practice.limits import ATTEMPTS_PER_GUEST

LOADS = 9
PAGES = (
    "/",
    "/exams/",
    "/exams/?page=1000",
    "/exams/?type=reading",
    "/exams/?q=high+12",
    "/exams/?q=library&passages=on",
    "/progress/",
)


def milliseconds(client: Client, address: str) -> float:
    start = time.perf_counter()
    assert client.get(address).status_code == 200
    return 1000 * (time.perf_counter() - start)


@transaction.atomic
def main() -> None:
    client, exams = Client(SERVER_NAME="localhost"), Exam.objects.visible_to(AnonymousUser())
    sat = exams[:ATTEMPTS_PER_GUEST]
    for exam in sat:
        client.post(client.post(f"/exams/{exam.pk}/start/").url + "submit/", {"action": "anyway"})
    print(f"{exams.count():,} exams, {len(sat)} attempts, median of {LOADS} loads")
    for address in PAGES:
        print(f"| `{address}` | {statistics.median(milliseconds(client, address) for _ in range(LOADS)):.0f} ms |")
    transaction.set_rollback(True)


if __name__ == "__main__":
    main()
