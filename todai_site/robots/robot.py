"""A robot: a configuration for each question type, and how it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from itertools import starmap
from typing import Any, ClassVar, Literal

from django.utils import timezone
from django.utils.translation import gettext
from django_stubs_ext import StrOrPromise
from pydantic_core import from_json

from solvers.answering import OTHER_TYPE
from solvers.presets import PRESETS
from solvers.pretrained import hub
from solvers.problems import Value
from solvers.question_types import ALL_TYPES, TypeName
from solvers.registry import Config
from solvers.scores import Answer, unanswered, values_of
from todai_site import plain_sql
from todai_site.exams.models import Problem
from todai_site.jobs.models import UNFINISHED, Job, Priority, State, Worker
from todai_site.jobs.queue import announce
from todai_site.robots.explanations import with_sentence
from todai_site.robots.recorded import HEADLINE_DATA, WHOLE_EXAMS, Points, recorded_results
from todai_site.runs.models import Configuration

MAX_WAITING_REQUESTS = 200  # so that visitors cannot fill the queue
FETCH_STEPS = 1000  # a fetch job's cursor counts its progress in these


@dataclass(frozen=True)
class Readiness:
    """`absent`: not downloaded, and nobody has asked for it. `detail` says why a download failed."""

    state: Literal["ready", "fetching", "failed", "absent"]
    fraction: float = 0.0
    detail: str = ""


@dataclass(frozen=True)
class Recorded:
    """A robot's accuracy on one question type, as measured on a named public data set."""

    data: str
    correct: int
    blanks: int


@dataclass(frozen=True)
class RobotSheet:
    """A robot's answer to each blank of a problem, from the predictions of its configurations for the blanks' types."""

    problem: Problem
    predictions: dict[str, list[Answer]]  # by question type; the types that it leaves are missing
    presets: dict[str, str] = field(default_factory=dict)  # likewise

    @cached_property
    def answers(self) -> list[Answer]:
        blanks = [(question.type, blank) for question in self.problem.key.questions for blank in question.blanks]
        return [
            with_sentence(self.predictions[kind][at], self.presets.get(kind, ""))
            if kind in self.predictions
            else unanswered(blank.label, OTHER_TYPE)
            for at, (kind, blank) in enumerate(blanks)
        ]

    @cached_property
    def choices(self) -> dict[str, Value]:
        return values_of(self.answers)


@dataclass(frozen=True)
class Reply:
    """A robot's predictions by problem id, as far as they go."""

    predictions: dict[int, RobotSheet]
    state: Literal["done", "waiting", "no-worker", "failed", "spent"]  # spent: it takes no more problems today
    error: str = ""  # for staff: it may name paths and addresses


