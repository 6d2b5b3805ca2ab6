"""Marks as the commands print them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from todai_site.examfile.grading import Totals, Values, grade, grade_by_type, total
from todai_site.examfile.keys import Key
from todai_site.runs.models import Prediction, Run

Sheet = tuple[Key, Values]  # one problem's key, and the values given


def sheets_of(run: Run, limit: int | None = None) -> tuple[list[Sheet], float]:
    """With the seconds that its predictions took, whenever they were made."""
    stored = Prediction.objects.current().filter(
        configuration=run.configuration, digest__in=run.problems().values("digest")
    )
    choices = dict(stored.values_list("digest", "choices"))
    problems = run.problems().defer("content_data")[:limit]
    sheets = [(each.key.of_types(run.configuration.types), choices.get(each.digest, {})) for each in problems]
    seconds = dict(stored.values_list("digest", "seconds"))
    return sheets, sum(seconds.get(digest, 0) for digest in {each.digest for each in problems})


def overall(sheets: Sequence[Sheet]) -> Totals:
    return total(grade(*sheet) for sheet in sheets)


def by_type(sheets: Sequence[Sheet]) -> dict[str, Totals]:
    groups = defaultdict(list)
    for sheet in sheets:
        for kind, marks in grade_by_type(*sheet).items():
            groups[kind].append(marks)
    return {kind: totals for kind, group in groups.items() if (totals := total(group)).blanks}


def counts(sheets: Sequence[Sheet]) -> dict[str, Any]:
    types = {kind: asdict(totals) for kind, totals in by_type(sheets).items()}
    return {**asdict(overall(sheets)), "types": types} if types else {}


def sentence(totals: Totals) -> str:
    return (
        f"full credit {totals.full_credit} / {totals.problems}, "
        f"blanks {totals.correct} / {totals.blanks} ({totals.correct / totals.blanks:.1%}), "
        f"points {totals.points:g} / {totals.possible:g}"
    )


def by_line(sheets: Sequence[Sheet]) -> dict[str, Sequence[Sheet]]:
    """A report has a line for each type, and one for all if there are several."""
    parts = {kind: [(key.of_types([kind]), values) for key, values in sheets] for kind in by_type(sheets)}
    return {**parts, **({"all": sheets} if len(parts) > 1 else {})}


def lines(sheets: Sequence[Sheet]) -> list[str]:
    return [f"{name}: {sentence(overall(some))}" for name, some in by_line(sheets).items()]
