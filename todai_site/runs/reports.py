"""Marks as the commands print them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from todai_site.examfile.grading import Marks, Totals, grade, total
from todai_site.runs.models import Prediction, Run

Marked = Sequence[tuple[str, Marks]]  # with the problem's type


def mark_run(run: Run) -> tuple[Marked, float]:
    """The marks, and the seconds that its predictions took, whenever they were made."""
    stored = Prediction.objects.current().filter(
        configuration=run.configuration, digest__in=run.problems().values("digest")
    )
    choices = dict(stored.values_list("digest", "choices"))
    problems = run.problems().defer("content_data")
    marked = [(problem.type, grade(problem.key, choices.get(problem.digest, {}))) for problem in problems]
    return marked, sum(stored.values_list("seconds", flat=True))


def by_type(marked: Iterable[tuple[str, Marks]]) -> dict[str, Totals]:
    groups = defaultdict(list)
    for kind, marks in marked:
        groups[kind].append(marks)
    return {kind: totals for kind, group in groups.items() if (totals := total(group)).blanks}


def counts(marked: Marked) -> dict[str, Any]:
    types = {kind: asdict(totals) for kind, totals in by_type(marked).items()}
    return {**asdict(total(marks for _, marks in marked)), "types": types} if types else {}


def sentence(totals: Totals) -> str:
    return (
        f"full credit {totals.full_credit} / {totals.problems}, "
        f"blanks {totals.correct} / {totals.blanks} ({totals.correct / totals.blanks:.1%}), "
        f"points {totals.points:g} / {totals.possible:g}"
    )


def lines(marked: Marked) -> list[str]:
    return [f"{kind}: {sentence(totals)}" for kind, totals in by_type(marked).items()]
