import json
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import CommandError

from solvers.pretrained import hub
from solvers.registry import Config
from todai_site.commands import SiteCommand
from todai_site.examfile.grading import grade
from todai_site.exams.models import Collection
from todai_site.jobs.models import State
from todai_site.leaderboard import stats
from todai_site.runs import arguments, blank_table, reports
from todai_site.runs.in_command import needs_this_process, run_here
from todai_site.runs.launching import follow_runs, nothing_to_answer, start_runs
from todai_site.runs.models import Run


def _interval(sheets: Sequence[reports.Sheet]) -> list[float]:
    """Of the share of blanks that are right, as the leaderboard has it."""
    marks = [grade(*sheet) for sheet in sheets]
    hits, blanks = np.array([each.correct for each in marks]), np.array([len(each.right) for each in marks])
    return [round(bound, 4) for bound in stats.rate(hits, blanks, int(blanks.sum()))[1:]]


def _summary(run: Run, limit: int | None) -> tuple[dict[str, Any], list[str]]:
    """As JSON, and as lines."""
    sheets, seconds = reports.sheets_of(run, limit)
    data: dict[str, Any] = {"solver": run.configuration.name, "collection": run.collection.name, "run": run.pk}
    data |= {"device": run.device, "seconds": round(seconds, 3), **reports.counts(sheets)}
    data["interval"] = _interval(sheets)
    lines = []
    for name, some in reports.by_line(sheets).items():
        low, high = _interval(some)
        if name in data["types"]:
            data["types"][name]["interval"] = [low, high]
        lines.append(f"{name}: {reports.sentence(reports.overall(some))}; 95% interval {low:.1%}–{high:.1%}")
    if empty := sum(values.get(blank.label) is None for key, values in sheets for blank in key.blanks):
        lines.append(f"Unanswered blanks, which count as wrong: {empty}. The table of --output says why.")
    return data, [*lines, f"{run.configuration} took {seconds:.2f} s."]


def _runs(collections: Sequence[Collection], config: Config, fresh: bool, limit: int | None) -> list[Run]:
    for collection in collections:
        if not collection.problems().asking(config.types).exists():
            raise nothing_to_answer(collection, config.types)
    hub.fetch_all(config.parameters.downloads())
    if limit or needs_this_process(config):
        return [run_here(collection, config, fresh, limit) for collection in collections]
    runs = [run for collection in collections for run in start_runs(collection, [config], fresh=fresh)]
    follow_runs(f"{runs[0].configuration} on {', '.join(map(str, collections))}", runs)
    return runs


class Command(SiteCommand):
    help = "Run one configuration on collections, for the leaderboard, and print its marks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--collection", required=True, metavar="NAME", nargs="+", action="extend")
        arguments.add_solver(parser)
        parser.add_argument("--fresh", action="store_true", help="compute stored predictions again")
        parser.add_argument("--limit", type=int, metavar="N", help="try each one's first N problems, for no board")
        parser.add_argument("--output", type=Path, metavar="FILE", help="write every blank to a .csv or .parquet file")

    def handle(self, *, collection: list[str] | str, limit: int | None, output: Path | None, **options: Any) -> None:
        if limit is not None and limit < 1:
            raise CommandError("--limit must be at least 1.")
        if output and (output.suffix.lower() not in blank_table.SUFFIXES or not output.parent.is_dir()):
            raise CommandError(f"{output}: --output takes a .csv or .parquet file in a folder that exists.")
        config = arguments.config_from(options)
        names = dict.fromkeys([collection] if isinstance(collection, str) else collection)  # `call_command` gives one
        runs = _runs(list(map(arguments.collection_named, names)), config, options["fresh"], limit)
        done = [run for run in runs if run.state == State.DONE]
        summaries = [_summary(run, limit) for run in done]
        if not options["json"]:
            for data, lines in summaries:
                self.stdout.write("\n".join([f"== {data['collection']}"] * (len(runs) > 1) + lines))
        elif done:
            each = [data for data, _ in summaries]
            self.stdout.write(json.dumps({"solver": each[0]["solver"], "collections": each} if runs[1:] else each[0]))
        if output and done:
            blank_table.write_blanks(output, done, limit)
        if failures := [f"{run}: {run.error or run.state}" for run in runs if run.state != State.DONE]:
            raise CommandError("\n".join(failures))
