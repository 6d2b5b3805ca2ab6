"""Loading what a visitor may have."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache

from todai_site.exams.models import Collection, Exam
from todai_site.permissions import View
from todai_site.practice import sitting
from todai_site.practice.limits import LimitReached
from todai_site.practice.models import Attempt
from todai_site.practice.people import owned_by


def visible_exam(request: HttpRequest, pk: int) -> Exam:
    return get_object_or_404(Exam.objects.visible_to(request.user), pk=pk)


def explaining_limits(view: View) -> View:
    @wraps(view)
    def explained(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except LimitReached as error:
            return render(request, "429.html", {"message": str(error)}, status=429)

    return explained


def with_own_attempt(view: Callable[[HttpRequest, Attempt], HttpResponse]) -> View:
    """Passes the visitor's attempt, submitted if its time has run out. A signed-out member is asked to sign in."""

    @wraps(view)
    @never_cache
    def load(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
        collections = Collection.objects.visible_to(request.user)
        visible = Attempt.objects.filter(owned_by(request), exam__collection__in=collections)
        if attempt := visible.select_related("exam__collection").filter(pk=attempt_id).first():
            if attempt.overdue:
                sitting.submit(attempt)
            return view(request, attempt)
        members = Attempt.objects.filter(pk=attempt_id).exclude(person__user=None).first()
        if request.user.is_authenticated or members is None:
            raise Http404
        # Without JavaScript the choices are nowhere but in this request, so they ride along through signing in.
        choices = urlencode({name: request.POST.get(name, "") for name in request.POST if name.startswith("answer-")})
        return redirect_to_login(f"{members.get_absolute_url()}?{choices}".rstrip("?"))

    return load
