"""Published figures and ours, side by side, ready for the templates."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean
from typing import Any

from django.utils.translation import gettext as _

from solvers.presets import value_text
from todai_site.charts import Chart
from todai_site.papers import published
from todai_site.papers.analyses import BINS
from todai_site.robots.recorded import Results
from todai_site.training.paper_grid import SHAPES

TITLE_AXES = ("idf", "part", "shared_words", "assignment")


def accuracy(score: dict[str, int]) -> float | None:
    return score["correct"] / score["questions"] if score["questions"] else None


def title_rows(results: Results) -> list[dict[str, Any]]:
    return [
        {"cell": cell, "full_credit": full, "percent": percent, "ours": ours}
        for cell, full, percent in published.TITLE_CELLS
        for ours in results.title_grid
        if ours["cell"] == cell
    ]


def title_effects(results: Results) -> list[dict[str, Any]]:
    """For each value of each parameter, the mean accuracy of the cells that have it."""
    cells = [row for row in results.title_grid if not row["cell"]["attributes"]]
    return [
        {
            "name": name,
            "value": value,
            **{
                data: fmean(row[data]["correct"] / row[data]["blanks"] for row in cells if row["cell"][name] == value)
                for data in ("headings", "center")
            },
        }
        for name in TITLE_AXES
        for value in dict.fromkeys(row["cell"][name] for row in cells)
    ]


def classifier_rows(results: Results) -> list[dict[str, Any]]:
    return [
        {"name": name, "theirs": published.CLASSIFIERS[name], "ours": ours}
        for name, ours in results.classifiers.items()
    ]


def _mean_scores(cells: Sequence[dict[str, Any]]) -> list[float]:
    return [fmean(accuracy(each[part]) or 0 for each in cells) for part in ("selection", "test")] if cells else []


def reader_rows(summary: dict[str, Any]) -> list[dict[str, Any]]:
    """One row for each of the paper's, then the means, which leave out what never learned.

    The quick recipe has one cell for the two rates. It spans both rows, and its `rows` is 0 in the second.
    """
    cells, quick = summary.get("cells", []), summary.get("recipe") == "quick"
    columns = [[c for c in cells if (c["architecture"], c["plus"]) == column] for column in published.READER_COLUMNS]

    def cell(theirs: tuple[float, float], found: Sequence[dict[str, Any]], rows: int = 1) -> dict[str, Any]:
        flagged = not all(each["learned"] for each in found)
        return {"theirs": theirs, "ours": _mean_scores(found), "flagged": flagged, "trained": bool(found), "rows": rows}

    table = []
    for (layers, units), shapes in groupby(published.READERS, key=lambda shape: shape[:2]):
        rates = [rate for *_size, rate in shapes]
        alike = [[c for c in column if (c["layers"], c["units"]) == (layers, units)] for column in columns]
        for rate in rates:
            rows = len(rates) * (rate == rates[0]) if quick else 1
            pairs = zip(published.READERS[layers, units, rate], alike, strict=True)
            row = [cell(theirs, [c for c in ours if quick or c["rate"] == rate], rows) for theirs, ours in pairs]
            table.append({"shape": f"{layers}, {units}, {rate}", "cells": row})
    means = [
        cell(theirs, [each for each in column if each["learned"]]) | {"trained": bool(column)}
        for theirs, column in zip(published.READER_MEANS, columns, strict=True)
    ]
    return [*table, {"shape": _("Mean"), "cells": means}]


def reader_command(summary: dict[str, Any]) -> str:
    """The one that trains the recorded cells."""
    sizes = {(cell["layers"], cell["units"]) for cell in summary["cells"]}
    shapes = [shape for shape, size in SHAPES.items() if size in sizes]
    return " ".join(
        [
            "todai sweep paper-readers --collection dream --data RACE.tar.xz",
            f"--recipe {summary['recipe']} --epochs {summary['epochs']}",
            *[f"--share {summary['share']:g}"] * (summary["share"] < 1),
            *["--shortest"] * summary["shortest"],
            *(f"--set {name}={value_text(value)}" for name, value in summary["settings"].items()),
            *(["--shapes", *shapes] if len(shapes) < len(SHAPES) else []),
        ]
    )


def ablation_rows(summary: dict[str, Any]) -> list[dict[str, Any]]:
    ours = {(row["architecture"], row["question_in"]): row for row in summary.get("ablation", [])}
    uses = {"both": _("in training and test"), "training": _("in training only"), "neither": _("in neither")}
    return [
        {"architecture": architecture.upper(), "uses": text, "theirs": theirs, "ours": ours.get((architecture, key))}
        for architecture, figures in published.ABLATION.items()
        for (key, text), theirs in zip(uses.items(), figures, strict=True)
    ]


def band_rows(bands: Sequence[Sequence[int]]) -> list[dict[str, Any]]:
    names = [
        # xgettext:no-python-format
        _("70% or more"),
        # xgettext:no-python-format
        _("between 30% and 70%"),
        # xgettext:no-python-format
        _("30% or less"),
    ]
    rows = zip(names, published.BANDS, bands, strict=False)
    return [{"name": name, "theirs": theirs, "ours": ours} for name, theirs, ours in rows]


def histogram_chart(counts: Sequence[int], models: int) -> Chart:
    labels = [f"{100 * index // BINS}–{100 * (index + 1) // BINS}%" for index in range(len(counts))]
    share, questions = _("Share of the models that had it right"), _("Questions")
    return Chart(
        _("Questions by the share of models that got them right"),
        [{"type": "bar", "x": labels, "y": list(counts)}],
        [share, questions],
        list(zip(labels, counts, strict=True)),
        {"xaxis": {"title": {"text": share}}, "yaxis": {"title": {"text": questions}}, "height": 320},
        _("Models: %(models)s. Questions: %(questions)s.") % {"models": models, "questions": sum(counts)},
    )


def reader_tables(summary: dict[str, Any]) -> dict[str, Any]:
    cells = summary.get("cells", [])
    return {
        "summary": summary,
        "flagged": sum(not cell["learned"] for cell in cells),
        "reader_rows": reader_rows(summary),
        "ablation_rows": ablation_rows(summary),
    }
