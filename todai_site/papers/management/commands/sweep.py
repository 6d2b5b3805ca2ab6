from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any, get_args

from django.core.management import CommandError

from solvers.presets import paper_title
from solvers.readers.recipe import RecipeName
from todai_site.commands import SiteCommand
from todai_site.exams.models import Collection
from todai_site.jobs.models import State
from todai_site.runs import arguments, reports
from todai_site.runs.launching import follow_runs, start_runs
from todai_site.runs.models import Run
from todai_site.training import arguments as training_arguments
from todai_site.training.launching import follow_trainings
from todai_site.training.paper_grid import SHAPES, start_paper_readers


class Command(SiteCommand):
    help = "Run one of the papers' grids on a collection."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=["paper-title", "paper-readers"])
        parser.add_argument("--collection", required=True, metavar="NAME")
        parser.add_argument("--fresh", action="store_true", help="compute stored predictions again")
        arguments.add_settings(parser, "set what the grid leaves alone, such as vectors=NAME")
        readers = parser.add_argument_group("paper-readers")
        readers.add_argument("--data", metavar="PATH", help="RACE as an archive or folder, or a collection's name")
        readers.add_argument("--recipe", choices=get_args(RecipeName), default="paper")
        readers.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES), help="layers x units")
        training_arguments.add_scale(readers)

    def handle(self, *, name: str, collection: str, **options: Any) -> None:
        found = arguments.collection_named(collection)
        failures: list[str] = []
        if name == "paper-title":
            configs = paper_title(arguments.with_whole_paths(options["values"]))
            runs = start_runs(found, configs, sweep=name, fresh=options["fresh"])
        else:
            runs, failures = self.train_readers(found, options)
        follow_runs(name, runs)
        self.print_table([run for run in runs if run.state == State.DONE])
        failures += [run.error or run.state for run in runs if run.state != State.DONE]
        if failures:
            raise CommandError(f"{len(failures)} cells did not finish: {failures[0]}")

    def train_readers(self, collection: Collection, options: dict[str, Any]) -> tuple[list[Run], list[str]]:
        if not options["data"]:
            raise CommandError("paper-readers needs --data, the questions to train on.")
        plan = training_arguments.plan_from(options["data"], options)
        changes = training_arguments.changes_from(options)
        sweep = start_paper_readers(collection, plan, options["recipe"], changes, options["shapes"])
        trainings = list(sweep.trainings.select_related("job"))
        follow_trainings("training", trainings)
        flagged = sum(not each.result["learned"] for each in trainings if each.result)
        self.stdout.write(f"Tested on “{sweep.collection}”. {flagged} of {len(trainings)} trainings never learned.")
        failures = [each.job.error or each.job.state for each in trainings if not each.result]
        return list(sweep.runs.order_by("pk")), failures

    def print_table(self, runs: Sequence[Run]) -> None:
        rows = [(reports.overall(reports.sheets_of(run)[0]), run.configuration.name) for run in runs]
        for totals, name in sorted(rows, key=lambda row: (-row[0].full_credit, -row[0].correct)):
            self.stdout.write(f"{reports.sentence(totals)}  {name}")
