"""The learners' opponents, and what they answer in advance."""

from collections.abc import Sequence

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from solvers.presets import PRESETS, paper_title
from solvers.registry import Config
from todai_site.exams.models import Collection
from todai_site.jobs.models import UNFINISHED, Job, Priority, State
from todai_site.robots.chat_robot import CHAT_ROBOT
from todai_site.robots.robot import Readiness, Robot
from todai_site.runs.launching import start_runs
from todai_site.runs.models import Prediction

IN_ADVANCE_BELOW = 200  # problems in a collection

ROBOTS = {
    robot.slug: robot
    for robot in [
        Robot(
            "vectors",
            _("Word vectors"),
            _("Picks whatever sounds most like the passage. A gentle first opponent."),
            {"title": "title-similarity", "opinion": "w2v", "reading": "w2v"},
        ),
        Robot(
            "papers",
            _("Todai Robot papers"),
            _("The best methods of the two papers: word vectors with a classifier, and trained attentive readers."),
            {"title": "title-svm", "opinion": "sar", "reading": "gar"},
        ),
        Robot(
            "modern",
            _("Modern"),
            _("Small language models and a dictionary, with a method for each kind of question."),
            dict.fromkeys(PRESETS["modern"].types, "modern"),
            download="1.5 GB",
        ),
        Robot(
            "champion",
            _("Champion"),
            _("The same methods with larger models. The largest robot, and the slowest."),
            dict.fromkeys(PRESETS["champion"].types, "champion"),
            download="9.0 GB",
        ),
        CHAT_ROBOT,
    ]
}


def readiness_of_all() -> dict[str, Readiness]:
    """By slug, in one query."""
    keys = {slug: robot._fetch_key for slug, robot in ROBOTS.items() if robot.download}
    jobs = Job.objects.in_bulk(list(keys.values()), field_name="key")
    return {slug: robot._readiness(jobs.get(keys.get(slug))) for slug, robot in ROBOTS.items()}


def ready_robots() -> list[Robot]:
    return [ROBOTS[slug] for slug, readiness in readiness_of_all().items() if readiness.state == "ready"]


def default_robot() -> Robot:
    return ROBOTS["modern" if ROBOTS["modern"].readiness().state == "ready" else "papers"]


def queue_lacking(
    collection: Collection, configs: Sequence[Config], sweep: str | None = None, priority: Priority = Priority.RUN
) -> None:
    """Start runs for the configurations that have neither a complete run here nor one under way."""
    problems = list(collection.problems().values_list("digest", "type_names"))
    runs = collection.runs.filter(state__in=[*UNFINISHED, State.DONE])
    busy = set(runs.exclude(state=State.DONE).values_list("configuration__digest", flat=True))
    done = set(runs.values_list("configuration__digest", flat=True))

    def lacks(config: Config) -> bool:
        wanted = {digest for digest, names in problems if set(names.split()).intersection(config.types)}
        if not wanted or config.digest in busy:
            return False
        stored = Prediction.objects.current().filter(configuration__digest=config.digest, digest__in=wanted)
        return config.digest not in done or stored.count() < len(wanted)

    if lacking := list(filter(lacks, configs)):
        start_runs(collection, lacking, sweep=sweep, priority=priority)


def queue_in_advance(collection: Collection) -> None:
    """Call after a collection changes. In a large one, robots answer when someone opens a problem."""
    if collection.private_to_id is None and collection.problems().count() < IN_ADVANCE_BELOW:
        for robot in (robot for robot in ready_robots() if robot.shipped):
            queue_lacking(collection, robot.configs, priority=Priority.BACKGROUND if robot.download else Priority.RUN)


def prepare_robots(samples: Collection | None) -> list[str]:
    """At start-up: run all that needs no download on the samples, and fetch the default opponent.

    Returns lines for the operator.
    """
    lines = CHAT_ROBOT.announcement()
    if samples:
        queue_lacking(samples, paper_title(), sweep="paper-title")
        queue_lacking(samples, [config for config in PRESETS.values() if not config.parameters.downloads()])
    for robot in ROBOTS.values():
        robot.renew()
    modern = ROBOTS["modern"]
    if not settings.FETCH_MODELS or modern.readiness().state == "ready":
        return lines
    modern.fetch()
    return [
        *lines,
        f"Fetching the robot “modern” ({modern.download}) in the background; /robots/ shows the progress. "
        "TODAI_FETCH_MODELS=0 turns this off.",
    ]
