"""The job that fills in predictions: some configurations × some problems."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import F
from django.utils import timezone

from solvers.answering import solve
from solvers.scores import SolverError
from todai_site.exams.models import Problem
from todai_site.runs import jobs
from todai_site.runs.models import UNFINISHED, Configuration, Job, Prediction, Run, State

SLICE_SECONDS = 1.0


@dataclass
class Progress:
    problems: int = 0
    seconds: float = 0
    device: str = ""


def predict(configuration: Configuration, problems: Sequence[Problem], fresh: bool) -> list[Prediction]:
    """The predictions that are lacking, not yet saved."""
    configuration.refresh_provenance()
    lacking = {problem.digest: problem for problem in problems}
    if not fresh:
        stored = Prediction.objects.filter(configuration=configuration, revision=configuration.revision)
        for digest in stored.filter(digest__in=list(lacking)).values_list("digest", flat=True):
            del lacking[digest]
    solutions = solve(configuration.config, [problem.content for problem in lacking.values()])
    return [
        Prediction(
            configuration_id=configuration.pk,
            digest=digest,
            revision=configuration.revision,
            seconds=solution.seconds,
            device=solution.device,
            choices={answer["label"]: answer["choice"] for answer in solution.answers},
            answers=solution.answers,
        )
        for digest, solution in zip(lacking, solutions, strict=True)
    ]


def save(predictions: Sequence[Prediction]) -> None:
    # In one order, so that two workers with overlapping predictions cannot deadlock.
    once = {(prediction.configuration_id, prediction.digest): prediction for prediction in predictions}
    Prediction.objects.bulk_create(
        [once[key] for key in sorted(once)],
        update_conflicts=True,
        unique_fields=["configuration", "digest"],
        update_fields=["revision", "seconds", "device", "choices", "answers"],
    )


def _steps(job: Job) -> Iterator[tuple[Configuration, list[Problem]]]:
    configurations = Configuration.objects.in_bulk(job.payload["configurations"])
    problems = list(Problem.objects.filter(pk__in=job.payload["problems"]).order_by("pk").defer("key_data"))
    for configuration in (configurations[pk] for pk in job.payload["configurations"]):
        answered = [problem for problem in problems if problem.type in configuration.types]
        size = configuration.config.spec.step
        for start in range(0, len(answered), size):
            yield configuration, answered[start : start + size]


def predict_slice(job: Job) -> None:
    runs = {run.configuration_id: run for run in job.runs.all()}
    job.runs.filter(state=State.QUEUED).update(state=State.RUNNING, started=timezone.now())
    steps = list(_steps(job))
    predictions: list[Prediction] = []
    progress: dict[Configuration, Progress] = defaultdict(Progress)
    deadline = time.monotonic() + SLICE_SECONDS
    for configuration, problems in steps[job.cursor :]:
        job.cursor += 1
        run = runs.get(configuration.pk)
        if run and run.state not in UNFINISHED:
            continue
        try:
            new = predict(configuration, problems, job.payload["fresh"])
        except SolverError as error:
            if run is None:
                raise
            run.state = State.FAILED  # the other runs of its sweep go on
            jobs.fail_runs(Run.objects.filter(pk=run.pk), str(error))
            continue
        predictions += new
        progress[configuration].problems += len(problems)
        for prediction in new:
            progress[configuration].seconds += prediction.seconds
            progress[configuration].device = prediction.device
        if time.monotonic() > deadline:
            break

    with jobs.ending_slice(job, finished=job.cursor >= len(steps)):
        save(predictions)
        for configuration, made in progress.items():
            if run := runs.get(configuration.pk):
                Run.objects.filter(pk=run.pk).update(
                    done=F("done") + made.problems,
                    seconds=F("seconds") + made.seconds,
                    device=made.device or F("device"),
                    revision=configuration.revision,
                )