@dataclass(frozen=True)
class Robot:
    slug: str
    name: StrOrPromise
    description: StrOrPromise
    presets: dict[str, str]  # by question type
    download: str = ""  # its size, if there is one

    shipped: ClassVar[bool] = True  # so its strength is known, and asking it costs nothing
    priority: ClassVar[Priority] = Priority.LEARNER
    requests: ClassVar[str] = "ask"  # how its jobs' keys begin
    pauses: ClassVar[tuple[int, ...]] = (1,)  # minutes before each further try; the last one repeats

    @property
    def offered(self) -> bool:
        return True

    def takes(self, problems: Sequence[Problem]) -> bool:
        return True

    def config(self, question_type: str) -> Config:
        return PRESETS[self.presets[question_type]]

    @property
    def configs(self) -> list[Config]:
        return list(dict.fromkeys(map(self.config, self.presets)))

    def readiness(self) -> Readiness:
        return self._readiness(Job.objects.filter(key=self._fetch_key).first() if self.download else None)

    def _readiness(self, job: Job | None) -> Readiness:
        if not self.download:
            return Readiness("ready" if self.offered else "absent")
        if job is None or job.state == State.CANCELLED:
            return Readiness("absent")
        if job.state == State.FAILED:
            return Readiness("failed", detail=job.error)
        return Readiness("ready") if job.state == State.DONE else Readiness("fetching", job.cursor / FETCH_STEPS)

    @property
    def _fetch_key(self) -> str:
        return f"fetch {self.slug} {self.configs[0].digest}"

    def fetch(self) -> None:
        if self.download and self.readiness().state in ("absent", "failed"):
            _queue_once(self._fetch_key, "fetch", Priority.BACKGROUND, {"robot": self.slug})

    def renew(self) -> None:
        """A robot that an upgrade has changed stays ready, if that takes no download."""
        fetched = Job.objects.filter(kind="fetch", state=State.DONE, payload__robot=self.slug)
        if fetched.exists() and all(map(hub.find, self.configs[0].parameters.downloads())):
            self.fetch()

    @property
    def left_types(self) -> list[TypeName]:
        """Those that it leaves unanswered."""
        return [kind for kind in ALL_TYPES if kind not in self.presets]

    def on_exam(self, title: str) -> dict[TypeName, Points]:
        """Its recorded points on a whole exam, for each of the exam's types. Empty unless all were recorded."""
        found = {name: recorded_results().exams.get(name, {}).get(title, {}) for name in self.presets.values()}
        if not all(found.values()):
            return {}
        first = next(iter(found))  # a type that the robot leaves is left by each of its presets
        return {kind: found[self.presets.get(kind, first)][kind] for kind in found[first]}

    def recorded(self) -> dict[TypeName, Recorded]:
        """By question type, on the data that has the most blanks of it and was not tuned on."""
        exams = {title: self.on_exam(title) for title, exam in WHOLE_EXAMS.items() if not exam.tuned_on}
        found = {}
        for kind in (kind for kind in ALL_TYPES if kind in self.presets):
            sets = recorded_results().presets.get(self.presets[kind], {})
            measured = [(title, sets[title]) for title in [HEADLINE_DATA.get(kind, "")] if title in sets]
            measured += [(title, types[kind]) for title, types in exams.items() if kind in types]
            if measured:
                title, figures = max(measured, key=lambda pair: pair[1].blanks)
                found[kind] = Recorded(gettext(title), figures.correct, figures.blanks)
        return found

    def predictions(self, problems: Sequence[Problem]) -> dict[int, RobotSheet]:
        """Those that exist, by problem id. They are spoilers."""
        digests = {kind: self.config(kind).digest for kind in self.presets}
        found = _stored_answers(set(digests.values()), {problem.digest for problem in problems})
        wanted = {p: {kind: (digests[kind], p.digest) for kind in p.types if kind in digests} for p in problems}
        return {
            problem.pk: RobotSheet(problem, {kind: found[key] for kind, key in keys.items()}, self.presets)
            for problem, keys in wanted.items()
            if found.keys() >= set(keys.values())
        }

    def ask(self, problems: Sequence[Problem]) -> Reply:
        """Queue what is lacking. Asking again is cheap, so a page may poll this."""
        predictions = self.predictions(problems)
        lacking = [problem for problem in problems if problem.pk not in predictions]
        if not lacking:
            return Reply(predictions, "done")
        wanted = dict.fromkeys((p, self.config(kind)) for p in lacking for kind in p.types if kind in self.presets)
        refused = False
        for job in starmap(self._request, wanted):
            if job and job.state == State.FAILED:
                return Reply(predictions, "failed", job.error)
            refused |= job is None
        if refused and not self.shipped:
            return Reply(predictions, "spent")
        served = Worker.objects.serving(Job(priority=self.priority).queue).exists()
        return Reply(predictions, "waiting" if served else "no-worker")

    def _request(self, problem: Problem, config: Config) -> Job | None:
        configuration = Configuration.objects.of(config)
        key = f"{self.requests} {configuration.pk} {problem.pk}"
        job = Job.objects.filter(key=key).first()
        retries = job.payload.get("retries", 0) if job else 0
        pause = timedelta(minutes=self.pauses[min(retries, len(self.pauses) - 1)])
        if job and (job.state in UNFINISHED or timezone.now() - job.updated < pause):
            return job
        if not self._has_room(key):
            return None
        payload = {"configurations": [configuration.pk], "problems": [problem.pk], "fresh": False}
        return _queue_once(key, "predict", self.priority, {**payload, "retries": retries + 1 if job else 0})

    def _has_room(self, key: str) -> bool:
        return Job.objects.filter(state=State.QUEUED, priority=Priority.LEARNER).count() < MAX_WAITING_REQUESTS


def _stored_answers(configs: set[str], problems: set[str]) -> dict[tuple[str, str], list[Answer]]:
    """Of the current predictions, by those two digests."""
    sql = f"""
        SELECT config.digest, prediction.digest, answers FROM runs_prediction prediction
        JOIN runs_configuration config ON config.id = configuration_id AND config.revision = prediction.revision
        WHERE config.digest IN ({plain_sql.places(configs)}) AND prediction.digest IN ({plain_sql.places(problems)})"""
    return {(config, problem): from_json(text) for config, problem, text in plain_sql.rows(sql, *configs, *problems)}


def _queue_once(key: str, kind: str, priority: Priority, payload: dict[str, Any]) -> Job:
    anew = {"state": State.QUEUED, "cursor": 0, "tries": 0, "error": "", "updated": timezone.now()}
    job, _created = Job.objects.update_or_create(
        key=key, defaults={"kind": kind, "priority": priority, "payload": payload, **anew}
    )
    announce([job])
    return job
