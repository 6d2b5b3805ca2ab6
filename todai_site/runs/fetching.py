"""The job that makes a robot with pretrained models ready."""

from django.db import transaction

from todai_site.exams.models import Collection
from todai_site.runs import jobs
from todai_site.runs.downloads import prepare_in_background
from todai_site.runs.models import Job
from todai_site.runs.robots import FETCH_STEPS, ROBOTS, queue_in_advance


def fetch_slice(job: Job) -> None:
    [config] = ROBOTS[job.payload["robot"]].configs
    fraction = prepare_in_background(config)
    job.cursor = FETCH_STEPS if fraction is None else int(fraction * FETCH_STEPS)
    with transaction.atomic():
        jobs.end_slice(job, finished=fraction is None)
        if fraction is None:
            for collection in Collection.objects.shared():
                queue_in_advance(collection)
