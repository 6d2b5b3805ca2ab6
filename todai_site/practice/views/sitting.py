from collections.abc import Mapping, Sequence
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from solvers.problems import Value
from todai_site import plain_sql
from todai_site.exams.layout import too_many_ticks
from todai_site.exams.models import Problem
from todai_site.practice import posted, saving, sitting
from todai_site.practice.answer_sheet import AnswerSheet
from todai_site.practice.forms import ScopeForm
from todai_site.practice.models import Answer, Attempt
from todai_site.practice.opponents import chosen_robot, get_ready
from todai_site.practice.people import ensure_person, person_in_sql
from todai_site.practice.views.access import explaining_limits, visible_exam, with_own_attempt


@require_POST
@explaining_limits
def start(request: HttpRequest, pk: int) -> HttpResponse:
    form, exam = ScopeForm(request.POST), visible_exam(request, pk)
    if not (problems := form.problems(exam)):
        messages.warning(request, _("That problem has been edited. Choose it again below."))
        return redirect("practice:exam", pk)
    minutes = form.time_limit(exam, problems)
    attempt, new = sitting.start(ensure_person(request), problems, minutes, chosen_robot(request, problems).slug)
    if not new:
        messages.info(request, _("You had already started this, so you are carrying on where you were."))
        if attempt.deadline:
            messages.info(request, _("Its clock has kept running."))
        elif minutes and sitting.start_clock(attempt, minutes):
            messages.info(request, _("The clock starts now."))
    return redirect(attempt)


def _problems_of(answers: Sequence[Answer]) -> list[Problem]:
    """Not `attempt.problems()`, which an edit could change between the two queries."""
    return list(Problem.objects.filter(pk__in={answer.problem_id for answer in answers}).order_by("position", "pk"))


def _sheet(answers: Sequence[Answer], unsaved: Mapping[Answer, Value]) -> AnswerSheet:
    return AnswerSheet(_problems_of(answers), answers, unsaved)


@require_safe
@with_own_attempt
def sit(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    if attempt.submitted:
        return redirect(attempt)
    answers = attempt.stored_answers()
    carried = {answer: choice.value for answer, choice in posted.read(request.GET, answers).choices.items()}
    sheet = _sheet(answers, carried)
    get_ready(request, attempt, [each.problem for each in sheet.asked])
    context = {
        "attempt": attempt,
        "sheet": sheet,
        "now": saving.now_ms(),
        "stamp": max((answer.chosen_at for answer in answers), default=0),
        "carried": bool(carried),
    }
    return render(request, "practice/sit.html", context)


def _store(request: HttpRequest, attempt: Attempt) -> bool:
    """Stores what was posted, and tells the next page of whatever cannot count. Returns whether all could be read."""
    if not any(name.startswith(("answer-", "flag-", "action")) for name in request.POST):
        return True
    sent = posted.read(request.POST, attempt.stored_answers())
    uncounted = saving.save(attempt, sent.choices)
    saving.flag(attempt, sent.flags)
    for labels, message in [
        (uncounted.after_the_end, _("Not counted, because the attempt had already ended: %(blanks)s.")),
        (uncounted.after_the_key, _("Not counted, because they arrived after you had seen the key: %(blanks)s.")),
    ]:
        if labels:
            messages.warning(request, message % {"blanks": ", ".join(labels)})
    if sent.unreadable:
        messages.warning(request, _("An answer could not be stored, because it does not fit its blank."))
    return not sent.unreadable


def _own(request: HttpRequest, attempt_id: UUID) -> Attempt | None:
    person, value = person_in_sql(request)
    own = f"SELECT * FROM practice_attempt WHERE id = %s AND person_id = {person}"
    return next(iter(plain_sql.instances(Attempt, own, attempt_id, value)), None)


def _not_found(request: HttpRequest, attempt_id: UUID) -> JsonResponse:
    owner = Attempt.objects.filter(pk=attempt_id).values_list("person__user").first()
    if owner and owner[0] and not request.user.is_authenticated:
        return JsonResponse({"refused": "signed-out"}, status=403)
    return JsonResponse({"refused": "not-yours" if owner else "discarded"}, status=404)


@require_POST
def save(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    """The script's one address: it stores choices, and either submits or replies with all that is stored."""
    if not (attempt := _own(request, attempt_id)):
        return _not_found(request, attempt_id)
    readable = _store(request, attempt)
    if not attempt.submitted and (attempt.time_is_up or (readable and "submit" in request.POST)):
        sitting.submit(attempt)
    status = 200 if readable else 400
    if attempt.submitted:
        return JsonResponse({"submitted": True}, status=status)
    answers = attempt.stored_answers()
    reply = {
        "submitted": False,
        "choices": {answer.field_name: answer.value for answer in answers},
        "flags": [f"flag-{answer.field_name}" for answer in answers if answer.flagged],
        "problems": sorted({answer.problem_id for answer in answers}),
        "deadline": attempt.deadline,
        "now": saving.now_ms(),
        "stamp": max((answer.chosen_at for answer in answers), default=0),
    }
    return JsonResponse(reply, status=status)


@require_POST
@with_own_attempt
def submit(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    """The form as it is sent without JavaScript."""
    readable, action = _store(request, attempt), request.POST.get("action")
    if attempt.submitted or not readable:
        return redirect(attempt)
    if too_many_ticks(request.POST):
        messages.warning(request, _("A question had too many options ticked, so only the first were kept. Check it."))
        return redirect(attempt)
    if action in ("save", "leave"):
        messages.success(request, _("Your answers are saved."))
        if action == "leave" and attempt.assigned:
            return redirect("practice:front")
        return redirect(attempt) if action == "save" else redirect("practice:exam", attempt.exam_id)
    if action != "anyway" and _sheet(attempt.stored_answers(), {}).faults:
        return redirect(f"{attempt.get_absolute_url()}?warn=1#finish")
    sitting.submit(attempt)
    return redirect(attempt)


@require_POST
@with_own_attempt
def discard(request: HttpRequest, attempt: Attempt) -> HttpResponse:
    sitting.discard(attempt)
    return redirect("practice:exam", attempt.exam_id)
