from itertools import groupby, islice
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from todai_site.exams.models import Collection, Problem
from todai_site.papers import analyses, published, readers, tables
from todai_site.papers.forms import AnalysesForm
from todai_site.practice.spoilers import in_unlocked_exams, on_offer, unlocked
from todai_site.robots.recorded import recorded_results
from todai_site.runs.models import Prediction, Sweep

RECENT = 20


def papers(request: HttpRequest) -> HttpResponse:
    results = recorded_results()
    summary = results.readers
    context = {
        "title_problems": published.TITLE_PROBLEMS,
        "title_rows": tables.title_rows(results),
        "title_effects": tables.title_effects(results),
        "classifier_rows": tables.classifier_rows(results),
        "band_rows": tables.band_rows(summary.get("bands", [])),
        "chart": tables.histogram_chart(summary.get("histogram", []), summary.get("models", 0)),
        "reader_command": tables.reader_command(summary) if summary else "",
        **tables.reader_tables(summary),
    }
    return render(request, "papers/papers.html", context)


def _visible_sweeps(request: HttpRequest) -> QuerySet[Sweep]:
    return Sweep.objects.filter(collection__in=Collection.objects.shared().visible_to(request.user))


def run_analyses(request: HttpRequest) -> HttpResponse:
    """Totals only, so nothing here is a spoiler."""
    form = AnalysesForm(request.user, request.GET)
    context: dict[str, Any] = {"form": form, "sweeps": _visible_sweeps(request).order_by("-pk")[:RECENT]}
    if chosen := form.chosen():
        shares = analyses.shares_on_a_board(chosen)
        bands = analyses.crossed(shares, analyses.w2v_on_a_board(form.ranked))
        context["chart"] = tables.histogram_chart(analyses.histogram(shares.values()), len(chosen))
        context["band_rows"] = tables.band_rows(bands) if any(map(any, bands)) else []
    if form.sweep and (summary := readers.summarise(form.sweep)):
        context |= tables.reader_tables(summary)
    return render(request, "papers/analyses.html", context)


def attention_index(request: HttpRequest) -> HttpResponse:
    readers_answered = Prediction.objects.current().filter(configuration__solver__in=("gar", "sar"))
    problems = Problem.objects.current().visible_to(request.user).filter(digest__in=readers_answered.values("digest"))
    likely = in_unlocked_exams(request, problems).select_related("exam").defer("content_data", "key_data")
    by_exam = groupby(likely[:2000], attrgetter("exam"))
    open_to_see = (problem for exam, some in by_exam for problem in on_offer(request, exam, some))
    return render(request, "papers/attention_index.html", {"problems": list(islice(open_to_see, 100))})


def attention(request: HttpRequest, pk: int) -> HttpResponse:
    problem = get_object_or_404(Problem.objects.visible_to(request.user).select_related("exam"), pk=pk)
    context: dict[str, Any] = {"problem": problem}
    if unlocked(request, [problem]):
        stored = Prediction.objects.current().filter(digest=problem.digest, configuration__solver__in=("gar", "sar"))
        predictions = list(stored.select_related("configuration").order_by("configuration_id"))
        if not predictions:
            raise Http404
        shown = next(
            (each for each in predictions if str(each.configuration_id) == request.GET.get("model")), predictions[0]
        )
        labels = problem.content.labels
        blank = labels.index(request.GET["blank"]) if request.GET.get("blank") in labels else 0
        context |= {
            "predictions": predictions,
            "shown": shown,
            "answer": shown.answers[blank],
            "key": problem.key.blanks[blank],
        }
    return render(request, "papers/attention.html", context)
